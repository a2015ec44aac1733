//! The grammar of Voltorb Flip board text. `docs/formats/voltorb.md` shows it whole.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_till, take_while, take_while1};
use nom::character::complete::{anychar, char, one_of, satisfy};
use nom::combinator::{eof, not, opt, peek, recognize, rest, verify};
use nom::multi::{count, many_m_n, many0_count};
use nom::sequence::{delimited, preceded, terminated};
use puzzlepipe_voltorb::{Clue, Deal, Round};

use crate::grammar::{
    Parsed, blank_line, comment, in_quotes, key_value, parse, trim, unpadded_value,
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Line<'a> {
    Blank,
    Comment,
    /// `title: …` and the like.
    Key(&'a str, &'a str),
    /// A row of a grid.
    Row([Option<u8>; 5], Clue),
    /// The columns' clues below a grid, or five of a board that has only clues.
    Columns([Clue; 5]),
    /// One line's clue, on a line of its own.
    Clue(Clue),
    /// A whole board, as a deal or as its clues.
    Board(Round, Option<Deal>),
    /// A line that is mostly numbers, so it is a damaged part of a board.
    Remnant,
    /// Any other line, which may be a heading.
    Prose,
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '/' | '-' | '|' | '"')
}

fn gap(input: &str) -> Parsed<'_, &str> {
    take_while(is_gap).parse(input)
}

/// A word, and the gap after it.
fn word(input: &str) -> Parsed<'_, &str> {
    terminated(take_while1(|c| !is_gap(c) && c != '#'), gap).parse(input)
}

fn number(input: &str) -> Parsed<'_, u8> {
    word.map_res(str::parse).parse(input)
}

/// The end of the line, or the start of its comment.
fn end(input: &str) -> Parsed<'_, &str> {
    alt((eof, recognize(char('#')))).parse(input)
}

fn clue(input: &str) -> Parsed<'_, Clue> {
    (number, number)
        .map(|(points, voltorbs)| Clue { points, voltorbs })
        .parse(input)
}

fn clues<const N: usize>(input: &str) -> Parsed<'_, [Clue; N]> {
    count(clue, N).map_res(<[Clue; N]>::try_from).parse(input)
}

/// A card's value, if it is flipped.
fn card(input: &str) -> Parsed<'_, Option<u8>> {
    let value = one_of("0123").map(|digit| Some(digit as u8 - b'0'));
    alt((
        one_of(".?").map(|_| None),
        one_of("Vv").map(|_| Some(0)),
        value,
    ))
    .parse(input)
}

fn row(input: &str) -> Parsed<'_, Line<'_>> {
    let cards = count(preceded(gap, card), 5).map_res(<[Option<u8>; 5]>::try_from);
    (cards, take_while1(is_gap), clue, end)
        .map(|(cards, _, clue, _)| Line::Row(cards, clue))
        .parse(input)
}

/// `rows:` or `columns:` before clues.
fn clue_label(input: &str) -> Parsed<'_, &str> {
    let name = alt((
        tag_no_case("rows"),
        tag_no_case("columns"),
        tag_no_case("cols"),
    ));
    recognize((name, gap, opt(one_of(":=")))).parse(input)
}

fn lone_clue(input: &str) -> Parsed<'_, Line<'_>> {
    delimited(gap, clue, end).map(Line::Clue).parse(input)
}

fn column_clues(input: &str) -> Parsed<'_, Line<'_>> {
    delimited(gap, clues, end).map(Line::Columns).parse(input)
}

/// The game's level, if one is given, and the end of the line.
fn level(input: &str) -> Parsed<'_, Option<u8>> {
    terminated(opt(number), end).parse(input)
}

/// The 25 cards in five groups or in one.
fn deal_line(input: &str) -> Parsed<'_, Line<'_>> {
    let deal = |groups| {
        (
            count(word, groups).map_res(|groups| groups.join("-").parse::<Deal>()),
            level,
        )
    };
    preceded(gap, alt((deal(5), deal(1))))
        .map(|(deal, level)| Line::Board(deal.round(level), Some(deal)))
        .parse(input)
}

/// The rows' clues and then the columns'.
fn clue_line(input: &str) -> Parsed<'_, Line<'_>> {
    (gap, clues, level)
        .map(|(_, clues, level)| Line::Board(Round::new(clues, level), None))
        .parse(input)
}

fn key_line(input: &str) -> Parsed<'_, Line<'_>> {
    let pair = verify(key_value, |(key, _): &(&str, &str)| {
        key.starts_with(char::is_alphabetic) && !key.contains('#')
    });
    pair.map(|(key, value)| Line::Key(key, value)).parse(input)
}

/// Everything up to a comment.
pub(super) fn uncommented(input: &str) -> Parsed<'_, &str> {
    take_till(|c| c == '#').map(str::trim_end).parse(input)
}

/// The value of `level` or `solution`.
pub(super) fn plain_value(input: &str) -> Parsed<'_, &str> {
    uncommented.and_then(unpadded_value).parse(input)
}

/// Free text. Only a `#` between spaces starts a comment here, so that `Round #2` is a title.
pub(super) fn free_text(input: &str) -> Parsed<'_, &str> {
    let lone_mark = (
        one_of(" \t"),
        char('#'),
        not(satisfy(|c| !c.is_whitespace())),
    );
    recognize(many0_count((not(lone_mark), anychar)))
        .map(str::trim_end)
        .parse(input)
}

