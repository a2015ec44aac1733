//! Lines of fields, as the games write them and as spreadsheets export them.
//!
//! ```text
//! record       = field (separator field)*
//! field        = quoted_field | any text up to a separator
//! quoted_field = '"' (text | '""')* '"'
//! padding      = (separator empty field)*
//! separator    = ";" | tab | ","
//! ```

use std::borrow::Cow;

use nom::Parser;
use nom::bytes::complete::{is_not, tag, take_till, take_while};
use nom::character::complete::char;
use nom::combinator::{eof, peek, recognize, verify};
use nom::multi::{fold_many0, many_m_n, many0_count};
use nom::sequence::{delimited, preceded, terminated};
use puzzlepipe_api::{Change, Edit, EditError, Level, Output, Source};

use crate::grammar::{Parsed, parse, trim};

/// No format has this many fields.
const MAX_FIELDS: usize = 256;

/// One field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Field<'a> {
    /// The field's text in the source, without the spaces or quotes around it.
    pub raw: &'a str,
    is_quoted: bool,
    /// Whether spaces were trimmed from inside the quotes, where they were probably intended.
    pub was_trimmed: bool,
}

impl<'a> Field<'a> {
    /// The field's value, with doubled quotes undone.
    pub fn text(&self) -> Cow<'a, str> {
        if self.is_quoted {
            self.raw.replace("\"\"", "\"").into()
        } else {
            self.raw.into()
        }
    }
}

/// The character between the fields of a file. Its methods are the productions that depend on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Separator(pub char);

impl Separator {
    /// The separator that the games use.
    pub const SEMICOLON: Self = Self(';');
    pub const TAB: Self = Self('\t');
    pub const ALL: [Self; 3] = [Self::SEMICOLON, Self::TAB, Self(',')];

    /// The separator for which `count` is highest. The first one wins a tie.
    pub fn with_most<T: Ord>(count: impl Fn(Self) -> T) -> Self {
        Self::ALL
            .into_iter()
            .rev()
            .max_by_key(|separator| count(*separator))
            .unwrap_or(Self::SEMICOLON)
    }

    /// A field that is one quoted string. Any other quote is just a character, as in
    /// `"Hello" world`.
    fn quoted_field(self, input: &str) -> Parsed<'_, &str> {
        let space = || take_while(move |c: char| c.is_whitespace() && c != self.0);
        let inside = recognize(many0_count(is_not("\"").or(tag("\"\""))));
        let end = peek(recognize(char(self.0)).or(eof));
        delimited((space(), char('"')), inside, (char('"'), space(), end)).parse(input)
    }

    pub fn field(self, input: &str) -> Parsed<'_, Field<'_>> {
        let quoted = (|input| self.quoted_field(input)).map(|raw| Field {
            raw: trim(raw),
            is_quoted: true,
            was_trimmed: trim(raw) != raw,
        });
        let plain = take_till(|c| c == self.0).map(|raw| Field {
            raw: trim(raw),
            is_quoted: false,
            was_trimmed: false,
        });
        quoted.or(plain).parse(input)
    }

    /// A separator, and the field after it.
    pub fn next_field(self, input: &str) -> Parsed<'_, Field<'_>> {
        preceded(char(self.0), |input| self.field(input)).parse(input)
    }

    /// Empty fields up to the end of the line.
    pub fn padding(self, input: &str) -> Parsed<'_, usize> {
        let empty_field = verify(
            |input| self.next_field(input),
            |field: &Field| field.raw.is_empty(),
        );
        terminated(many0_count(empty_field), eof).parse(input)
    }

    /// The remaining fields, if `is_wanted` holds for any of them.
    pub fn any_next_field(self, is_wanted: fn(&str) -> bool, input: &str) -> Parsed<'_, bool> {
        let any = fold_many0(
            |input| self.next_field(input),
            || false,
            |any, field| any || is_wanted(field.raw),
        );
        verify(any, |any: &bool| *any).parse(input)
    }

    /// The first fields of a line, empty ones at its end included.
    pub fn record(self, input: &str) -> Parsed<'_, Vec<Field<'_>>> {
        let (input, first) = self.field(input)?;
        let (input, mut fields) =
            many_m_n(0, MAX_FIELDS, |input| self.next_field(input)).parse(input)?;
        fields.insert(0, first);
        Ok((input, fields))
    }

    /// The field at `place`, from 0.
    pub fn field_at(self, place: usize, line: &str) -> Option<Field<'_>> {
        let before = many_m_n(place, place, (|input| self.field(input), char(self.0)));
        parse(preceded(before, |input| self.field(input)), line)
    }
}

