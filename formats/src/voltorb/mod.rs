//! Voltorb Flip board text: grids, deal lines and clue lines.

mod line;

use std::fmt::Write;

use puzzlepipe_api::text::{self, count, quoted};
use puzzlepipe_api::{
    Diagnostic, Extra, Field, Format, FormatInfo, Game, Level, Output, Pack, Puzzle, ReadOptions, Registry,
    Source, Span, codes,
};
use puzzlepipe_voltorb::{Clue, Deal, Round};

use self::line::{Line, classify, is_mostly_numbers, uncommented};
use crate::plain::{
    SNIFFED_LINES, content_lines, duplicate_key, is_blank, is_comment, non_empty, skipped_header, trim,
    unquoted, whole_number,
};

/// The `voltorb` format.
pub struct Voltorb;

const KEYS: [&str; 3] = ["title", "level", "solution"];

/// A board being read.
#[derive(Default)]
struct Draft {
    level: Level,
    round: Round,
    /// Lines of its grid so far; 6 once it has all its clues.
    lines: usize,
    keys: Vec<String>,
}

impl Draft {
    fn fail(&mut self, fault: Diagnostic) {
        if !self.level.damaged {
            self.level.reject(fault);
        }
    }

    /// Whether `line` belongs to the next board. Keys may stand above a grid or below it; `solution` aside,
    /// those between two boards go with the second unless a blank line says otherwise.
    fn ends_before(&self, line: Option<&Line>, after_blank: bool, blank_follows: impl Fn() -> bool) -> bool {
        match line {
            _ if self.lines == 0 => false,
            Some(Line::Key(key, _)) if self.lines >= 6 => {
                let is_solution = key.eq_ignore_ascii_case("solution");
                let is_known = self.keys.contains(&key.to_lowercase());
                if after_blank {
                    is_known || !is_solution || !blank_follows()
                } else {
                    !is_solution && !blank_follows()
                }
            }
            Some(Line::Board(..)) => true,
            _ => self.lines >= 6 || after_blank && self.level.damaged,
        }
    }

    fn set_key(&mut self, key: &str, text: &str, source: &Source) {
        let name = key.to_lowercase();
        if self.keys.iter().take(1000).any(|known| *known == name) {
            return self.fail(duplicate_key(key).at(source.span(key)));
        }
        let value = unquoted(uncommented(text).trim_end_matches([',', ';']));
        let span = Some(source.span(value));
        match name.as_str() {
            "title" => {
                (self.level.title, self.level.spans.title) =
                    (non_empty(title(text)), Some(source.span(title(text))))
            }
            "solution" => (self.level.solution, self.level.spans.solution) = (non_empty(value), span),
            "level" if value.is_empty() => {}
            "level" => match whole_number("level", value) {
                Ok(level) => self.round.level = Some(level.min(255) as u8),
                Err(fault) => self.fail(fault.at(span)),
            },
            _ => self.level.extra.push(Extra::text(key, title(text))),
        }
        self.keys.push(name);
    }

    fn add(&mut self, text: &str, line: Option<Line>, source: &Source) {
        let span = source.span(uncommented(text));
        let extend =
            |whole: Option<Span>| Some(Span::new(whole.unwrap_or(span).range().start..span.range().end));
        self.level.spans.level = extend(self.level.spans.level);
        let lines = match (line, self.lines) {
            (Some(Line::Key(key, value)), _) => return self.set_key(key, value, source),
            (Some(Line::Row(cards, clue)), row @ ..5) => {
                self.round.flipped[5 * row..5 * row + 5].copy_from_slice(&cards);
                self.round.clues[row] = clue;
                row + 1
            }
            (Some(Line::Columns(clues)), rows) => {
                if rows != 5 {
                    self.fail(
                        codes::SYNTAX
                            .says(format!("the column clues follow {}, not 5", count(rows, "row")))
                            .at(span),
                    );
                }
                self.round.clues[5..].copy_from_slice(&clues);
                6
            }
            (Some(Line::Board(round, deal)), _) => {
                if round.level.is_some() && self.round.level.is_some()
                    || deal.is_some() && self.level.solution.is_some()
                {
                    self.fail(codes::SYNTAX.says("the board's level or solution is given twice").at(span));
                }
                self.keys.extend(
                    round
                        .level
                        .map(|_| "level".to_owned())
                        .into_iter()
                        .chain(deal.map(|_| "solution".to_owned())),
                );
                self.round = Round { level: round.level.or(self.round.level), ..round };
                self.level.solution = deal.map(|deal| deal.to_string()).or(self.level.solution.take());
                6
            }
            (Some(Line::Row(..)), _) => {
                self.fail(
                    codes::SYNTAX.says("the grid has five rows already; expected the column clues").at(span),
                );
                5
            }
            (None, lines) => {
                self.fail(codes::SYNTAX.says(line::fault(text)).at(span));
                let is_whole_board =
                    lines == 0 && text.chars().filter(char::is_ascii_digit).nth(15).is_some();
                if is_whole_board { 6 } else { lines + 1 }
            }
        };
        (self.lines, self.level.spans.puzzle) = (lines, extend(self.level.spans.puzzle));
    }

    fn finish(mut self, pack: &mut Pack) {
        if self.lines < 6 {
            let missing = if self.lines == 0 {
                "there is no board for these keys"
            } else {
                "the grid ends before its column clues"
            };
            self.fail(codes::SYNTAX.says(missing));
        }
        self.level.puzzle = (!self.level.damaged).then(|| Puzzle::new(self.round));
        pack.push(self.level);
    }
}

