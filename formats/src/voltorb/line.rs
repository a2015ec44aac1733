//! Telling what one line of board text is.

use nom::bytes::complete::{take_while, take_while1};
use nom::multi::many_m_n;
use nom::sequence::terminated;
use nom::{IResult, Parser};
use puzzlepipe_voltorb::{Clue, Deal, Round};

use crate::plain::key_and_value;

pub(super) enum Line<'a> {
    /// `title: …` and the like.
    Key(&'a str, &'a str),
    /// A row of a grid.
    Row([Option<u8>; 5], Clue),
    /// The columns' clues, below a grid.
    Columns([Clue; 5]),
    /// A whole board, as a deal or as its clues.
    Board(Round, Option<Deal>),
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '/' | '-' | '|' | '"')
}

/// The words of a line; `None` if it has more than any line of a board.
fn words(line: &str) -> Option<Vec<&str>> {
    let parsed: IResult<&str, _> =
        many_m_n(0, 26, terminated(take_while1(|c| !is_gap(c)), take_while(is_gap)))
            .parse(line.trim_start_matches(is_gap));
    parsed.ok().filter(|(rest, _)| rest.is_empty()).map(|(_, words)| words)
}

fn card(face: char) -> Option<Option<u8>> {
    match face {
        '.' | '?' => Some(None),
        'V' | 'v' => Some(Some(0)),
        _ => face.to_digit(4).map(|value| Some(value as u8)),
    }
}

fn clues<const N: usize>(numbers: &[&str]) -> Option<[Clue; N]> {
    let clue =
        |pair: &[&str]| Some(Clue { points: pair[0].parse().ok()?, voltorbs: pair.get(1)?.parse().ok()? });
    numbers.chunks(2).map(clue).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// `line` up to its comment.
pub(super) fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim_end()
}

/// What `line` is, which must not be a comment.
pub(super) fn classify(line: &str) -> Option<Line<'_>> {
    if let Some((key, value)) =
        key_and_value(line).filter(|(key, _)| key.starts_with(char::is_alphabetic) && !key.contains('#'))
    {
        return Some(Line::Key(key, value));
    }
    let words = words(uncommented(line))?;
    // The level, if the line has one word more than `length`.
    let level = |length: usize| match words.get(length..)? {
        [] => Some(None),
        [level] => level.parse().ok().map(Some),
        _ => None,
    };
    let deal = [5, 1].into_iter().find_map(|groups| {
        let deal: Deal = words.get(..groups)?.join("-").parse().ok()?;
        Some(Line::Board(deal.round(level(groups)?), Some(deal)))
    });
    let clue_line = || Some(Line::Board(Round::new(clues(words.get(..20)?)?, level(20)?), None));
    let row = || {
        let (faces, clue) = words.split_at(words.len().checked_sub(2)?);
        let cards: Vec<_> =
            faces.iter().flat_map(|word| word.chars()).take(6).map(card).collect::<Option<_>>()?;
        Some(Line::Row(cards.try_into().ok()?, clues::<1>(clue)?[0]))
    };
    deal.or_else(clue_line).or_else(row).or_else(|| clues(&words).map(Line::Columns))
}

/// Whether a line that can't be read was meant as part of a board, rather than as a heading.
pub(super) fn is_mostly_numbers(line: &str) -> bool {
    let sample = || uncommented(line).chars().filter(|&c| !is_gap(c)).take(100);
    2 * sample().filter(|c| c.is_ascii_digit() || matches!(c, '.' | '?')).count() > sample().count()
}

/// Why `line` can't be read.
pub(super) fn fault(line: &str) -> String {
    let found = match words(uncommented(line)) {
        Some(words) if words.iter().all(|word| word.parse::<u8>().is_ok()) => {
            format!(", but the line has {} numbers", words.len())
        }
        _ => String::new(),
    };
    format!(
        "expected a row such as `. . 1 . . 5/0`, five column clues, a deal of five groups of five, or 20 clue numbers{found}"
    )
}
