//! Splits a `tubes` file into paragraphs, and each paragraph into its heading, its counts and its tubes.

use puzzlepipe_api::text::{self, count, unknown};
use puzzlepipe_api::{Diagnostic, Level, Pack, Puzzle, Source, codes};
use puzzlepipe_ballsort::{MAX_TUBES, Rule};
use puzzlepipe_document::errors::{MAX_KEYS, skipped_header};
use puzzlepipe_document::{Fit, Path, Step};

use super::grammar::{self, Line, SEPARATORS};
use crate::ballsort::candidates::Sample;
use crate::ballsort::layout::TubesLayout;
use crate::ballsort::listed::{Listed, Places, place};
use crate::ballsort::moves;
use crate::ballsort::stated::{Fact, Stated};
use crate::grammar::{parse, trim};
use crate::keyed::{bare, read_keys, span_over};
use crate::plain::{non_empty, whole_number};

/// Keys that are part of the puzzle.
pub(super) const OWN_KEYS: [&str; 3] = ["rule", "capacity", "empty"];

/// A heading, two lines of counts, and one tube too many.
const MAX_LINES: usize = MAX_TUBES + 4;

/// The lines between two blank ones.
#[derive(Clone, Default)]
pub(super) struct Paragraph<'a> {
    first: &'a str,
    last: &'a str,
    pub keys: Vec<(&'a str, &'a str)>,
    /// Each line that is not a key: its whole text, and the part that lists places.
    pub lines: Vec<(&'a str, &'a str)>,
}

impl<'a> Paragraph<'a> {
    /// Treats a key that appears several times as the label of the tubes, as in `jar=011`.
    fn with_repeated_key_as_label(mut self, key_lines: &[&'a str]) -> Self {
        let is_repeated = |key: &&str| {
            self.keys
                .iter()
                .take(MAX_LINES)
                .filter(|(other, _)| other == key)
                .count()
                > 1
        };
        let is_known = |key: &&str| {
            ["title", "par", "solution"]
                .iter()
                .chain(&OWN_KEYS)
                .any(|known| known.eq_ignore_ascii_case(key))
        };
        let mut keys = self.keys.iter().take(MAX_LINES).map(|(key, _)| *key);
        let Some(label) = keys
            .find(|key| is_repeated(key) && !is_known(key))
            .filter(|_| {
                self.lines
                    .iter()
                    .filter(|(_, places)| place((*places).into()).is_some())
                    .count()
                    < 2
            })
        else {
            return self;
        };
        let labelled = self
            .keys
            .iter()
            .zip(key_lines)
            .filter(|((key, _), _)| *key == label)
            .take(MAX_LINES);
        self.lines.extend(
            labelled
                .map(|((_, value), line)| (*line, parse(grammar::tube, value).unwrap_or(value))),
        );
        self.lines.sort_by_key(|(line, _)| line.as_ptr());
        self.keys.retain(|(key, _)| *key != label);
        self
    }
}

fn paragraphs(source: &Source) -> impl Iterator<Item = Paragraph<'_>> + Clone {
    let mut lines = text::lines(source.text()).map(trim);
    std::iter::from_fn(move || {
        let mut found = Paragraph::default();
        let mut key_lines = Vec::new();
        for text in lines.by_ref() {
            match grammar::line(text) {
                Line::Blank if found.first.is_empty() => continue,
                Line::Blank => break,
                Line::Comment => continue,
                Line::Key(key, value) if found.keys.len() <= MAX_KEYS => {
                    found.keys.push((key, value));
                    key_lines.push(text);
                }
                Line::Key(..) => {}
                Line::Tube(places) => found
                    .lines
                    .extend((found.lines.len() < MAX_LINES).then_some((text, places))),
            }
            if found.first.is_empty() {
                found.first = text;
            }
            found.last = text;
        }
        (!found.first.is_empty()).then(|| found.with_repeated_key_as_label(&key_lines))
    })
}

