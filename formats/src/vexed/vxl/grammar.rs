//! The grammar of VXL lines. `docs/formats/vxl.md` shows it whole.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::combinator::{opt, peek, rest, verify};
use nom::sequence::preceded;
use puzzlepipe_vexed::Notation;

use crate::grammar::{Parsed, before_comment, comment, key_value, parse, trim, whole_number};
use crate::record::{self, Field, Separator};
use crate::vexed::likeness::{resembles_board, resembles_level};

const KEYS: [&str; 3] = ["author", "url", "description"];

#[derive(Debug, PartialEq)]
pub(super) enum Line<'a> {
    /// One of the pack's own keys, and its value.
    Metadata(Cow<'a, str>, Cow<'a, str>),
    Comment,
    /// A line with a number, a title and a board.
    Level(Row<'a>),
    /// A badly damaged level.
    Remnant(Row<'a>),
    /// A line that does not resemble a level, and may be a heading.
    Prose(Row<'a>),
}

/// The fields of a line.
#[derive(Debug, PartialEq)]
pub(super) enum Row<'a> {
    Fields {
        number: &'a str,
        title: Field<'a>,
        board: &'a str,
        solution: Option<&'a str>,
        shorter: Option<&'a str>,
    },
    Miscounted(usize),
}

/// `# Author: …` and the like.
fn metadata(input: &str) -> Parsed<'_, (&str, &str)> {
    let is_known =
        |(key, _): &(&str, &str)| KEYS.iter().any(|known| known.eq_ignore_ascii_case(key));
    preceded(take_while1(|c| c == '#'), verify(key_value, is_known)).parse(input)
}

fn comment_line(input: &str) -> Parsed<'_, Line<'_>> {
    alt((
        metadata.map(|(key, value)| Line::Metadata(key.into(), value.into())),
        comment.map(|_| Line::Comment),
    ))
    .parse(input)
}

/// The productions of one file.
#[derive(Clone, Copy)]
pub(super) struct Grammar {
    pub separator: Separator,
    /// Whether a spreadsheet has padded every row to the same width, comments too.
    pub is_padded: bool,
}

impl Grammar {
    /// A comment, without a spreadsheet's padding.
    fn plain_comment(self, input: &str) -> Parsed<'_, Line<'_>> {
        let is_padding = |c: char| self.is_padded && [self.separator.0, ' '].contains(&c);
        let unpadded = comment.map(|line| trim(line.trim_end_matches(is_padding)));
        unpadded.and_then(comment_line).parse(input)
    }

    /// A comment that a spreadsheet has split into fields, and whose first it has put in quotes.
    fn quoted_comment(self, input: &str) -> Parsed<'_, Line<'_>> {
        let first = verify(
            |input| self.separator.field(input),
            |field: &Field| comment(field.raw).is_ok(),
        );
        let (input, fields) =
            preceded(peek(first), |input| self.separator.record(input)).parse(input)?;
        let texts: Vec<_> = fields
            .iter()
            .map(Field::text)
            .filter(|text| !text.is_empty())
            .collect();
        let whole = texts.join(&self.separator.0.to_string());
        let owned = |(key, value): (&str, &str)| {
            Line::Metadata(key.to_owned().into(), value.to_owned().into())
        };
        Ok((input, parse(metadata, &whole).map_or(Line::Comment, owned)))
    }

