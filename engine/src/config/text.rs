//! Parses the text of a config, as people save it, into values and their spans.

use std::collections::HashMap;
use std::ops::Range;

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Source, Span};
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::error::{ConfigFile, Error, Place};

/// What is wrong in the text, and where.
struct Unreadable {
    message: String,
    span: Option<Range<usize>>,
}

impl From<toml::de::Error> for Unreadable {
    fn from(error: toml::de::Error) -> Self {
        Self {
            message: error.message().to_owned(),
            span: error.span(),
        }
    }
}

/// `text` without the things that editors and web pages leave in a config and TOML rejects: a code
/// fence, non-breaking spaces around a key, and classic Mac line endings. Every byte keeps its
/// offset.
fn tidied(text: &str) -> String {
    let line = |line: &str| {
        let before_strings = line.split(['"', '\'']).next().unwrap_or(line);
        if line.starts_with("```") {
            line.replacen('`', "#", 1)
        } else {
            before_strings.replace('\u{a0}', "  ") + &line[before_strings.len()..]
        }
    };
    let parts: Vec<String> = text
        .split("\r\n")
        .map(|part| part.replace('\r', "\n"))
        .collect();
    parts.join("\r\n").split_inclusive('\n').map(line).collect()
}

/// Puts the keys of `table` in lower case, and those of the tables in it. A plugin's own options
/// and the keys of levels stay as they are.
fn fold_keys(table: &mut DeTable) -> Result<(), Unreadable> {
    for (key, mut value) in std::mem::take(table) {
        let lower = key.get_ref().to_lowercase();
        let is_kept = lower == "options" || lower == "keys";
        let folded = Spanned::new(key.span(), lower.into());
        match value.get_mut() {
            DeValue::Table(inner) if !is_kept => fold_keys(inner)?,
            DeValue::Array(items) => {
                for item in items.iter_mut() {
                    if let DeValue::Table(inner) = item.get_mut() {
                        fold_keys(inner)?;
                    }
                }
            }
            _ => {}
        }
        match (
            table.get_mut(&folded).map(Spanned::get_mut),
            value.get_ref(),
        ) {
            (None, _) => _ = table.insert(folded, value),
            // `[[Stage]]` and `[[stage]]` are one list.
            (Some(DeValue::Array(items)), DeValue::Array(more))
                if more.iter().all(|item| item.get_ref().is_table()) =>
            {
                more.iter().for_each(|item| items.push(item.clone()));
                items.sort_by_key(|item| item.span().start);
            }
            _ => {
                return Err(Unreadable {
                    message: format!("duplicate key {}", quoted(key.get_ref())),
                    span: Some(key.span()),
                });
            }
        }
    }
    Ok(())
}

/// Converts the line endings in each multi-line string to LF, so that a checkout on Windows makes
/// the same files.
fn unify_line_ends(value: &mut Spanned<DeValue>, text: &str) {
    let has_crlf = text
        .get(value.span())
        .is_some_and(|written| written.contains("\r\n"));
    match value.get_mut() {
        DeValue::String(string) if has_crlf => *string = string.replace("\r\n", "\n").into(),
        DeValue::Table(table) => table
            .iter_mut()
            .for_each(|(_, member)| unify_line_ends(member, text)),
        DeValue::Array(items) => items
            .iter_mut()
            .for_each(|item| unify_line_ends(item, text)),
        _ => {}
    }
}

fn add_places(
    keys: Vec<String>,
    key: Range<usize>,
    value: &Spanned<DeValue>,
    places: &mut HashMap<Vec<String>, Place>,
) {
    let below = |key: String| [&keys[..], &[key]].concat();
    for (key, member) in value.get_ref().as_table().into_iter().flatten() {
        add_places(
            below(key.get_ref().replace('_', "-")),
            key.span(),
            member,
            places,
        );
    }
    for (place, item) in value.get_ref().as_array().into_iter().flatten().enumerate() {
        add_places(below(place.to_string()), item.span(), item, places);
    }
    places.insert(
        keys,
        Place {
            key: Span::new(key),
            value: Span::new(value.span()),
        },
    );
}

fn parse(text: &str, places: &mut HashMap<Vec<String>, Place>) -> Result<Value, Unreadable> {
    // Valid TOML is never rewritten, since that could change a string in it.
    let tidy = tidied(text);
    let mut root = DeTable::parse(text)
        .or_else(|_| DeTable::parse(&tidy))?
        .into_inner();
    fold_keys(&mut root)?;
    let mut root = Spanned::new(0..0, DeValue::Table(root));
    unify_line_ends(&mut root, text);
    add_places(Vec::new(), 0..0, &root, places);
    Ok(Value::deserialize(ValueDeserializer::from(root))?)
}

pub(super) fn read(source: Source) -> Result<(Value, ConfigFile), Error> {
    let mut config = ConfigFile {
        source,
        places: HashMap::new(),
    };
    if config.source.binary().is_some() {
        return Err(config.error_at(None, "the config is not a text file".to_owned()));
    }
    match parse(config.source.text(), &mut config.places) {
        Ok(value) => Ok((value, config)),
        Err(Unreadable { message, span }) => {
            Err(config.error_at(Some(Span::new(span.unwrap_or_default())), message))
        }
    }
}