/// Splits lines into places. All lines of a puzzle use the same kind of separator.
fn split<'a>(lines: &[(&'a str, &'a str)]) -> Vec<Places<'a>> {
    let has = |test: fn(char) -> bool| lines.iter().any(|(_, places)| places.contains(test));
    let production = if has(|c| SEPARATORS.contains(&c)) {
        grammar::fields
    } else if has(char::is_whitespace) {
        grammar::words
    } else {
        grammar::letters
    };
    let tube = |&(_, text): &(&str, &'a str)| {
        let is_mark = place(text.into()).is_none()
            || text == "-1"
            || ["none", "null"].contains(&&*text.to_lowercase());
        let names = if is_mark {
            Vec::new()
        } else {
            parse(production, text).unwrap_or_default()
        };
        let mut places: Places = names.into_iter().map(|name| place(name.into())).collect();
        places.truncate(
            places
                .iter()
                .rposition(Option::is_some)
                .map_or(0, |last| last + 1),
        );
        places
    };
    lines.iter().map(tube).collect()
}

/// One way to divide a paragraph into a heading, counts and tubes.
pub(super) struct Division<'a> {
    heading: Option<&'a str>,
    counts: Vec<u32>,
    /// How many lines the heading and the counts take.
    pub skipped: usize,
    listed: Listed<'a>,
    fit: Fit,
}

impl<'a> Paragraph<'a> {
    fn join(mut self, next: Self) -> Self {
        self.last = next.last;
        self.keys.extend(next.keys);
        self.lines.extend(next.lines);

        self
    }

