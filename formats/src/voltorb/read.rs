//! Putting lines together into boards.

use puzzlepipe_api::text::{self, count};
use puzzlepipe_api::{Diagnostic, Extra, Level, Pack, Puzzle, Source, Span, codes};
use puzzlepipe_voltorb::{Clue, Deal, Round};
use rustc_hash::FxHashSet;

use super::grammar::{self, Line, free_text, plain_value, uncommented, unpadded};
use super::loose;
use crate::grammar::parse;
use crate::plain::{
    MAX_HEADINGS, MAX_KEYS, duplicate_key, non_empty, skipped_header, too_many_keys, whole_number,
};

pub(super) const KEYS: [&str; 3] = ["title", "level", "solution"];

/// Five rows, and the columns' clues.
const WHOLE_GRID: usize = 6;

/// Each line without its padding, and what it is.
pub(super) fn lines(source: &Source) -> impl Iterator<Item = (&str, Line<'_>)> + Clone {
    text::lines(source.text())
        .map(unpadded)
        .map(|text| (text, grammar::line(text)))
}

/// A board being read.
#[derive(Default)]
struct Draft {
    level: Level,
    round: Round,
    /// How many lines of the grid have been read.
    lines: usize,
    /// The clues so far of a board that has no grid.
    loose: Vec<Clue>,
    /// The keys that have been read, in lower case.
    keys: FxHashSet<String>,
}

fn unreadable(text: &str) -> Diagnostic {
    let found = parse(grammar::numbers, text)
        .map(|numbers| format!(", but the line has {numbers} numbers"));
    codes::SYNTAX.says(format!(
        "expected a row such as `. . 1 . . 5/0`, five column clues, a deal of five groups of five, or 20 clue numbers{}",
        found.unwrap_or_default()
    ))
}

fn extended(whole: Option<Span>, line: Span) -> Option<Span> {
    Some(Span::new(
        whole.unwrap_or(line).range().start..line.range().end,
    ))
}

impl Draft {
    fn fail(&mut self, error: Diagnostic) {
        if !self.level.damaged {
            self.level.reject(error);
        }
    }

    /// Whether `line` belongs to the next board. Keys may be above a grid or below it. Except for
    /// `solution`, keys between two boards belong to the second, unless a blank line follows them.
    fn ends_before(
        &self,
        line: &Line,
        is_after_blank: bool,
        blank_follows: impl Fn() -> bool,
    ) -> bool {
        match line {
            _ if self.lines == 0 => false,
            Line::Key(key, _) if self.lines >= WHOLE_GRID => {
                let is_solution = key.eq_ignore_ascii_case("solution");
                if is_after_blank {
                    self.keys.contains(&key.to_lowercase()) || !is_solution || !blank_follows()
                } else {
                    !is_solution && !blank_follows()
                }
            }
            Line::Board(..) => true,
            _ => self.lines >= WHOLE_GRID || (is_after_blank && self.level.damaged),
        }
    }

    fn add_key(&mut self, key: &str, text: &str, source: &Source) {
        let name = key.to_lowercase();
        let is_plain = ["solution", "level"].contains(&&*name);
        let value = parse(if is_plain { plain_value } else { free_text }, text).unwrap_or(text);
        let span = Some(source.span(value));
        if self.keys.len() >= MAX_KEYS {
            self.fail(too_many_keys().at(source.span(key)));
            return;
        }
        match &*name {
            _ if self.keys.contains(&name) => self.fail(duplicate_key(key).at(source.span(key))),
            "title" => {
                self.level.title = non_empty(value);
                self.level.spans.title = span;
            }
            "solution" => {
                self.level.solution = non_empty(value);
                self.level.spans.solution = span;
            }
            "level" if value.is_empty() => {}
            "level" => match whole_number("level", value) {
                Ok(level) => self.round.level = Some(level.min(255) as u8),
                Err(error) => self.fail(error.at(span)),
            },
            _ => self.level.extra.push(Extra::text(key, value)),
        }
        self.keys.insert(name);
    }

    fn add_board(&mut self, round: Round, deal: Option<Deal>, span: Span) {
        if (round.level.is_some() && self.round.level.is_some())
            || (deal.is_some() && self.level.solution.is_some())
        {
            self.fail(
                codes::SYNTAX
                    .says("the board's level or solution is given twice")
                    .at(span),
            );
        }
        if round.level.is_some() {
            self.keys.insert("level".to_owned());
        }
        if let Some(deal) = deal {
            self.keys.insert("solution".to_owned());
            self.level.solution = Some(deal.to_string());
        }
        self.round = Round {
            level: round.level.or(self.round.level),
            ..round
        };
    }

