//! The grammar of tubes as text. `docs/formats/tubes.md` shows it whole.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while, take_while_m_n, take_while1};
use nom::character::complete::{char, digit1, one_of, satisfy, space1};
use nom::combinator::{eof, not, opt, peek, recognize, rest};
use nom::multi::{many_m_n, many0_count};
use nom::sequence::{delimited, preceded, terminated};
use puzzlepipe_ballsort::MAX_HEIGHT;

use crate::grammar::{Parsed, parse, spaces, trim};
use crate::keyed::key_line;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Line<'a> {
    Blank,
    Comment,
    Key(&'a str, &'a str),
    /// The line without its label, brackets and comment. It may turn out to be a heading or a
    /// count.
    Tube(&'a str),
}

/// Unlike in other formats, a row of separators is not blank: it is an empty tube.
fn blank(input: &str) -> Parsed<'_, &str> {
    alt((eof, tag("```"))).parse(input)
}

/// `#ff8800` is a colour.
fn hex_colour(input: &str) -> Parsed<'_, &str> {
    let digits = take_while_m_n(6, 8, |c: char| c.is_ascii_hexdigit());
    recognize((char('#'), digits, not(satisfy(char::is_alphanumeric)))).parse(input)
}

fn comment(input: &str) -> Parsed<'_, &str> {
    recognize((not(hex_colour), alt((tag("#"), tag("//"))), rest)).parse(input)
}

/// `1:`, `Tube 1:`, `1)` or `1. `.
fn label(input: &str) -> Parsed<'_, &str> {
    let end = alt((recognize(one_of(":=)")), recognize((char('.'), space1))));
    recognize((
        take_while(|c: char| c.is_alphabetic() || " _#".contains(c)),
        digit1,
        spaces,
        end,
    ))
    .parse(input)
}

/// The text before a comment that follows a space.
fn uncommented(input: &str) -> Parsed<'_, &str> {
    let word = (not(comment), take_till1(char::is_whitespace));
    recognize(many0_count(alt((
        recognize(word),
        take_while1(char::is_whitespace),
    ))))
    .map(trim)
    .parse(input)
}

/// A tube in the brackets of a programming language, perhaps with the comma after them, or drawn
/// between two bars.
fn bracketed(input: &str) -> Parsed<'_, &str> {
    let in_brackets = delimited(
        one_of("[("),
        take_while(|c| !"[]()".contains(c)),
        (one_of("])"), opt(char(','))),
    );
    let in_bars = delimited(char('|'), take_while(|c| c != '|'), char('|'));
    terminated(alt((in_brackets, in_bars)), eof).parse(input)
}

pub(super) fn tube(input: &str) -> Parsed<'_, &str> {
    uncommented
        .and_then(alt((bracketed.map(trim), rest)))
        .parse(input)
}

/// Reads a line.
pub(super) fn line(text: &str) -> Line<'_> {
    let kinds = alt((
        blank.map(|_| Line::Blank),
        comment.map(|_| Line::Comment),
        preceded(label, tube).map(Line::Tube),
        key_line.map(|(key, value)| Line::Key(key, value)),
        tube.map(Line::Tube),
    ));
    parse(kinds, trim(text)).unwrap_or(Line::Tube(text))
}

pub(super) const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

fn unquoted(text: &str) -> &str {
    trim(trim(text).trim_matches(['"', '\'']))
}

/// The places of a tube that has separators between them. A name may have spaces in it.
pub(super) fn fields(input: &str) -> Parsed<'_, Vec<&str>> {
    let field = take_while(|c| !SEPARATORS.contains(&c)).map(unquoted);
    let end = alt((recognize(one_of(&SEPARATORS[..])), peek(eof)));
    many_m_n(
        0,
        2 * MAX_HEIGHT,
        preceded(not(eof), terminated(field, end)),
    )
    .parse(input)
}

/// The places of a tube that has spaces between them.
pub(super) fn words(input: &str) -> Parsed<'_, Vec<&str>> {
    many_m_n(
        0,
        MAX_HEIGHT + 1,
        delimited(
            spaces,
            take_till1(char::is_whitespace).map(unquoted),
            spaces,
        ),
    )
    .parse(input)
}

/// The places of a tube that has a letter or an emoji for each.
pub(super) fn letters(input: &str) -> Parsed<'_, Vec<&str>> {
    let letter = recognize((satisfy(|_| true), opt(char('\u{fe0f}'))));
    many_m_n(0, MAX_HEIGHT + 1, letter).parse(unquoted(input))
}

/// A line of one or two counts.
pub(super) fn counts(input: &str) -> Parsed<'_, Vec<u32>> {
    let gap = take_while(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
    terminated(
        many_m_n(1, 2, terminated(digit1.map_res(str::parse), gap)),
        eof,
    )
    .parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_of_separators_is_a_tube_and_not_blank() {
        assert_eq!(
            ["", "```", ",,"].map(line),
            [Line::Blank, Line::Blank, Line::Tube(",,")]
        );
    }

    #[test]
    fn a_hex_colour_starts_no_comment() {
        assert!(
            hex_colour("#ff8800 ").is_ok()
                && comment("#ff8800").is_err()
                && comment("# level").is_ok()
        );
        assert_eq!(parse(uncommented, "#ff8800 a#b # c"), Some("#ff8800 a#b"));
    }

    #[test]
    fn a_label_has_a_number_and_a_key_has_none() {
        assert_eq!(
            ["Tube 1: a b", "2) a b", "3. a b", "4:"].map(line),
            [
                Line::Tube("a b"),
                Line::Tube("a b"),
                Line::Tube("a b"),
                Line::Tube("")
            ]
        );
        assert_eq!(line("par: 3"), Line::Key("par", "3"));
        assert!(label("1 2 3").is_err());
    }

    #[test]
    fn brackets_go_around_a_whole_tube() {
        assert_eq!(parse(bracketed, "[a, b],"), Some("a, b"));
        assert_eq!(parse(tube, "[] # empty"), Some(""));
    }

    #[test]
    fn places_are_fields_words_or_letters() {
        assert_eq!(
            parse(fields, "light blue, 'red';;"),
            Some(vec!["light blue", "red", ""])
        );
        assert_eq!(parse(words, "tan  sky"), Some(vec!["tan", "sky"]));
        assert_eq!(parse(letters, "R❤️"), Some(vec!["R", "❤️"]));
    }

    #[test]
    fn counts_are_one_or_two_numbers() {
        assert_eq!(
            ["14", "14, 4", "1 2 3"].map(|text| parse(counts, text)),
            [Some(vec![14]), Some(vec![14, 4]), None]
        );
    }
}
