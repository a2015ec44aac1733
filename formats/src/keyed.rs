//! The `key: value` lines that stand with a drawing in the `grid` and `tubes` formats.

use std::fmt::Write;

use nom::Parser;
use nom::combinator::verify;
use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Edit, Extra, Field, Level, Mend, Output, Source, Span};
use rustc_hash::FxHashSet;

use crate::grammar::{Parsed, before_comment, key_value, parse, unpadded_value};
use crate::plain::{MAX_KEYS, duplicate_key, line_ending, non_empty, too_many_keys, whole_number};

fn is_key(key: &str) -> bool {
    key.starts_with(char::is_alphabetic)
        && key
            .chars()
            .all(|c| c.is_alphanumeric() || " _-".contains(c))
}

/// `key: value`, where the key is a word or several.
pub(crate) fn key_line(input: &str) -> Parsed<'_, (&str, &str)> {
    verify(key_value, |(key, _): &(&str, &str)| is_key(key)).parse(input)
}

/// A value that is no free text, without its comment and its quotes.
pub(crate) fn bare(text: &str) -> &str {
    parse(before_comment.and_then(unpadded_value), text).unwrap_or(text)
}

/// Gives a level its title, par and solution, and keeps any other key.
pub(crate) fn read_keys(pairs: &[(&str, &str)], source: &Source, level: &mut Level) {
    let mut seen = FxHashSet::default();
    for &(key, text) in pairs {
        let name = key.to_lowercase();
        if seen.len() == MAX_KEYS {
            return level.reject(too_many_keys().at(source.span(key)));
        }
        if !seen.insert(name.clone()) {
            return level.reject(duplicate_key(key).at(source.span(key)));
        }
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
                    Ok(par) => level.par = par,
                    Err(error) => level.reject(error.at(span)),
                }
            }
            _ => level.extra.push(Extra::text(key, value)),
        }
    }
}

/// Writes a level's title, par, solution and other keys. One that is `taken` would be read as
/// something else.
pub(crate) fn write_keys(level: &Level, taken: impl Fn(&Extra) -> bool, out: &mut Output) {
    if let Some(title) = &level.title {
        let title = out.field(Some(level), "title", title, &[]);
        _ = writeln!(out.text, "title: {title}");
    }
    if let Some(par) = level.par {
        _ = writeln!(out.text, "par: {par}");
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
            out.dropped(format!(
                "the key {} was dropped, since it would be read as something else",
                quoted(key)
            ));
            continue;
        }
        let value = out.field(Some(level), "value", &extra.to_text(), &[]);
        _ = writeln!(out.text, "{key}: {value}");
    }
}

/// The edits for a level. A new key goes on a line of its own below it.
pub(crate) fn edit(source: &Source, level: &Level, mend: &Mend) -> Option<Vec<Edit>> {
    let text = source.text();
    let end = level.spans.level?.range().end;
    let line_end = text[end..]
        .find(['\r', '\n'])
        .map_or(text.len(), |at| end + at);
    let add = |key: &str, value: &str| Edit {
        span: Span::new(line_end..line_end),
        text: format!("{}{key}: {value}", line_ending(text)),
    };
    let mut edits = mend.edits(level, |field, value| {
        Some(add(
            if field == Field::Par {
                "par"
            } else {
                "solution"
            },
            value,
        ))
    })?;
    edits.extend(mend.stated.iter().map(|(key, value)| add(key, value)));
    Some(edits)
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
