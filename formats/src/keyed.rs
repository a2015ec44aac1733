//! The `key: value` lines that accompany a puzzle in the text formats.

use std::fmt::Write;
use std::sync::Arc;

use nom::Parser;
use nom::combinator::verify;
use puzzlepipe_api::text::{line_end, line_ending, line_start, lines, next_line};
use puzzlepipe_api::{Change, Edit, EditError, Extra, Field, Level, Output, Source, Span, keys};
use rustc_hash::FxHashSet;

use crate::grammar::{Parsed, before_comment, key_value, parse, unpadded_value};
use crate::plain::{MAX_KEYS, drop_key, duplicate_key, non_empty, too_many_keys, whole_number};

/// Whether `key` is a word or several, and so can be read back from a `key: value` line.
pub(crate) fn is_key(key: &str) -> bool {
    key.starts_with(char::is_alphabetic)
        && key
            .chars()
            .all(|c| c.is_alphanumeric() || " _-".contains(c))
}

/// `key: value`, where the key is a word or several.
pub(crate) fn key_line(input: &str) -> Parsed<'_, (&str, &str)> {
    verify(key_value, |(key, _): &(&str, &str)| is_key(key)).parse(input)
}

/// A value without its comment, its quotes and a spreadsheet's padding. Not for free text such as a
/// title.
pub(crate) fn bare(text: &str) -> &str {
    parse(before_comment.and_then(unpadded_value), text).unwrap_or(text)
}

/// Gives a level its title, par and solution, and keeps any other key.
pub(crate) fn read_keys(pairs: &[(&str, &str)], source: &Source, level: &mut Level) {
    let mut seen = FxHashSet::default();
    let is_par = |name: &str, (key, text): &&(&str, &str)| {
        keys::is_one_of(key, &[name]) && (name == "par" || whole_number("par", bare(text)).is_ok())
    };
    let par_key = keys::PAR
        .iter()
        .find_map(|name| pairs.iter().find(|pair| is_par(name, pair)))
        .map(|(key, _)| *key);
    if let Some(key) = par_key.filter(|key| !key.eq_ignore_ascii_case("par")) {
        Arc::make_mut(level.key_names.get_or_insert_default()).par = Some(key.into());
    }
    for &(key, text) in pairs {
        let name = key.to_lowercase();
        if seen.len() == MAX_KEYS {
            return level.reject(too_many_keys().at(source.span(key)));
        }
        if !seen.insert(name.clone()) {
            return level.reject(duplicate_key(key).at(source.span(key)));
        }
        let name = if Some(key) == par_key {
            "par".to_owned()
        } else {
            name
        };
        let value = if ["par", "solution"].contains(&&*name) {
            bare(text)
        } else {
            text
        };
        let span = Some(source.span(value));
        match &*name {
            "title" => {
                level.title = non_empty(value);
                level.spans.title = span;
            }
            "solution" => {
                level.solution = non_empty(value);
                level.spans.solution = span;
            }
            "par" => {
                level.spans.par = span;
                match (!value.is_empty())
                    .then(|| whole_number("par", value))
                    .transpose()
                {
                    Ok(par) => level.par = par.filter(|&par| par > 0 || !level.par_is_shortest()),
                    Err(error) => level.reject(error.at(span)),
                }
            }
            _ => level.extra.push(Extra::text(key, value)),
        }
    }
}

/// Writes a level's title, par, solution and other keys. A key that is `taken` is dropped, since it
/// would be read as something else.
pub(crate) fn write_keys(level: &Level, taken: impl Fn(&Extra) -> bool, out: &mut Output) {
    if let Some(title) = &level.title {
        let title = out.field(Some(level), "title", title, &[]);
        _ = writeln!(out.text, "title: {title}");
    }
    if let Some(par) = level.par {
        _ = writeln!(out.text, "{}: {par}", level.par_key());
    }
    if let Some(solution) = &level.solution {
        _ = writeln!(
            out.text,
            "solution: {}",
            solution.split_whitespace().collect::<Vec<_>>().join(" ")
        );
    }
    let mut keys: FxHashSet<String> = ["title", "par", "solution"]
        .map(String::from)
        .into_iter()
        .collect();
    for extra in &level.extra {
        let key = &extra.key;
        let name = key.to_lowercase();
        if !is_key(key) || key.trim() != key || taken(extra) || !keys.insert(name) {
            drop_key(key, out);
            continue;
        }
        let value = out.field(Some(level), "value", &extra.to_text(), &[]);
        _ = writeln!(out.text, "{key}: {value}");
    }
}

