//! Edits a `tubes` file in the style that it already uses.

use puzzlepipe_api::text::{line_ending, line_start};
use puzzlepipe_api::{Change, Edit, EditError, Editor, Field, Level, Pack, Puzzle, Span};
use puzzlepipe_ballsort::Tubes;

use super::grammar::SEPARATORS;
use super::paragraph::{Paragraph, puzzles};
use crate::ballsort::layout::TubesLayout;
use crate::ballsort::listed::Listed;
use crate::ballsort::moves::{self, numbers_in};
use crate::ballsort::palette::{palette, recoloured};
use crate::ballsort::read::needs_capacity;
use crate::ballsort::stated::Fact;
use crate::keyed::{KeyLines, bare};

/// A whole line, and its places.
type Line<'a> = (&'a str, &'a str);

pub(super) struct TubesEditor<'a> {
    pack: &'a Pack,
    layout: TubesLayout,
    paragraphs: Vec<Paragraph<'a>>,
}

fn no_place() -> EditError {
    EditError::no_place("these tubes")
}

/// The separator between the places in these lines.
fn separator<'a>(lines: &[Line<'a>]) -> &'a str {
    let first_gap = |is_gap: fn(char) -> bool| {
        lines.iter().find_map(|(_, places)| {
            let rest = &places[places.find(is_gap)?..];
            let after = rest.chars().next().map_or(0, char::len_utf8);
            Some(&rest[..rest.len() - rest[after..].trim_start_matches(' ').len()])
        })
    };
    first_gap(|c| SEPARATORS.contains(&c))
        .or_else(|| first_gap(char::is_whitespace))
        .unwrap_or("")
}

/// A copy of a line with other places. The number in its label is increased by `beyond`.
fn line_like((line, old): Line, places: &str, beyond: usize) -> String {
    let bytes = Span::of(old, line).range();
    let mut label = line[..bytes.start].to_owned();
    if let Some((digits, number)) = numbers_in(&line[..bytes.start])
        .last()
        .and_then(|digits| Some((digits, digits.parse::<usize>().ok()?)))
    {
        label.replace_range(
            Span::of(digits, line).range(),
            &number.saturating_add(beyond).to_string(),
        );
    }
    // A comment at the end of the line describes the old tube, so it is dropped.
    let closing = line[bytes.end..]
        .split(['#', '/'])
        .next()
        .unwrap_or_default()
        .trim_end();
    format!("{label}{places}{closing}")
}

impl<'a> TubesEditor<'a> {
    pub fn new(pack: &'a Pack) -> Self {
        let paragraphs = puzzles(&pack.source)
            .filter(|paragraph| paragraph.best_division().is_some())
            .collect();
        Self {
            pack,
            layout: pack
                .layout
                .used
                .as_ref()
                .and_then(|layout| layout.get())
                .cloned()
                .unwrap_or_default(),
            paragraphs,
        }
    }

    /// A level's lines above its tubes, the lines of its tubes, and the tubes that those list.
    fn parts(&self, level: &Level) -> Option<(&[Line<'a>], &[Line<'a>], Listed<'a>)> {
        let paragraph = self.paragraphs.get(level.index as usize - 1)?;
        let division = paragraph.best_division()?;
        let (above, tubes) = paragraph.lines.split_at(division.skipped);
        Some((
            above,
            tubes,
            paragraph.listed(&division, &self.pack.source).ok()?,
        ))
    }

    fn lines_for(&self, tubes: &Tubes, models: &[Line], listed: &Listed) -> Option<Vec<String>> {
        let separator = separator(models);
        let mut symbols = listed.tubes.iter().flatten().flatten();
        let free = symbols
            .find(|symbol| self.layout.is_padding(symbol))
            .map_or("", |symbol| symbol);
        let filled = listed.tubes.iter().rposition(|tube| !tube.is_empty())?;
        let empty = listed.tubes.iter().rposition(Vec::is_empty);
        let line = |(place, row): (usize, &Vec<Option<&str>>)| {
            let names: Vec<&str> = row.iter().map(|name| name.unwrap_or(free)).collect();
            let (model, places) = match empty {
                Some(empty) if row.is_empty() => (empty, models[empty].1.to_owned()),
                None if row.is_empty() => (filled, "-".to_owned()),
                _ => (0, names.join(separator)),
            };
            let is_bare = models[model].0 == models[model].1;
            if is_bare {
                places
            } else {
                line_like(models[0], &places, place)
            }
        };
        Some(
            self.layout
                .listing(tubes, listed)
                .iter()
                .enumerate()
                .map(line)
                .collect(),
        )
    }

