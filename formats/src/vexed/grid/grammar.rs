//! The grammar of boards drawn in text. `docs/formats/grid.md` shows it whole.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while, take_while1};
use nom::character::complete::{anychar, char, one_of};
use nom::combinator::{eof, not, peek, recognize, rest, verify};
use nom::multi::{many_m_n, many0_count};
use nom::sequence::{delimited, preceded, terminated};
use puzzlepipe_vexed::MAX_SIDE;

use crate::grammar::{Parsed, blank_line, parse, spaces, trim};
use crate::keyed::key_line;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Line<'a> {
    Blank,
    Comment,
    Key(&'a str, &'a str),
    /// A title or a heading.
    Prose(&'a str),
    /// A row of the board, with its indent and without its comment.
    Row(&'a str),
}

/// Whether a text is prose and not a row: it has a name such as `Level`, or a plain word among
/// other words.
fn is_prose(text: &str) -> bool {
    let words = || {
        text.split_whitespace()
            .map(|word| word.trim_matches(|c: char| "!?,:'\"()".contains(c)))
    };
    let is_word = |word: &str| {
        word.chars().nth(2).is_some() && word.chars().all(|c| c.is_alphabetic() || c == '\'')
    };
    let is_name = |word: &str| {
        let word = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        is_word(word)
            && word.starts_with(|c: char| c.is_uppercase() && c != 'X')
            && word.chars().skip(1).all(|c| !c.is_uppercase())
    };
    let has_marks = text.trim_start_matches('#').contains(['#', '~'])
        || text.contains("..")
        || words().any(|word| word.contains("XX"));
    let is_foreign = text.chars().any(|c| !c.is_ascii() && c.is_alphabetic());
    is_foreign
        || (!has_marks
            && (words().any(is_name)
                || (words().nth(1).is_some()
                    && words().any(|word| is_word(word) && !word.contains('X')))))
}

/// `#` is a wall, so it starts a comment only before prose.
fn comment(input: &str) -> Parsed<'_, &str> {
    let with_prose = preceded(
        char('#'),
        verify(rest, |text: &str| is_prose(text.trim_start_matches('#'))),
    );
    preceded(
        spaces,
        alt((recognize((alt((tag("//"), tag(";"))), rest)), with_prose)),
    )
    .parse(input)
}

/// The text before a comment.
fn uncommented(input: &str) -> Parsed<'_, &str> {
    let mark = alt((tag("//"), recognize((one_of(" \t"), char(';')))));
    recognize(many0_count((not(mark), anychar)))
        .map(str::trim_end)
        .parse(input)
}

/// A line of dashes between two boards.
fn rule(input: &str) -> Parsed<'_, &str> {
    let dashes = verify(take_while1(|c| "-=".contains(c)), |text: &str| {
        text.len() >= 3
    });
    delimited(spaces, dashes, (spaces, eof)).parse(input)
}

fn prose(input: &str) -> Parsed<'_, &str> {
    preceded(peek(verify(uncommented, is_prose)), rest.map(trim)).parse(input)
}

pub(super) fn line(text: &str) -> Line<'_> {
    let text = text.trim_start_matches('\u{feff}');
    let kinds = alt((
        blank_line.map(|_| Line::Blank),
        rule.map(|_| Line::Blank),
        comment.map(|_| Line::Comment),
        preceded(spaces, key_line).map(|(key, value)| Line::Key(key, value)),
        prose.map(Line::Prose),
        uncommented.map(Line::Row),
    ));
    parse(kinds, text).unwrap_or(Line::Row(text))
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || ",;|".contains(c)
}

/// The cells of a row that has gaps between them. A cell may be in brackets, as the marked cell is
/// in puzzlepipe's own drawings.
pub(super) fn spaced_cells(input: &str) -> Parsed<'_, Vec<&str>> {
    let symbol = || take_till1(|c| is_gap(c) || "[]\"".contains(c));
    let is_cell =
        |cell: &str| cell.chars().count() == 1 || (cell.len() == 2 && cell.parse::<i8>().is_ok());
    let enclosed = delimited(one_of("[\""), symbol(), one_of("]\""));
    let cell = terminated(
        verify(alt((enclosed, symbol())), is_cell),
        alt((take_while1(is_gap), eof)),
    );
    delimited(take_while(is_gap), many_m_n(1, MAX_SIDE + 2, cell), eof).parse(input)
}

/// The cells of a row that has a character for each.
pub(super) fn close_cells(input: &str) -> Parsed<'_, Vec<&str>> {
    let cell = recognize(anychar).map(|cell: &str| if cell.trim().is_empty() { " " } else { cell });
    many_m_n(0, 2 * MAX_SIDE + 2, cell).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_has_a_name_or_several_words() {
        for text in ["Steps", "Level 1", "my first board", "Café", "Move 1, aB"] {
            assert_eq!(parse(prose, text), Some(text));
        }
        for text in ["#abc a#", "XabX", "ebfe", "9 0 9", "a.b", "Xab aX"] {
            assert!(prose(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_number_sign_is_a_wall_unless_prose_follows() {
        assert_eq!(
            ["# Level 1", "// x", "# a . #", "#####"].map(|text| comment(text).is_ok()),
            [true, true, false, false]
        );
    }

    #[test]
    fn a_rule_parts_boards() {
        assert_eq!(
            ["-----", "--", "--a--"].map(|text| rule(text).is_ok()),
            [true, false, false]
        );
    }

    #[test]
    fn a_row_keeps_its_indent_and_loses_its_comment() {
        assert_eq!(parse(uncommented, "  #a# ; x"), Some("  #a#"));
        assert_eq!(line("  #a# // Top row"), Line::Row("  #a#"));
        assert_eq!(line(" par: 3"), Line::Key("par", "3"));
    }

    #[test]
    fn spaced_cells_are_single_symbols_or_numbers() {
        assert_eq!(
            parse(spaced_cells, " 2  # [b] 10, -1,"),
            Some(vec!["2", "#", "b", "10", "-1"])
        );
        assert_eq!(parse(spaced_cells, "#a b#"), None);
        assert_eq!(parse(close_cells, "#a #"), Some(vec!["#", "a", " ", "#"]));
    }
}