    fn division(&self, has_heading: bool, count_lines: usize) -> Option<Division<'a>> {
        let skipped = usize::from(has_heading) + count_lines;
        let (above, tubes) = self.lines.split_at_checked(skipped)?;
        let numbers = above[usize::from(has_heading)..]
            .iter()
            .map(|(_, text)| parse(grammar::counts, text));
        let counts = numbers.collect::<Option<Vec<_>>>()?.concat();
        let mut listed = Listed::new(split(tubes), self.stated(None).unwrap_or_default());
        let fields = |(_, places): &(&str, &str)| places.matches(SEPARATORS).count() + 1;
        listed.width = tubes
            .iter()
            .map(fields)
            .fold(listed.width, usize::max)
            .min(MAX_TUBES + 1);
        // A tube with a typo must not be mistaken for a heading, so a heading may neither repeat a
        // word nor share one with the tubes.
        if has_heading {
            let words: Vec<&str> = above[0]
                .1
                .split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c))
                .filter(|word| !word.is_empty())
                .take(100)
                .collect();
            let is_name = |word: &&str| word.contains(char::is_alphabetic);
            let is_ball = |word: &&str| {
                listed
                    .tubes
                    .iter()
                    .flatten()
                    .flatten()
                    .any(|ball| ball == word)
            };
            let repeats = words
                .iter()
                .enumerate()
                .any(|(at, word)| words[..at].contains(word));
            let is_prose = words
                .iter()
                .any(|word| is_name(word) && word.chars().nth(2).is_some());
            let is_letters = words.len() == 1
                && words[0].chars().count() <= listed.tubes.iter().map(Vec::len).max().unwrap_or(0)
                && words[0] == words[0].to_uppercase();
            if !is_prose
                || repeats
                || is_letters
                || words.iter().filter(|word| is_name(word)).any(is_ball)
            {
                return None;
            }
        }
        let fit = listed.fit();
        (counts.len() <= 2).then(|| Division {
            heading: has_heading.then(|| above[0].0),
            counts,
            skipped,
            listed,
            fit,
        })
    }

    /// The first division that fits best.
    pub fn best_division(&self) -> Option<Division<'a>> {
        let mut best: Option<Division> = None;
        for (has_heading, count_lines) in [
            (false, 0),
            (false, 1),
            (false, 2),
            (true, 0),
            (true, 1),
            (true, 2),
        ] {
            let Some(division) = self.division(has_heading, count_lines) else {
                continue;
            };
            if best.as_ref().is_none_or(|best| division.fit > best.fit) {
                best = Some(division);
            }
            if best.as_ref().is_some_and(|best| best.fit == Fit::Valid) {
                break;
            }
        }
        best
    }

    pub(super) fn fit(&self) -> Fit {
        self.best_division()
            .map_or(Fit::No, |division| division.fit)
    }

    fn stated(&self, source: Option<&Source>) -> Result<Stated, Diagnostic> {
        let span = |text: &str| source.map(|source| source.span(text));
        let mut stated = Stated::default();
        for &(key, text) in &self.keys {
            let value = bare(text);
            let number = |what| whole_number(what, value).map_err(|error| error.at(span(value)));
            match &*key.to_lowercase() {
                "capacity" if value.contains([' ', ',']) => {
                    let heights = value
                        .split([' ', ',', '[', ']'])
                        .filter(|height| !height.is_empty())
                        .take(MAX_TUBES + 1);
                    let height =
                        |text| whole_number("capacity", text).map_err(|error| error.at(span(text)));
                    stated.heights = heights.map(height).collect::<Result<_, _>>()?;
                }
                "capacity" => stated.capacity = Some(number("capacity")?),
                "empty" => stated.empty = Some(number("count of empty tubes")?),
                "rule" => {
                    let unknown = || {
                        codes::SYNTAX
                            .says(unknown("rule", value, ["ball", "water"]))
                            .at(span(value))
                    };
                    stated.rule = Some(Rule::named(value).ok_or_else(unknown)?);
                }
                _ => _ = Fact::of_key(key).map(|fact| stated.take(fact, value)),
            }
        }
        Ok(stated)
    }

    /// The tubes as they are listed, with all that the paragraph states.
    pub fn listed(
        &self,
        division: &Division<'a>,
        source: &Source,
    ) -> Result<Listed<'a>, Diagnostic> {
        let mut listed = division.listed.clone();
        listed.stated = self.stated(Some(source))?;
        apply_counts(&division.counts, &mut listed)?;
        let is_spacer = |(line, _): &&(&str, &str)| line.chars().all(|c| SEPARATORS.contains(&c));
        match self
            .lines
            .get(division.skipped)
            .filter(is_spacer)
            .filter(|_| division.heading.is_some())
        {
            Some((line, _)) => {
                let message = "this row may be an empty tube, or only a gap below the heading; write `-` in it, or delete it";
                Err(codes::AMBIGUOUS
                    .says(message)
                    .at(source.span(line))
                    .with_help(""))
            }
            None => Ok(listed),
        }
    }

    pub(super) fn sample(&self, source: &Source) -> Option<Sample<'a>> {
        let moves = |&(key, text): &(&str, &str)| {
            Some((
                Path::key(key.to_lowercase()),
                moves::in_text(bare(text)).filter(|moves| !moves.is_empty())?,
            ))
        };
        Some(Sample {
            listed: self.listed(&self.best_division()?, source).ok()?,
            moves: self.keys.iter().filter_map(moves).collect(),
        })
    }

    /// Gives `level` the moves under the layout's key for them, in our own notation.
    fn read_moves(&self, layout: &TubesLayout, source: &Source, level: &mut Level) {
        let paths = layout.paths.solution.iter().flat_map(|paths| &paths.0);
        let is_mapped = |key: &str| {
            paths
                .clone()
                .any(|path| path.0 == [Step::Key(key.to_lowercase())])
        };
        if let Some(&(key, text)) = self.keys.iter().find(|(key, _)| is_mapped(key))
            && let Some(moves) = moves::read_text(bare(text), layout.count_from.unwrap_or(1))
        {
            level.solution = non_empty(&moves);
            level.spans.solution = Some(source.span(bare(text)));
            level.extra.retain(|extra| extra.key != key);
        }
    }

    /// Adds this paragraph to `pack` as a level. If `is_one_of_several`, a heading is the level's
    /// title and not the file's.
    pub(super) fn push(
        &self,
        is_one_of_several: bool,
        source: &Source,
        layout: &TubesLayout,
        pack: &mut Pack,
    ) {
        let Some(division) = self.best_division() else {
            return;
        };

        let mut level = Level::default();
        level.spans.level = Some(span_over(self.first, self.last, source));
        read_keys(&self.keys, source, &mut level);
        level
            .extra
            .retain(|extra| !OWN_KEYS.contains(&&*extra.key.to_lowercase()));
        match division.heading {
            Some(heading) if is_one_of_several && level.title.is_none() => {
                level.title = Some(heading.to_owned());
                level.spans.title = Some(source.span(heading));
            }
            Some(heading) => {
                pack.diagnostics.push(skipped_header(heading, source));
                let below = self
                    .lines
                    .get(1)
                    .filter(|_| self.first.as_ptr() == heading.as_ptr() && self.keys.is_empty());
                level.spans.level = below
                    .map(|(first, _)| span_over(first, self.last, source))
                    .or(level.spans.level);
            }
            None => {}
        }
        self.read_moves(layout, source, &mut level);
        let tubes = self.lines.get(division.skipped).zip(self.lines.last());
        level.spans.puzzle = tubes.map(|((first, _), (last, _))| span_over(first, last, source));
        match self
            .listed(&division, source)
            .and_then(|listed| layout.puzzle_of(&listed))
        {
            Ok(tubes) => level.puzzle = Some(Puzzle::new(tubes)),
            Err(error) => level.reject(error),
        }
        pack.push(level);
    }
}