    fn too_few_clues(&self) -> Diagnostic {
        codes::SYNTAX.says(format!(
            "the board has {}, not 10",
            count(self.loose.len(), "clue")
        ))
    }

    /// Adds clues that have no grid, and returns the new count of lines.
    fn add_loose(&mut self, clues: &[Clue]) -> usize {
        self.loose.extend(clues);
        if self.loose.len() < 10 {
            return 0;
        }
        let whole = <[Clue; 10]>::try_from(&self.loose[..]).map_err(|_| self.too_few_clues());
        match whole.and_then(|clues| loose::check_order(clues).map(|()| clues)) {
            Ok(clues) => self.round.clues = clues,
            Err(error) => self.fail(error),
        }
        WHOLE_GRID
    }

    fn add(&mut self, text: &str, line: Line, source: &Source) {
        let content = parse(uncommented, text).unwrap_or(text);
        let span = source.span(content);
        self.level.spans.level = extended(self.level.spans.level, span);
        let rows = self.lines;
        self.lines = match line {
            Line::Key(key, value) => return self.add_key(key, value, source),
            Line::Clue(clue) if rows == 0 => self.add_loose(&[clue]),
            Line::Columns(clues) if rows == 0 => self.add_loose(&clues),
            Line::Row(..) | Line::Board(..) if !self.loose.is_empty() && rows == 0 => {
                self.fail(self.too_few_clues());
                rows + 1
            }
            Line::Row(cards, clue) if rows < 5 => {
                self.round.flipped[5 * rows..5 * rows + 5].copy_from_slice(&cards);
                self.round.clues[rows] = clue;
                rows + 1
            }
            Line::Row(..) => {
                self.fail(
                    codes::SYNTAX
                        .says("the grid has five rows already; expected the column clues")
                        .at(span),
                );
                5
            }
            Line::Columns(clues) => {
                if rows != 5 {
                    self.fail(
                        codes::SYNTAX
                            .says(format!(
                                "the column clues follow {}, not 5",
                                count(rows, "row")
                            ))
                            .at(span),
                    );
                }
                self.round.clues[5..].copy_from_slice(&clues);
                WHOLE_GRID
            }
            Line::Board(round, deal) => {
                self.add_board(round, deal, span);
                WHOLE_GRID
            }
            _ => {
                self.fail(unreadable(text).at(span));
                let is_whole_board =
                    rows == 0 && text.chars().filter(char::is_ascii_digit).nth(15).is_some();
                if is_whole_board { WHOLE_GRID } else { rows + 1 }
            }
        };
        self.level.spans.puzzle = extended(self.level.spans.puzzle, span);
    }

    fn finish(mut self, pack: &mut Pack) {
        if self.lines == 0 && !self.loose.is_empty() {
            self.fail(self.too_few_clues());
        } else if self.lines == 0 {
            self.fail(codes::SYNTAX.says("there is no board for these keys"));
        } else if self.lines < WHOLE_GRID {
            self.fail(codes::SYNTAX.says("the grid ends before its column clues"));
        }
        self.level.puzzle = (!self.level.damaged).then(|| Puzzle::new(self.round));
        pack.push(self.level);
    }
}

pub(super) fn read(source: &Source, pack: &mut Pack) {
    let mut lines = lines(source);
    let mut draft: Option<Draft> = None;
    let mut is_after_blank = false;
    while let Some((text, line)) = lines.next().filter(|_| pack.cutoff().is_none()) {
        let following = || {
            lines
                .clone()
                .map(|(_, line)| line)
                .filter(|line| *line != Line::Comment)
        };
        let may_be_heading = draft.is_none() && pack.diagnostics.len() < MAX_HEADINGS;
        let is_heading = may_be_heading
            && match line {
                Line::Key(key, _) => {
                    !KEYS.contains(&&*key.to_lowercase()) && following().next() == Some(Line::Blank)
                }
                _ => line == Line::Prose,
            };
        match line {
            Line::Blank => is_after_blank = true,
            Line::Comment => {}
            _ if is_heading => pack.diagnostics.push(skipped_header(text, source)),
            _ => {
                // Whether the run of keys that starts here is followed by a blank line or the end,
                // and not by a board.
                let blank_follows = || {
                    following()
                        .take(100)
                        .find(|line| !matches!(line, Line::Key(..)))
                        .is_none_or(|line| line == Line::Blank)
                };
                if let Some(done) =
                    draft.take_if(|draft| draft.ends_before(&line, is_after_blank, blank_follows))
                {
                    done.finish(pack);
                }
                draft.get_or_insert_default().add(text, line, source);
                is_after_blank = false;
            }
        }
    }
    if let Some(last) = draft {
        last.finish(pack);
    }
}
