//! The grammar of Android lines. `docs/formats/android.md` shows it whole.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::char;
use nom::combinator::{cond, not, opt, peek, recognize, rest, verify};
use nom::multi::many0_count;
use nom::sequence::preceded;
use puzzlepipe_vexed::Notation;

use crate::grammar::{Parsed, before_comment, comment, parse, spaces, whole_number};
use crate::record::{self, Field, Separator};
use crate::vexed::likeness::{is_word, resembles_board, resembles_level};

/// Starts of lines that are comments whatever follows. `#1;…` is a level, and `;…` one without a
/// title.
pub(super) const COMMENT_MARKS: [&str; 3] = ["# ", "#\t", "//"];

#[derive(Debug, PartialEq)]
pub(super) enum Line<'a> {
    Comment,
    /// A level with a board and a par.
    Level(Row<'a>),
    /// A level that lacks a part, or has a mistyped one.
    FlawedLevel(Row<'a>),
    /// A badly damaged level.
    Remnant(Row<'a>),
    /// A line that does not resemble a level, and may be a heading.
    Prose(Row<'a>),
}

/// The fields of a line.
#[derive(Debug, PartialEq)]
pub(super) enum Row<'a> {
    Fields {
        title: Field<'a>,
        board: &'a str,
        par: Option<&'a str>,
    },
    Miscounted {
        title: Option<Field<'a>>,
        fields: usize,
    },
}

fn is_board(text: &str) -> bool {
    resembles_board(text, Notation::Android)
}

fn is_cells(text: &str) -> bool {
    !text.is_empty()
        && text
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'/' | b'.' | b'X'))
}

/// Whether a text is cells in which no letter is alone, unlike a word such as `board`.
fn is_blocks(text: &str) -> bool {
    is_cells(text)
        && text.len() < 1000
        && text.chars().all(|letter| text.matches(letter).count() > 1)
}

fn is_par(text: &str) -> bool {
    before_comment.and_then(whole_number).parse(text).is_ok()
}

/// Whether any field of a line is a board, and no word.
pub(super) fn has_board(line: &str, separator: Separator) -> bool {
    let fields = parse(|input| separator.record(input), line).unwrap_or_default();
    fields
        .iter()
        .any(|field| is_board(field.raw) && !is_word(field.raw))
}

fn marked_comment(input: &str) -> Parsed<'_, &str> {
    let mark = alt((
        tag(COMMENT_MARKS[0]),
        tag(COMMENT_MARKS[1]),
        tag(COMMENT_MARKS[2]),
    ));
    preceded(spaces, recognize((mark, rest))).parse(input)
}

/// The productions of a file with this separator.
#[derive(Clone, Copy)]
pub(super) struct Grammar(pub Separator);

