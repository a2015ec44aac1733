//! Lines of fields, as the games write them and as spreadsheets export them.

use std::borrow::Cow;

use nom::bytes::complete::{is_not, tag, take_till, take_while};
use nom::character::complete::char;
use nom::combinator::{eof, peek, recognize};
use nom::multi::many0_count;
use nom::sequence::delimited;
use nom::{IResult, Parser};
use puzzlepipe_api::{Level, Output};

use crate::plain::trim;

/// `;` is the formats' own.
pub(crate) const SEPARATORS: [char; 3] = [';', '\t', ','];

/// No format has nearly this many, so a line of separators costs no memory. The last takes the rest.
const MOST_FIELDS: usize = 256;

/// One field.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    /// Its text in the source, without spaces or quotes around it.
    pub raw: &'a str,
    quoted: bool,
}

impl<'a> Field<'a> {
    /// Its value.
    pub fn text(&self) -> Cow<'a, str> {
        if self.quoted { self.raw.replace("\"\"", "\"").into() } else { self.raw.into() }
    }
}

/// A field that is one quoted string. Any other quote is just a character, as in `"Hello" world`.
fn quoted_field(input: &str, separator: char) -> IResult<&str, &str> {
    let space = || take_while(move |c: char| c.is_whitespace() && c != separator);
    let inside = recognize(many0_count(is_not("\"").or(tag("\"\""))));
    delimited((space(), char('"')), inside, (char('"'), space(), peek(recognize(char(separator)).or(eof))))
        .parse(input)
}

fn field(input: &str, separator: char) -> IResult<&str, Field<'_>> {
    let quoted = (|input| quoted_field(input, separator)).map(|raw| Field { raw: trim(raw), quoted: true });
    quoted.or(take_till(|c| c == separator).map(|raw| Field { raw: trim(raw), quoted: false })).parse(input)
}

/// The fields of `line`, empty ones at the end included.
pub(crate) fn split(line: &str, separator: char) -> Vec<Field<'_>> {
    let mut fields = Vec::with_capacity(5);
    let mut rest = Some(line);
    while let Some((after, field)) = rest.and_then(|rest| field(rest, separator).ok()) {
        fields.push(field);
        rest = after.strip_prefix(separator);
        if fields.len() == MOST_FIELDS {
            fields.extend(rest.take().map(|raw| Field { raw: raw.trim_matches(separator), quoted: false }));
        }
    }
    fields
}

/// The separator under which most of `lines` score highest, and their total score.
pub(crate) fn likeliest_separator<'a>(
    lines: impl Iterator<Item = &'a str> + Clone,
    score: impl Fn(&[Field]) -> usize,
) -> (char, usize) {
    let total = |separator: char| (separator, lines.clone().map(|line| score(&split(line, separator))).sum());
    SEPARATORS.into_iter().rev().map(total).max_by_key(|scored| scored.1).unwrap_or((';', 0))
}

/// A user's text as a field between `;`. One that would be read back without its quotes is refused too.
pub(crate) fn write_field(level: Option<&Level>, what: &str, text: &str, out: &mut Output) -> String {
    let reserved: &[_] = if opens_quote(text) { &[(';', ','), ('"', '\'')] } else { &[(';', ',')] };
    out.field(level, what, text, reserved)
}

/// Whether a reader would take `text`, alone or with the fields after it, for a quoted string.
fn opens_quote(text: &str) -> bool {
    [text.to_owned(), format!("{text};\"")].iter().any(|text| quoted_field(text, ';').is_ok())
}

/// Whether a line above the first level may be a damaged level rather than a heading: it has rows of a board,
/// a number where a level has one, or a quote that is not closed.
pub(crate) fn may_be_level(line: &str, number: Option<&Field>) -> bool {
    let has_rows = line.split(SEPARATORS).any(|part| {
        part.contains('/') && part.contains(['~', 'X']) || part.contains("./") || part.contains("/.")
    });
    let has_line_break_in_quotes = line.starts_with('"') && line.matches('"').count() == 1;
    has_line_break_in_quotes
        || has_rows && !line.contains("://")
        || number.is_some_and(|field| field.raw.parse::<u32>().is_ok())
}