/// In free text only a `#` that stands alone starts a comment, so that `Round #2` is a title.
fn title(text: &str) -> &str {
    let is_alone = |&(at, _): &(usize, &str)| {
        text[..at].ends_with([' ', '\t']) && !text[at + 1..].starts_with(|c: char| !c.is_whitespace())
    };
    text[..text.match_indices('#').find(is_alone).map_or(text.len(), |(at, _)| at)].trim_end()
}

/// A line without the quotes and empty fields that a spreadsheet adds.
fn unpadded(line: &str) -> &str {
    let bare = line.trim_end_matches([',', ';', '\t', ' ']);
    unquoted(if line.len() - bare.len() > 1 || bare.starts_with('"') { bare } else { line })
}

fn write_clues(clues: &[Clue]) -> String {
    clues.iter().map(Clue::to_string).collect::<Vec<_>>().join(" ")
}

fn write_grid(level: &Level, round: &Round, out: &mut Output) {
    let write_key = |out: &mut Output, key: &str, what: &str, text: &str| {
        let is_read_back =
            title(text) == text.trim_end() && unpadded(&format!(": {text}")).len() == text.len() + 2;
        let reserved: &[_] = if is_read_back { &[] } else { &[('#', '_'), (',', '_'), (';', '_')] };
        let text = out.field(Some(level), what, text, reserved);
        _ = writeln!(out.text, "{key}: {text}");
    };
    level.title.iter().for_each(|title| write_key(out, "title", "title", title));
    round.level.iter().for_each(|level| _ = writeln!(out.text, "level: {level}"));
    for extra in &level.extra {
        let is_plain = extra.key.starts_with(char::is_alphabetic)
            && extra.key.chars().all(|c| c.is_alphanumeric() || " _-".contains(c));
        match is_plain && !KEYS.contains(&extra.key.to_lowercase().as_str()) {
            true => write_key(out, &extra.key, "value", &extra.to_text()),
            false => out.dropped(format!(
                "the key {} was dropped, since it would be read as something else",
                quoted(&extra.key)
            )),
        }
    }
    for (cards, clue) in round.flipped.chunks(5).zip(round.clues) {
        for card in cards {
            out.text.extend([
                card.map_or('.', |value| if value == 0 { 'V' } else { char::from(b'0' + value) }),
                ' ',
            ]);
        }
        _ = writeln!(out.text, " {clue}");
    }
    _ = writeln!(out.text, "{}", write_clues(&round.clues[5..]));
    level.solution.iter().for_each(|solution| _ = writeln!(out.text, "solution: {solution}"));
}

/// The board on one line, if that holds all of it.
fn one_line(level: &Level, round: &Round) -> Option<String> {
    let board = match &level.solution {
        Some(solution) => {
            solution.parse::<Deal>().ok().filter(|deal| deal.round(round.level) == *round)?.to_string()
        }
        None => write_clues(&round.clues),
    };
    let is_bare = level.title.is_none() && level.extra.is_empty() && round.flipped == [None; 25];
    is_bare.then(|| format!("{board}{}\n", round.level.map(|level| format!(" {level}")).unwrap_or_default()))
}

impl Format for Voltorb {
    fn info(&self) -> &'static FormatInfo {
        const {
            &FormatInfo {
                name: "voltorb",
                about: "Voltorb Flip, as grids, deals or clue lines",
                extensions: &["voltorb"],
                game: Some(Round::INFO.name),
                holds: &[Field::Title, Field::Solution, Field::LevelExtra],
            }
        }
    }

    fn sniff(&self, source: &Source) -> u8 {
        let lines = content_lines(source).take(SNIFFED_LINES).map(unpadded).filter(|line| !is_comment(line));
        if lines.filter_map(classify).any(|line| !matches!(line, Line::Key(..))) { 55 } else { 0 }
    }

    fn read(&self, source: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
        let mut lines = text::lines(source.text())
            .map(trim)
            .map(unpadded)
            .filter(|line| is_blank(line) || !is_comment(line));
        let (mut draft, mut after_blank) = (None::<Draft>, false);
        while let Some(text) = lines.next() {
            if is_blank(text) {
                after_blank = true;
                continue;
            }
            let line = classify(text);
            let is_heading = match line {
                Some(Line::Key(key, _)) => {
                    !KEYS.contains(&key.to_lowercase().as_str()) && lines.clone().next().is_some_and(is_blank)
                }
                Some(_) => false,
                None => !is_mostly_numbers(text),
            };
            if is_heading && draft.is_none() && pack.diagnostics.len() < 20 {
                pack.diagnostics.push(skipped_header(text, source));
                continue;
            }
            // Whether the run of keys that starts here is followed by a blank line or the end, and not by a board.
            let blank_follows = || {
                lines
                    .clone()
                    .take(100)
                    .find(|line| !matches!(classify(line), Some(Line::Key(..))))
                    .is_none_or(is_blank)
            };
            if let Some(done) =
                draft.take_if(|draft| draft.ends_before(line.as_ref(), after_blank, blank_follows))
            {
                done.finish(pack);
            }
            draft.get_or_insert_default().add(text, line, source);
            after_blank = false;
        }
        if let Some(last) = draft {
            last.finish(pack);
        }
    }

    /// One board a line if every board allows it, else grids.
    fn write(&self, pack: &Pack, out: &mut Output) {
        let rounds =
            || pack.levels.iter().filter_map(|level| Some((level, level.puzzle.as_ref()?.get::<Round>()?)));
        if let Some(lines) = rounds().map(|(level, round)| one_line(level, round)).collect() {
            out.text = lines;
            return;
        }
        for (place, (level, round)) in rounds().enumerate() {
            out.text += if place == 0 { "" } else { "\n" };
            write_grid(level, round, out);
        }
    }
}
