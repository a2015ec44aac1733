//! Drawing a position as upright tubes.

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

/// How a position is drawn. This does not affect play, so all values compare as equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShownAs {
    appearance: Option<Arc<Appearance>>,
    /// The lines and the width that the rule notes need at the start. Keeping them stops a drawing
    /// from shrinking when a lock opens.
    room_for_notes: (u8, u8),
}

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
        self.shown_as.appearance = Some(Arc::new(appearance));
        self
    }

    pub(crate) fn keep_room_for_notes(&mut self) {
        let (lines, width) = room_for_notes(self);
        self.shown_as.room_for_notes = (lines as u8, width as u8);
    }
}

/// The tubes of each row.
fn rows(position: &Tubes) -> Vec<std::ops::Range<usize>> {
    let all = position.tubes().len();
    let stated = position
        .shown_as
        .appearance
        .as_ref()
        .map(|shown| &shown.rows[..]);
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

/// A short note for each special rule of a tube.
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

/// How many lines the notes take below the tube numbers, and how wide they are.
fn room_for_notes(position: &Tubes) -> (usize, usize) {
    let (lines, width) = position.shown_as.room_for_notes;
    let with_rules = 0..position.rules().map_or(0, |_| position.tubes().len());
    with_rules.map(|tube| notes(position, tube)).fold(
        (lines.into(), width.into()),
        |(lines, width), notes| {
            let widths = notes.iter().map(|note| note.chars().count());
            (notes.len().max(lines), widths.fold(width, usize::max))
        },
    )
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
    let floor = row * (position.height() + 1 + room_for_notes(position).0) + position.height();
    (floor - position.height_of(tube)..floor)
        .map(|line| (line, tube - tubes.start))
        .collect()
}

fn ball(position: &Tubes, colour: u8) -> Cell {
    let name = position.name(colour);
    let shown = position
        .shown_as
        .appearance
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

/// Draws the tubes side by side, with their numbers and rule notes below. The ball that `next`
/// moves is marked.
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
    let (note_lines, note_width) = room_for_notes(position);
    let width = balls
        .iter()
        .map(|ball| ball.text.chars().count())
        .fold(note_width.max(2), usize::max);
    let number = |at: usize| Cell::label(format!("{:^width$}", format!("{:>2}", at + 1)));
    let mut picture = Picture::default();
    for row in rows(position) {
        picture.rows.extend(
            (0..tallest)
                .rev()
                .map(|level| row.clone().map(|at| cell(at, level)).collect()),
        );
        picture.rows.push(row.clone().map(number).collect());
        for line in 0..note_lines {
            let note = |at| Cell::label(notes(position, at).get(line).map_or("", String::as_str));
            picture.rows.push(row.clone().map(note).collect());
        }
    }
    picture
}
