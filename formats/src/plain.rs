//! What the text formats have in common besides their grammar: messages, and the pack's own keys.

use puzzlepipe_api::{Diagnostic, Extra, Field, Level, Metadata, Source, Span, text};
use puzzlepipe_document::Fit;
pub(crate) use puzzlepipe_document::errors::{
    MAX_KEYS, duplicate_key, skipped_header, too_many_keys,
};

use crate::grammar::{self, blank_line, comment, parse, trim};

/// Sniffing looks no further than this many lines.
pub(crate) const SNIFFED_LINES: usize = 200;

/// At most this many lines are skipped as headings.
pub(crate) const MAX_HEADINGS: usize = 20;

/// The lines that are not blank, untrimmed.
pub(crate) fn filled_lines(source: &Source) -> impl Iterator<Item = &str> + Clone {
    text::lines(source.text()).filter(|line| blank_line(line).is_err())
}

/// The lines of `source` that are not blank, trimmed.
pub(crate) fn content_lines(source: &Source) -> impl Iterator<Item = &str> + Clone {
    filled_lines(source).map(trim)
}

pub(crate) fn is_comment(line: &str) -> bool {
    comment(line).is_ok()
}

/// Reads a whole number. The error calls the value `what`.
pub(crate) fn whole_number(what: &str, text: &str) -> Result<u32, Diagnostic> {
    parse(grammar::whole_number, text)
        .ok_or_else(|| puzzlepipe_document::errors::not_a_whole_number(what, text))
}

/// Whether at least half of the parts of a file were meant as puzzles. In notes, most are prose.
pub(crate) fn is_mostly_puzzles(parts: &[Fit]) -> bool {
    let puzzles = parts.iter().filter(|&&fit| fit >= Fit::Near).count();
    puzzles > 0 && 2 * puzzles >= parts.len()
}

/// Reports that a writer has left out `key`.
pub(crate) fn drop_key(key: &str, out: &mut puzzlepipe_api::Output) {
    let key = text::quoted(key);
    out.dropped(format!(
        "the key {key} was dropped, since it would be read as something else"
    ));
}

pub(crate) fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}

/// Stores a value under its field, or else among the other keys.
pub(crate) fn set_metadata(metadata: &mut Metadata, key: &str, value: &str) {
    match key.to_lowercase().as_str() {
        "author" => metadata.author = non_empty(value),
        "url" => metadata.url = non_empty(value),
        "description" => metadata.description = non_empty(value),
        _ => metadata.extra.push(Extra::text(key, value)),
    }
}

/// The usual key for a pack's author, URL or description.
pub(crate) fn key_of(field: Field) -> &'static str {
    match field {
        Field::Author => "Author",
        Field::Url => "URL",
        _ => "Description",
    }
}

/// Author, URL and description under their usual keys.
pub(crate) fn named_metadata(metadata: &Metadata) -> impl Iterator<Item = (&'static str, &str)> {
    let fields = metadata
        .fields()
        .into_iter()
        .filter(|(field, _)| *field != Field::Name);
    fields.filter_map(|(field, value)| Some((key_of(field), value?)))
}

/// Advice on how to get a missing solution or par, unless a search has already been tried.
pub(crate) fn solve_hint(level: &Level) -> &'static str {
    if level.outcome.is_some() {
        ""
    } else {
        "; `--solve` finds one"
    }
}

/// The first paragraphs of a text, for a format that must parse some of it to recognise it. Returns
/// `None` if the first line is longer than any drawing.
pub(crate) fn sniffed(source: &Source) -> Option<Source> {
    const MAX_BYTES: usize = 1 << 14;
    let text = source.text();
    if text.len() <= MAX_BYTES {
        return Some(Source::new("", text));
    }
    let start = &text[..text.floor_char_boundary(MAX_BYTES)];
    let last_gap = text::lines(start)
        .filter(|line| trim(line).is_empty())
        .last();
    let whole_lines = last_gap
        .map(|gap| Span::of(gap, start).range().start)
        .or(start.rfind(['\r', '\n']))?;
    Some(Source::new("", &start[..whole_lines]))
}