/// The edits for the fields of a one-line level. A missing field is added at the end of the line.
pub(crate) fn edits_of_fields(
    source: &Source,
    level: &Level,
    change: &Change,
    separator: Separator,
) -> Result<Vec<Edit>, EditError> {
    let end = level
        .spans
        .level
        .ok_or_else(|| EditError::no_place("this level"))?
        .range()
        .end;
    let edit = |(field, text): &(puzzlepipe_api::Field, String)| match level.spans.of(*field) {
        Some(span) if source.text()[..span.range().start].ends_with('"') => {
            Edit::replace(span.range(), text.replace('"', "\"\""))
        }
        Some(span) => Edit::replace(span.range(), text),
        None => Edit::insert(end, format!("{}{text}", separator.0)),
    };
    Ok(change.fields.iter().map(edit).collect())
}

/// How many of `fields` there are without the empty ones at the end.
pub(crate) fn used(fields: &[Field]) -> usize {
    fields
        .iter()
        .rposition(|field| !field.raw.is_empty())
        .map_or(0, |last| last + 1)
}

/// Writes a user's text as a field between `;`. Text that would be read back as a quoted string is
/// refused too.
pub(crate) fn write_field(
    level: Option<&Level>,
    what: &str,
    text: &str,
    out: &mut Output,
) -> String {
    let reserved: &[_] = if opens_quote(text) {
        &[(';', ','), ('"', '\'')]
    } else {
        &[(';', ',')]
    };
    out.field(level, what, text, reserved)
}

/// Whether a reader would take `text`, alone or with the fields after it, for a quoted string.
fn opens_quote(text: &str) -> bool {
    [text.to_owned(), format!("{text};\"")]
        .iter()
        .any(|text| Separator::SEMICOLON.quoted_field(text).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    const COMMA: Separator = Separator(',');

    fn texts(line: &str) -> Vec<String> {
        COMMA
            .record(line)
            .unwrap()
            .1
            .iter()
            .map(|field| field.text().into_owned())
            .collect()
    }

    #[test]
    fn a_record_keeps_its_empty_fields() {
        assert_eq!(texts(" a ,,b,"), ["a", "", "b", ""]);
        assert_eq!(used(&COMMA.record("a,,b,,").unwrap().1), 3);
    }

    #[test]
    fn a_quoted_field_may_hold_the_separator_and_doubled_quotes() {
        assert_eq!(texts(r#" "a, ""b""" ,c"#), [r#"a, "b""#, "c"]);
        assert_eq!(texts(r#""Hello" world,c"#), [r#""Hello" world"#, "c"]);
    }

    #[test]
    fn padding_is_only_empty_fields() {
        assert_eq!(COMMA.padding(r#", ,"""#), Ok(("", 2)));
        assert!(COMMA.padding(",,x").is_err());
    }

    #[test]
    fn fields_are_found_by_place_or_by_a_test() {
        assert_eq!(COMMA.field_at(2, "a,b,c").map(|field| field.raw), Some("c"));
        assert_eq!(COMMA.field_at(3, "a,b,c"), None);
        assert!(COMMA.any_next_field(|field| field == "c", ",b,c").is_ok());
        assert!(COMMA.any_next_field(|field| field == "a", ",b,c").is_err());
    }
}
