//! What the line-based formats have in common.

use nom::bytes::complete::take_till1;
use nom::character::complete::one_of;
use nom::combinator::rest;
use nom::{IResult, Parser};
use puzzlepipe_api::text::{self, quoted};
use puzzlepipe_api::{Diagnostic, Extra, Metadata, Source, codes};

/// Sniffing looks no further than this many lines.
pub(crate) const SNIFFED_LINES: usize = 200;

/// `text` without the spaces around it, or the marks that joining files leaves.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}'))
}

/// The trimmed lines that hold something. Code fences and a spreadsheet's empty rows don't.
pub(crate) fn content_lines(source: &Source) -> impl Iterator<Item = &str> + Clone {
    text::lines(source.text()).map(trim).filter(|line| !is_blank(line))
}

pub(crate) fn is_blank(line: &str) -> bool {
    line.starts_with("```") || line.chars().all(|c| matches!(c, ';' | ',' | '"') || c.is_whitespace())
}

pub(crate) fn is_comment(line: &str) -> bool {
    line.starts_with(['#', ';']) || line.starts_with("//")
}

/// `value` up to a comment that follows it after a space. Not for free text, where `#` is just a character.
pub(crate) fn before_comment(value: &str) -> &str {
    let starts_comment = |&(at, _): &(usize, char)| {
        // A spreadsheet's `#REF!` is a bad value, not a comment in place of one.
        let stands_apart = if at == 0 {
            !value.starts_with('#') || value.starts_with("# ")
        } else {
            value[..at].ends_with(char::is_whitespace)
        };
        stands_apart && is_comment(&value[at..])
    };
    value[..value.char_indices().find(starts_comment).map_or(value.len(), |(at, _)| at)].trim_end()
}

/// The inside of `value` if it is one quoted string.
pub(crate) fn unquoted(value: &str) -> &str {
    let inside =
        |quote: char| value.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote));
    inside('"').map_or(value, trim)
}

/// Splits `key = value` or `key: value`.
pub(crate) fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let parsed: IResult<&str, _> = (take_till1(|c| c == '=' || c == ':'), one_of("=:"), rest).parse(line);
    parsed.ok().map(|(_, (key, _, value))| (trim(key), trim(value)))
}

/// Reads a whole number, also as a spreadsheet writes it (`19.0`).
pub(crate) fn whole_number(what: &str, text: &str) -> Result<u32, Diagnostic> {
    let digits = text.split_once('.').filter(|(_, decimals)| decimals.bytes().all(|digit| digit == b'0'));
    digits.map_or(text, |(digits, _)| digits).parse().map_err(|_| {
        codes::SYNTAX.says(format!(
            "the {what} {} is not a whole number from 0 to {}",
            quoted(text),
            u32::MAX
        ))
    })
}

pub(crate) fn duplicate_key(key: &str) -> Diagnostic {
    codes::SYNTAX.says(format!("duplicate key {}", quoted(key)))
}

pub(crate) fn skipped_header(line: &str, source: &Source) -> Diagnostic {
    codes::LINE_SKIPPED.says(format!("{} was taken for a heading", quoted(line))).at(source.span(line))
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

/// Author, URL and description under their usual keys.
pub(crate) fn named_metadata(metadata: &Metadata) -> impl Iterator<Item = (&'static str, &str)> {
    let fields =
        [("Author", &metadata.author), ("URL", &metadata.url), ("Description", &metadata.description)];
    fields.into_iter().filter_map(|(key, value)| Some((key, value.as_deref()?)))
}

/// The line ending that `text` uses.
pub(crate) fn line_ending(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}