impl Grammar {
    /// The tabs before a title. A tab before a board is not indent: it ends an empty title.
    fn indent(self, input: &str) -> Parsed<'_, Option<usize>> {
        let field = |input| self.0.field(input);
        let empty_field = verify(field, |field: &Field| field.raw.is_empty());
        let board = verify(field, |field: &Field| is_board(field.raw));
        let step = (
            empty_field,
            char('\t'),
            not(board),
            peek((field, char('\t'))),
        );
        cond(self.0 == Separator::TAB, many0_count(step)).parse(input)
    }

    /// `title;board;par`, of which the par may be missing.
    fn level_fields(self, input: &str) -> Parsed<'_, Row<'_>> {
        let next_field = |input| self.0.next_field(input);
        let par = next_field.map(|par| par.raw).and_then(before_comment);
        let fields = (
            |input| self.0.field(input),
            next_field,
            opt(par),
            |input| self.0.padding(input),
        );
        fields
            .map(|(title, board, par, _)| Row::Fields {
                title,
                board: board.raw,
                par,
            })
            .parse(input)
    }

    fn row(self, input: &str) -> Parsed<'_, Row<'_>> {
        let miscounted = (|input| self.0.record(input)).map(|fields| Row::Miscounted {
            title: fields.get(1).map(|_| fields[0]),
            fields: record::used(&fields),
        });
        alt((|input| self.level_fields(input), miscounted)).parse(input)
    }

    /// `;` in front of a level that has its title.
    fn commented_level(self, input: &str) -> Parsed<'_, bool> {
        let two_fields = (
            |input| self.0.field(input),
            |input| self.0.next_field(input),
        );
        preceded((peek((spaces, char(';'))), two_fields), |input| {
            self.0.any_next_field(is_board, input)
        })
        .parse(input)
    }

    fn level_line(self, input: &str) -> Parsed<'_, Row<'_>> {
        let is_whole = |row: &Row| matches!(row, Row::Fields { board, par: Some(par), .. } if is_cells(board) && is_board(board) && is_par(par));
        verify(|input| self.level_fields(input), is_whole).parse(input)
    }

    /// A line with a board after its first field, or with cells and a par in their places, or with only
    /// blocks in the board's place.
    pub fn flawed_level(self, input: &str) -> Parsed<'_, Row<'_>> {
        let next = |test: fn(&str) -> bool| {
            verify(
                move |input| self.0.next_field(input),
                move |field: &Field| test(field.raw),
            )
        };
        let has_board = recognize(|input| self.0.any_next_field(is_board, input));
        let sign = (
            |input| self.0.field(input),
            alt((
                has_board,
                recognize((next(is_cells), next(is_par))),
                recognize((next(is_blocks), |input| self.0.padding(input))),
            )),
        );
        preceded(peek(sign), |input| self.row(input)).parse(input)
    }

    /// A line with rows of a board, or a number in the par's place.
    fn remnant(self, input: &str) -> Parsed<'_, Row<'_>> {
        let has_par = |line| {
            self.0
                .field_at(2, line)
                .is_some_and(|par| par.raw.parse::<u32>().is_ok())
        };
        let sign = verify(rest, |line: &str| resembles_level(line) || has_par(input));
        preceded(peek(sign), |input| self.row(input)).parse(input)
    }

    /// Reads a line that is not blank.
    pub fn line(self, text: &str) -> Line<'_> {
        let kinds = alt((
            marked_comment.map(|_| Line::Comment),
            (|input| self.commented_level(input)).map(|_| Line::Comment),
            (|input| self.level_line(input)).map(Line::Level),
            (|input| self.flawed_level(input)).map(Line::FlawedLevel),
            comment.map(|_| Line::Comment),
            (|input| self.remnant(input)).map(Line::Remnant),
            (|input| self.row(input)).map(Line::Prose),
        ));
        parse(preceded(|input| self.indent(input), kinds), text).unwrap_or(Line::Remnant(
            Row::Miscounted {
                title: None,
                fields: 0,
            },
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Grammar = Grammar(Separator::SEMICOLON);

    #[test]
    fn a_marked_comment_hides_even_a_level() {
        assert!(marked_comment("  # A;a.a;1").is_ok());
        assert!(marked_comment("#1;a.a;1").is_err());
    }

    #[test]
    fn an_indent_is_no_empty_title() {
        let tabbed = Grammar(Separator::TAB);
        assert_eq!(tabbed.indent("\t\tA\ta.a\t1"), Ok(("A\ta.a\t1", Some(2))));
        assert_eq!(tabbed.indent("\ta.a\t1"), Ok(("\ta.a\t1", Some(0))));
    }

    #[test]
    fn level_fields_are_two_or_three_and_padding() {
        assert!(matches!(
            PLAIN.level_fields("A;a.a;1 # easy;;"),
            Ok((
                "",
                Row::Fields {
                    board: "a.a",
                    par: Some("1"),
                    ..
                }
            ))
        ));
        assert!(matches!(
            PLAIN.level_fields("A;a.a"),
            Ok(("", Row::Fields { par: None, .. }))
        ));
        assert!(PLAIN.level_fields("A;B;a.a;1").is_err());
    }

    #[test]
    fn a_row_of_another_length_is_counted() {
        assert!(matches!(
            PLAIN.row("A;B;a.a;1;;"),
            Ok((
                _,
                Row::Miscounted {
                    title: Some(_),
                    fields: 4
                }
            ))
        ));
        assert_eq!(
            PLAIN.row("A"),
            Ok((
                "",
                Row::Miscounted {
                    title: None,
                    fields: 1
                }
            ))
        );
    }

    #[test]
    fn a_semicolon_comments_out_a_level_or_ends_an_empty_title() {
        assert!(PLAIN.commented_level(";A;a.a;1").is_ok());
        assert!(PLAIN.commented_level(";a.a;1").is_err());
    }

    #[test]
    fn a_level_line_has_a_board_and_a_par() {
        assert_eq!(
            ["A;a.a;1.0", "A;a.a;x", "A;a.a"].map(|line| PLAIN.level_line(line).is_ok()),
            [true, false, false]
        );
    }

    #[test]
    fn a_flawed_level_has_one_of_the_two() {
        assert_eq!(
            ["A;a.a;x", "A;aa;1", "title;board;par"].map(|line| PLAIN.flawed_level(line).is_ok()),
            [true, true, false]
        );
    }

    #[test]
    fn a_remnant_has_rows_or_a_number() {
        assert_eq!(
            ["A a./.a 1", "A;??;3", "My pack"].map(|line| PLAIN.remnant(line).is_ok()),
            [true, true, false]
        );
    }

    #[test]
    fn a_line_is_the_first_kind_that_fits() {
        assert!(matches!(PLAIN.line("#1;a.a;1"), Line::Level(_)));
        assert_eq!(PLAIN.line("#note"), Line::Comment);
        assert!(matches!(PLAIN.line("title;board;par"), Line::Prose(_)));
    }
}