/// The lines of keys that belong to one level.
pub(crate) struct KeyLines<'a> {
    pub source: &'a Source,
    pub level: &'a Level,
    /// The separator between a key and its value.
    pub assignment: &'a str,
    /// A new key goes below the line that contains this offset, with the same indent.
    pub below: usize,
}

impl<'a> KeyLines<'a> {
    /// For a format of `key: value`, whose new keys go below the level.
    pub fn below(source: &'a Source, level: &'a Level) -> Result<Self, EditError> {
        let bytes = level
            .spans
            .level
            .ok_or_else(|| EditError::no_place("this level"))?
            .range();
        let mut lines = Self {
            source,
            level,
            assignment: ": ",
            below: bytes.end,
        };
        lines.assignment = lines
            .all()
            .next()
            .map_or(": ", |(key, value)| lines.between(key, value));
        Ok(lines)
    }

    fn between(&self, key: &str, value: &str) -> &'a str {
        let gap = &self.source.text()
            [self.source.span(key).range().end..self.source.span(value).range().start];
        if value.is_empty() || gap.trim().len() != 1 {
            self.assignment
        } else {
            gap
        }
    }

    /// Each key, and its value.
    pub fn all(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let text = self
            .level
            .spans
            .level
            .map_or("", |span| &self.source.text()[span.range()]);
        lines(text).filter_map(|line| parse(key_value, line))
    }

    fn find(&self, key: &str) -> Option<(&'a str, &'a str)> {
        self.all().find(|(own, _)| own.eq_ignore_ascii_case(key))
    }

    pub fn add(&self, key: &str, value: &str) -> Edit {
        let text = self.source.text();
        let line = &text[line_start(text, self.below)..self.below];
        let indent = &line[..line.len() - line.trim_start().len()];
        Edit::insert(
            line_end(text, self.below),
            format!(
                "{}{indent}{key}{}{value}",
                line_ending(text),
                self.assignment
            ),
        )
    }

    pub fn set(&self, key: &str, value: &str) -> Edit {
        match self.find(key) {
            Some((_, old)) => Edit::replace(self.source.span(old).range(), value),
            None => self.add(key, value),
        }
    }

    pub fn remove(&self, key: &str) -> Option<Edit> {
        let text = self.source.text();
        let at = self.source.span(self.find(key)?.0).range().start;
        let start = line_start(text, at);
        // Another key may be inserted at the end of the last line, so the line ending before it is
        // removed instead.
        let is_last = self
            .level
            .spans
            .level
            .is_some_and(|level| line_end(text, at) >= level.range().end);
        let bytes = if is_last {
            text[..start].trim_end_matches(['\r', '\n']).len()..line_end(text, at)
        } else {
            start..next_line(text, at)
        };
        Some(Edit::replace(bytes, ""))
    }

    /// The edits for all of `change` but the puzzle.
    pub fn edits(&self, change: &Change) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (field, text) in &change.fields {
            let key = match field {
                Field::Title => "title",
                Field::Par => change.par_key.as_deref().unwrap_or(self.level.par_key()),
                _ => "solution",
            };
            let in_place = self
                .level
                .spans
                .of(*field)
                .map(|span| Edit::replace(span.range(), text));
            edits.extend(if text.is_empty() {
                self.remove(key).or(in_place)
            } else {
                in_place.or_else(|| Some(self.add(key, text)))
            });
        }
        edits.extend(
            change
                .keys
                .iter()
                .map(|extra| self.set(&extra.key, &extra.to_text())),
        );
        edits.extend(
            change
                .removed_keys
                .iter()
                .filter_map(|key| self.remove(key)),
        );
        edits
    }
}

/// The span from the start of `first` to the end of `last`.
pub(crate) fn span_over(first: &str, last: &str, source: &Source) -> Span {
    Span::new(source.span(first).range().start..source.span(last).range().end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_made_of_words() {
        assert_eq!(parse(key_line, "Min moves = 3"), Some(("Min moves", "3")));
        assert_eq!(parse(key_line, "#a.b# // x: y"), None);
        assert_eq!(bare("\"3\" ; easy"), "3");
    }
}