/// Applies the numbers above the tubes: the number of tubes, and perhaps their height.
fn apply_counts(counts: &[u32], listed: &mut Listed) -> Result<(), Diagnostic> {
    let tubes = listed.tubes.len() as u32;
    let longest = listed.tubes.iter().map(Vec::len).max().unwrap_or(0) as u32;
    let filled = listed
        .tubes
        .iter()
        .filter(|tube| tube.len() as u32 == longest)
        .count() as u32;
    match *counts {
        [] => {}
        [total] if total >= tubes => listed.stated.total = Some(total),
        [total, height] | [height, total] if total >= tubes && height == longest => {
            listed.stated.total = Some(total);
            listed.stated.capacity.get_or_insert(height);
        }
        // A count of colours, or a height, says nothing that the tubes don't.
        [number] if [filled, longest].contains(&number) => {}
        [colours, height] if colours == filled && height == longest => {}
        _ => {
            let given = counts
                .iter()
                .map(u32::to_string)
                .collect::<Vec<_>>()
                .join(" ");
            let message = format!(
                "`{given}` above the tubes is neither their count nor their count and height: there are {} of {longest}",
                count(tubes, "tube")
            );
            return Err(codes::SYNTAX.says(message));
        }
    }
    Ok(())
}

/// The paragraphs that are each a puzzle. A single line joins the next paragraph as its heading or
/// count. If blank lines separate the tubes of one puzzle, all paragraphs are joined.
pub(super) fn puzzles(source: &Source) -> Box<dyn Iterator<Item = Paragraph<'_>> + '_> {
    let mut all = paragraphs(source);
    let mut joined = std::iter::from_fn(move || {
        let mut puzzle = all.next()?;
        while puzzle.lines.len() < 2
            && (puzzle.keys.is_empty() || puzzle.lines.is_empty())
            && puzzle.keys.len() <= MAX_KEYS
            && let Some(next) = all.next()
        {
            puzzle = puzzle.join(next);
        }
        Some(puzzle)
    })
    .peekable();
    if joined
        .peek()
        .is_some_and(|first| first.fit() != Fit::Valid && first.keys.is_empty())
    {
        let whole = paragraphs(source).take(MAX_LINES).reduce(Paragraph::join);
        if let Some(whole) = whole.filter(|whole| {
            whole.lines.len() < MAX_LINES
                && whole.fit() == Fit::Valid
                && paragraphs(source).nth(MAX_LINES).is_none()
        }) {
            return Box::new(std::iter::once(whole));
        }
    }
    Box::new(joined)
}
