//! Writing boards as lines or as grids.

use std::fmt::Write;

use puzzlepipe_api::{Level, Output, Pack};
use puzzlepipe_voltorb::{Clue, Deal, Round};

use super::grammar::{free_text, unpadded};
use super::read::KEYS;
use crate::grammar::parse;

fn clues(clues: &[Clue]) -> String {
    clues
        .iter()
        .map(Clue::to_string)
        .collect::<Vec<_>>()
        .join(" ")
}

fn write_key(key: &str, what: &str, text: &str, level: &Level, out: &mut Output) {
    let text_alone = text.trim();
    let line = format!("{key}: {text_alone}");
    let is_read_back =
        parse(free_text, text_alone) == Some(text_alone) && unpadded(&line) == line.trim_end();
    let reserved: &[_] = if is_read_back {
        &[]
    } else {
        &[('#', '_'), (',', '_'), (';', '_')]
    };
    let text = out.field(Some(level), what, text, reserved);
    _ = writeln!(out.text, "{key}: {text}");
}

fn is_plain_key(key: &str) -> bool {
    crate::keyed::is_key(key) && !KEYS.contains(&key.trim_end().to_lowercase().as_str())
}

fn face(card: Option<u8>) -> char {
    match card {
        None => '.',
        Some(0) => 'V',
        Some(value) => char::from(b'0' + value),
    }
}

fn write_grid(level: &Level, round: &Round, out: &mut Output) {
    if let Some(title) = &level.title {
        write_key("title", "title", title, level, out);
    }
    if let Some(number) = round.level {
        _ = writeln!(out.text, "level: {number}");
    }
    let mut keys = rustc_hash::FxHashSet::default();
    for extra in &level.extra {
        if is_plain_key(&extra.key) && keys.insert(extra.key.trim_end().to_lowercase()) {
            write_key(&extra.key, "value", &extra.to_text(), level, out);
        } else {
            crate::plain::drop_key(&extra.key, out);
        }
    }
    for (cards, clue) in round.flipped.chunks(5).zip(round.clues) {
        out.text
            .extend(cards.iter().flat_map(|&card| [face(card), ' ']));
        _ = writeln!(out.text, " {clue}");
    }
    _ = writeln!(out.text, "{}", clues(&round.clues[5..]));
    if let Some(solution) = &level.solution {
        _ = writeln!(out.text, "solution: {solution}");
    }
}

/// The board on one line, if that holds all of it.
fn one_line(level: &Level, round: &Round) -> Option<String> {
    let board = match &level.solution {
        Some(solution) => solution
            .parse::<Deal>()
            .ok()
            .filter(|deal| deal.round(round.level) == *round)?
            .to_string(),
        None => clues(&round.clues),
    };
    let is_bare = level.title.is_none() && level.extra.is_empty() && round.flipped == [None; 25];
    is_bare.then(|| {
        format!(
            "{board}{}\n",
            round
                .level
                .map(|level| format!(" {level}"))
                .unwrap_or_default()
        )
    })
}

/// One board a line if every board allows it, else grids.
pub(super) fn write(pack: &Pack, out: &mut Output) {
    let rounds = || {
        pack.levels
            .iter()
            .filter_map(|level| Some((level, level.puzzle.as_ref()?.get::<Round>()?)))
    };
    if let Some(lines) = rounds()
        .map(|(level, round)| one_line(level, round))
        .collect()
    {
        out.text = lines;
        return;
    }
    for (place, (level, round)) in rounds().enumerate() {
        out.text += if place == 0 { "" } else { "\n" };
        write_grid(level, round, out);
    }
}
