//! The grammar of the Palm game's INI files. `docs/formats/palm.md` shows it whole.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_till;
use nom::character::complete::{char, digit0};
use nom::combinator::{eof, not, recognize, rest};
use nom::sequence::{delimited, preceded, terminated};

use crate::grammar::{Parsed, blank_line, comment, in_quotes, key_value, parse, spaces, trim};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Line<'a> {
    /// `; 12`, which the writer puts above each level.
    LevelNumber,
    Comment,
    Header(&'a str),
    /// A section's name without its `]`.
    UnclosedHeader,
    Pair(&'a str, &'a str),
    Other,
}

fn level_number(input: &str) -> Parsed<'_, &str> {
    delimited((char(';'), spaces), digit0, eof).parse(input)
}

fn section_header(input: &str) -> Parsed<'_, Line<'_>> {
    let name = delimited(char('['), take_till(|c| c == ']').map(trim), char(']'));
    terminated(name, alt((recognize(blank_line), recognize(comment))))
        .map(Line::Header)
        .parse(input)
}

fn unclosed_header(input: &str) -> Parsed<'_, &str> {
    preceded(not(key_value), recognize((char('['), rest))).parse(input)
}

/// Reads a trimmed line that is not blank. It also gives the line without the quotes that a
/// spreadsheet may have put around it.
pub(super) fn line(text: &str) -> (&str, Line<'_>) {
    let kinds = alt((
        level_number.map(|_| Line::LevelNumber),
        comment.map(|_| Line::Comment),
        section_header,
        unclosed_header.map(|_| Line::UnclosedHeader),
        key_value.map(|(key, value)| Line::Pair(key, value)),
    ));
    let text = parse(in_quotes, text).unwrap_or(text);
    (text, parse(kinds, text).unwrap_or(Line::Other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_number_is_a_comment_of_digits_only() {
        assert_eq!(
            ["; 12", ";12 easy"].map(|text| parse(level_number, text)),
            [Some("12"), None]
        );
    }

    #[test]
    fn a_header_may_be_followed_by_padding_or_a_comment() {
        assert_eq!(
            parse(section_header, "[ Level ],,"),
            Some(Line::Header("Level"))
        );
        assert_eq!(
            parse(section_header, "[Level] # 1"),
            Some(Line::Header("Level"))
        );
        assert_eq!(parse(section_header, "[Level] 1"), None);
    }

    #[test]
    fn a_bracket_before_a_pair_is_part_of_its_key() {
        assert!(unclosed_header("[Level").is_ok());
        assert!(unclosed_header("[key=value").is_err());
    }

    #[test]
    fn a_line_may_stand_in_quotes() {
        assert_eq!(
            line("\"title=A, B\""),
            ("title=A, B", Line::Pair("title", "A, B"))
        );
        assert_eq!(line("words"), ("words", Line::Other));
    }
}
