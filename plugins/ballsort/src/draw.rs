//! Tubes drawn upright.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use puzzlepipe_api::{Cell, Look, Picture, Rgb};

use crate::palette::colour_of;
use crate::{HIDDEN, Move, Tubes};

const HIDDEN_COLOUR: Rgb = Rgb(0x48, 0x4d, 0x58);

/// How a puzzle looks in the app that it comes from.
#[derive(Clone, Debug, Default)]
pub struct Appearance {
    /// How many tubes each row has.
    pub rows: Vec<usize>,
    /// The colour of each name.
    pub colours: Vec<(String, Rgb)>,
}

/// It has no bearing on play, so it makes no two positions differ.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShownAs(pub Option<Arc<Appearance>>);

impl Eq for ShownAs {}

impl PartialEq for ShownAs {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for ShownAs {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Tubes {
    /// The same position, drawn as its app shows it.
    pub fn shown_as(mut self, appearance: Appearance) -> Self {
        self.shown_as = ShownAs(Some(Arc::new(appearance)));
        self
    }
}

/// The tubes of each row.
fn rows(position: &Tubes) -> Vec<std::ops::Range<usize>> {
    let all = position.tubes().len();
    let stated = position.shown_as.0.as_ref().map(|shown| &shown.rows[..]);
    let lengths = stated
        .filter(|rows| rows.iter().sum::<usize>() == all)
        .unwrap_or(std::slice::from_ref(&all));
    let mut end = 0;
    let range = |length: &usize| {
        end += length;
        end - length..end
    };
    lengths.iter().map(range).collect()
}

/// What a game's own rules say of a tube, in a few words for each.
fn notes(position: &Tubes, tube: usize) -> Vec<String> {
    let rules = position.rules_of(tube);
    let notes = [
        (rules.covered > 0).then(|| format!("hides {}", rules.covered)),
        rules.is_bought.then(|| "bought".to_owned()),
        (rules.opens_after > 0).then(|| format!("lock {}", rules.opens_after)),
        rules.only.map(|name| format!("only {}", shortened(name))),
        (position.pours_only_whole_runs() && position.has_other_moves())
            .then(|| "whole".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}

/// How many lines those take below the numbers.
fn note_lines(position: &Tubes) -> usize {
    let tubes = 0..position.rules().map_or(0, |_| position.tubes().len());
    tubes
        .map(|tube| notes(position, tube).len())
        .max()
        .unwrap_or(0)
}

fn shortened(name: &str) -> String {
    name.chars().take(24).collect()
}

/// The cells of a tube in the drawing of a playable position.
pub(crate) fn cells_of(position: &Tubes, tube: usize) -> Vec<(usize, usize)> {
    let mut rows = rows(position).into_iter().enumerate();
    let (row, tubes) = rows
        .find(|(_, tubes)| tubes.contains(&tube))
        .unwrap_or_default();
    let floor = row * (position.height() + 1 + note_lines(position)) + position.height();
    (floor - position.height_of(tube)..floor)
        .map(|line| (line, tube - tubes.start))
        .collect()
}

fn ball(position: &Tubes, colour: u8) -> Cell {
    let name = position.name(colour);
    let shown = position
        .shown_as
        .0
        .iter()
        .flat_map(|shown| &shown.colours)
        .find(|(own, _)| own == name);
    let paint = match shown {
        Some((_, paint)) => *paint,
        None if name == HIDDEN => HIDDEN_COLOUR,
        None => colour_of(name, colour),
    };
    Cell::new(shortened(name), Look::Piece(paint))
}

/// The tubes side by side above their numbers and their rules, with the ball that `next` moves marked.
pub(crate) fn draw(position: &Tubes, next: Option<Move>) -> Picture {
    let balls: Vec<Cell> = (0..position.colours() as u8)
        .map(|colour| ball(position, colour))
        .collect();
    let tubes: Vec<&[u8]> = position.tubes().collect();
    let tallest = tubes
        .iter()
        .map(|tube| tube.len())
        .fold(position.height(), usize::max);
    let cell = |at: usize, level: usize| {
        let is_named = |number: Option<usize>| number == Some(at + 1);
        match tubes[at].get(level) {
            Some(&colour) => {
                let is_top = level + 1 == tubes[at].len();
                balls[usize::from(colour)]
                    .clone()
                    .marked(is_top && is_named(next.map(|step| step.from)))
            }
            None if position.is_uneven() && level >= position.height_of(at) => Cell::label(""),
            None => Cell::new(".", Look::Free)
                .targeted(level == tubes[at].len() && is_named(next.map(|step| step.to))),
        }
    };
    // Wide numbers keep each tube in its place from one step to the next.
    let width = balls
        .iter()
        .map(|ball| ball.text.chars().count())
        .chain(
            (0..tubes.len())
                .flat_map(|at| notes(position, at))
                .map(|note| note.chars().count()),
        )
        .fold(2, usize::max);
    let number = |at: usize| Cell::label(format!("{:^width$}", format!("{:>2}", at + 1)));
    let mut picture = Picture::default();
    for row in rows(position) {
        picture.rows.extend(
            (0..tallest)
                .rev()
                .map(|level| row.clone().map(|at| cell(at, level)).collect()),
        );
        picture.rows.push(row.clone().map(number).collect());
        for line in 0..note_lines(position) {
            let note = |at| Cell::label(notes(position, at).get(line).map_or("", String::as_str));
            picture.rows.push(row.clone().map(note).collect());
        }
    }
    picture
}