    fn edits_of_puzzle(&self, level: &Level, new: &Tubes, keys: &KeyLines) -> Option<Vec<Edit>> {
        let source = &self.pack.source;
        let old: &Tubes = level.puzzle.as_ref()?.get()?;
        let is_own = !self.pack.layout.is_foreign;
        let mut edits = Vec::new();
        let (above, models, listed) = self.parts(level)?;
        if self.layout.must_state_rule(&listed, new) && is_own {
            edits.push(keys.set("rule", new.rule().unwrap_or_default().name()));
        }
        if old.named() == new.named() && old.heights() == new.heights() {
            return Some(edits);
        }
        let bytes = level.spans.puzzle?.range();
        let between = line_ending(source.text()).to_owned()
            + &source.text()[line_start(source.text(), bytes.start)..bytes.start];
        edits.push(Edit::replace(
            bytes,
            self.lines_for(new, models, &listed)?.join(&between),
        ));

        // `None` means the count of colours, which only a line above the tubes can state.
        let count_in = |fact: Option<Fact>, tubes: &Tubes| {
            fact.map_or(Some(tubes.colours()), |fact| fact.count_in(tubes))
        };
        let follow = |fact: Option<Fact>, digits: &str| {
            let count =
                count_in(fact, new).filter(|_| count_in(fact, old) == digits.parse().ok())?;
            Some(Edit::replace(
                source.span(digits).range(),
                count.to_string(),
            ))
        };
        let counts = above
            .iter()
            .filter(|(line, _)| line.starts_with(|c: char| c.is_ascii_digit()))
            .flat_map(|(line, _)| numbers_in(line));
        // If the count of tubes equals the height, the two are assumed to come in that order.
        let mut facts = vec![Some(Fact::Total), Some(Fact::Capacity), None];
        for digits in counts {
            let found = facts
                .iter()
                .enumerate()
                .find_map(|(at, &fact)| Some((at, follow(fact, digits)?)));
            edits.extend(found.map(|(at, edit)| (facts.remove(at), edit).1));
        }
        let is_capacity = |key: &str| key.eq_ignore_ascii_case("capacity");
        edits.extend(
            keys.all()
                .filter(|(key, _)| !is_capacity(key))
                .filter_map(|(key, value)| follow(Some(Fact::of_key(key)?), bare(value))),
        );
        if (is_own && needs_capacity(new)) || keys.all().any(|(key, _)| is_capacity(key)) {
            let heights = if new.is_uneven() {
                new.heights()
            } else {
                vec![new.height()]
            };
            edits.push(
                keys.set(
                    "capacity",
                    &heights
                        .iter()
                        .map(usize::to_string)
                        .collect::<Vec<_>>()
                        .join(" "),
                ),
            );
        }
        Some(edits)
    }
}

impl Editor for TubesEditor<'_> {
    fn pack(&self) -> &Pack {
        self.pack
    }

    fn derived_keys(&self, like: &Level) -> Vec<String> {
        like.extra
            .iter()
            .map(|extra| extra.key.clone())
            .filter(|key| Fact::of_key(key).is_some())
            .collect()
    }

    fn palette(&self, existing: &[Level]) -> Vec<String> {
        palette(existing)
    }

    fn adapt(&self, level: &mut Level, like: &Level, palette: &[String]) -> Result<(), EditError> {
        let mut tubes = recoloured(level, palette, !self.pack.layout.is_foreign)?;
        if self.pack.layout.is_foreign {
            tubes = self
                .layout
                .under_rule_of(tubes, &self.parts(like).ok_or_else(no_place)?.2)?;
        }
        level.puzzle = Some(Puzzle::new(tubes));
        Ok(())
    }

    fn edit(&self, level: &Level, change: &Change) -> Result<Vec<Edit>, EditError> {
        let source = &self.pack.source;
        let keys = KeyLines::below(source, level)?;
        let mut change = change.clone();
        for (_, solution) in change
            .fields
            .iter_mut()
            .filter(|(field, _)| *field == Field::Solution)
        {
            let old = level
                .spans
                .solution
                .map_or("", |span| &source.text()[span.range()]);
            *solution = moves::spelled_like(
                &moves::numbered(solution, self.layout.count_from.unwrap_or(1)),
                old,
            );
        }
        let mut edits = keys.edits(&change);
        if let Some(puzzle) = change
            .puzzle
            .as_ref()
            .or(level.puzzle.as_ref().filter(|_| change.needs_rule))
        {
            edits.extend(
                puzzle
                    .get()
                    .and_then(|tubes| self.edits_of_puzzle(level, tubes, &keys))
                    .ok_or_else(no_place)?,
            );
        }
        Ok(edits)
    }
}