fn remnant(input: &str) -> Parsed<'_, &str> {
    let is_mostly_numbers = |text: &str| {
        let sample = || text.chars().filter(|&c| !is_gap(c)).take(100);
        2 * sample()
            .filter(|c| c.is_ascii_digit() || matches!(c, '.' | '?'))
            .count()
            > sample().count()
    };
    verify(uncommented, is_mostly_numbers).parse(input)
}

/// How many numbers a line has, if it has nothing else.
pub(super) fn numbers(input: &str) -> Parsed<'_, usize> {
    delimited(gap, many_m_n(0, 26, number), peek(end))
        .map(|numbers| numbers.len())
        .parse(input)
}

/// A line without the spaces, quotes and empty fields that a spreadsheet adds. A single separator
/// at the end is kept.
pub(super) fn unpadded(line: &str) -> &str {
    let line = trim(line);
    let bare = line.trim_end_matches([',', ';', '\t', ' ']);
    let line = if line.len() - bare.len() > 1 || bare.starts_with('"') {
        bare
    } else {
        line
    };
    parse(alt((in_quotes, rest)), line).unwrap_or(line)
}

/// Reads a line that is [`unpadded`].
pub(super) fn line(text: &str) -> Line<'_> {
    let kinds = alt((
        blank_line.map(|_| Line::Blank),
        comment.map(|_| Line::Comment),
        preceded(clue_label, column_clues),
        key_line,
        deal_line,
        clue_line,
        row,
        column_clues,
        lone_clue,
        remnant.map(|_| Line::Remnant),
    ));
    parse(kinds, text).unwrap_or(Line::Prose)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIVE: Clue = Clue {
        points: 5,
        voltorbs: 0,
    };

    #[test]
    fn words_are_parted_by_any_gap_and_end_at_a_comment() {
        assert_eq!(word("ab, |c"), Ok(("c", "ab")));
        assert_eq!(number("12#x"), Ok(("#x", 12)));
        assert_eq!(
            ["", "#x", "x"].map(|text| end(text).is_ok()),
            [true, true, false]
        );
    }

    #[test]
    fn a_clue_is_points_and_voltorbs() {
        assert_eq!(clue("5/0 6"), Ok(("6", FIVE)));
        assert_eq!(clues("5 0 5-0"), Ok(("", [FIVE; 2])));
        assert!(clue("5").is_err());
    }

    #[test]
    fn a_card_is_hidden_a_voltorb_or_a_value() {
        assert_eq!(
            ["?", "v", "3", "4"].map(|text| parse(card, text)),
            [Some(None), Some(Some(0)), Some(Some(3)), None]
        );
    }

    #[test]
    fn a_row_has_five_cards_apart_from_its_clue() {
        assert_eq!(
            parse(row, "..1 . V 5/0 # top"),
            Some(Line::Row([None, None, Some(1), None, Some(0)], FIVE))
        );
        assert_eq!(parse(row, "....15/0"), None);
    }

    #[test]
    fn column_clues_are_five_and_a_clue_line_ten() {
        assert_eq!(
            parse(column_clues, &"5/0 ".repeat(5)),
            Some(Line::Columns([FIVE; 5]))
        );
        assert_eq!(parse(column_clues, &"5/0 ".repeat(6)), None);
        assert_eq!(
            parse(clue_line, &("5/0 ".repeat(10) + "3")),
            Some(Line::Board(Round::new([FIVE; 10], Some(3)), None))
        );
        assert_eq!(
            ["", "3", "3 4"].map(|text| parse(level, text)),
            [Some(None), Some(Some(3)), None]
        );
    }

    #[test]
    fn clues_may_stand_alone_or_after_a_label() {
        assert_eq!(parse(lone_clue, "5 0 # top"), Some(Line::Clue(FIVE)));
        assert_eq!(parse(clue_label, "Rows: 5"), Some("Rows:"));
        assert_eq!(
            line(&format!("cols = {}", "5/0 ".repeat(5))),
            Line::Columns([FIVE; 5])
        );
    }

    #[test]
    fn a_deal_is_five_groups_or_one() {
        let grouped = parse(deal_line, "11111-11111-11111-11111-11111");
        assert!(grouped.is_some());
        assert_eq!(parse(deal_line, &"1".repeat(25)), grouped);
        assert_eq!(parse(deal_line, &"1".repeat(24)), None);
    }

    #[test]
    fn a_key_starts_with_a_letter() {
        assert_eq!(parse(key_line, "Level = 2"), Some(Line::Key("Level", "2")));
        assert_eq!(parse(key_line, "V.... 4/1 # row: 1"), None);
    }

    #[test]
    fn a_title_keeps_a_number_sign_that_a_plain_value_loses() {
        assert_eq!(parse(free_text, "Round #2 # hard"), Some("Round #2"));
        assert_eq!(parse(plain_value, "\"2\", #hard"), Some("2"));
        assert_eq!(parse(uncommented, "a #b"), Some("a"));
    }

    #[test]
    fn a_bad_line_of_numbers_is_no_heading() {
        assert_eq!(
            ["5/0 6/1 x", "Round 1"].map(line),
            [Line::Remnant, Line::Prose]
        );
        assert_eq!(
            ["5/0 6/1", "5/0 x"].map(|text| parse(numbers, text)),
            [Some(4), None]
        );
    }

    #[test]
    fn a_spreadsheets_padding_goes_and_a_titles_comma_stays() {
        assert_eq!(
            ["\"title: A\",", "title: A,,", "title: A,"].map(unpadded),
            ["title: A", "title: A", "title: A,"]
        );
    }
}