    /// A separator and a solution. A field with a `/` is not a solution, but a board that a
    /// separator in the title has shifted.
    fn solution(self, input: &str) -> Parsed<'_, &str> {
        let is_solution = |field: &Field| !field.raw.contains('/') || field.raw.contains("//");
        let field = verify(|input| self.separator.next_field(input), is_solution);
        field
            .map(|field| field.raw)
            .and_then(before_comment)
            .parse(input)
    }

    /// `number;title;board`, and up to two solutions.
    fn level_fields(self, input: &str) -> Parsed<'_, Row<'_>> {
        let next_field = |input| self.separator.next_field(input);
        let (input, (number, title, board)) =
            (|input| self.separator.field(input), next_field, next_field).parse(input)?;
        let (input, solution) = opt(|input| self.solution(input)).parse(input)?;
        let (input, shorter) = opt(|input| self.solution(input)).parse(input)?;
        let (input, _) = self.separator.padding(input)?;
        Ok((
            input,
            Row::Fields {
                number: number.raw,
                title,
                board: board.raw,
                solution,
                shorter,
            },
        ))
    }

    fn row(self, input: &str) -> Parsed<'_, Row<'_>> {
        let miscounted = (|input| self.separator.record(input))
            .map(|fields| Row::Miscounted(record::used(&fields)));
        alt((|input| self.level_fields(input), miscounted)).parse(input)
    }

    /// A line with a number first, and a board after its second field.
    fn level_line(self, input: &str) -> Parsed<'_, Row<'_>> {
        let number = (|input| self.separator.field(input))
            .map(|field| field.raw)
            .and_then(whole_number);
        let board = |input| {
            self.separator
                .any_next_field(|text| resembles_board(text, Notation::Palm), input)
        };
        preceded(
            peek((number, |input| self.separator.next_field(input), board)),
            |input| self.row(input),
        )
        .parse(input)
    }

    /// A line with rows of a board, or with a number and more fields.
    fn remnant(self, input: &str) -> Parsed<'_, Row<'_>> {
        let number = verify(
            |input| self.separator.field(input),
            |field: &Field| field.raw.parse::<u32>().is_ok(),
        );
        let numbered = (number, |input| self.separator.next_field(input)).map(drop);
        preceded(
            peek(alt((numbered, verify(rest, resembles_level).map(drop)))),
            |input| self.row(input),
        )
        .parse(input)
    }

    /// Reads a trimmed line that is not blank.
    pub fn line(self, text: &str) -> Line<'_> {
        let kinds = alt((
            |input| self.plain_comment(input),
            |input| self.quoted_comment(input),
            (|input| self.level_line(input)).map(Line::Level),
            (|input| self.remnant(input)).map(Line::Remnant),
            (|input| self.row(input)).map(Line::Prose),
        ));
        parse(kinds, text).unwrap_or(Line::Remnant(Row::Miscounted(0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Grammar = Grammar {
        separator: Separator::SEMICOLON,
        is_padded: false,
    };
    const SHEET: Grammar = Grammar {
        separator: Separator(','),
        is_padded: true,
    };

    fn author(value: &str) -> Line<'_> {
        Line::Metadata("Author".into(), value.into())
    }

    #[test]
    fn metadata_has_one_of_three_keys() {
        assert_eq!(parse(metadata, "## url = x"), Some(("url", "x")));
        assert_eq!(parse(comment_line, "# Note: x"), Some(Line::Comment));
    }

    #[test]
    fn only_a_padded_file_loses_the_separators_after_a_comment() {
        assert_eq!(
            PLAIN.plain_comment("# Author: Ann;;"),
            Ok(("", author("Ann;;")))
        );
        assert_eq!(
            SHEET.plain_comment("# Author: Ann,,,"),
            Ok(("", author("Ann")))
        );
    }

    #[test]
    fn a_quoted_comment_is_joined_again() {
        assert_eq!(
            SHEET.quoted_comment("\"# Author: Ann, Bo\",Cy,,"),
            Ok(("", author("Ann, Bo,Cy")))
        );
    }

    #[test]
    fn a_solution_may_have_a_comment_but_no_rows() {
        assert_eq!(PLAIN.solution(";aA // easy"), Ok(("", "aA")));
        assert!(PLAIN.solution(";10/a~a").is_err());
    }

    #[test]
    fn level_fields_are_three_to_five() {
        assert!(matches!(
            PLAIN.level_fields("0;A;a~a"),
            Ok(("", Row::Fields { solution: None, .. }))
        ));
        assert!(matches!(
            PLAIN.level_fields("0;A;a~a;aA;Ca;"),
            Ok((
                "",
                Row::Fields {
                    shorter: Some("Ca"),
                    ..
                }
            ))
        ));
        assert_eq!(PLAIN.row("0;A;B;3/a~a;aB"), Ok(("", Row::Miscounted(5))));
    }

    #[test]
    fn a_level_line_needs_its_number_and_a_remnant_less() {
        assert_eq!(
            ["0;A;a~a", "x;A;3/a~a", "0;A"].map(|line| PLAIN.level_line(line).is_ok()),
            [true, false, false]
        );
        assert_eq!(
            ["x;A;3/a~a", "0;A", "2024"].map(|line| PLAIN.remnant(line).is_ok()),
            [true, true, false]
        );
    }

    #[test]
    fn a_column_header_is_prose() {
        assert!(matches!(
            PLAIN.line("number;title;board;solution"),
            Line::Prose(_)
        ));
    }
}
