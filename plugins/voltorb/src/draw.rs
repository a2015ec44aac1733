//! Drawing the grid with its clues.

use puzzlepipe_api::{Cell, Look, Picture, Rgb};

use crate::advice::percent;
use crate::{Advice, Round};

const FACES: [&str; 4] = ["V", "1", "2", "3"];

/// Draws a round. With advice, each face-down card shows its possible values and its chance to be a
/// Voltorb.
pub(crate) fn draw(round: &Round, advice: Option<&Advice>, marked: Option<usize>) -> Picture {
    let cell = |card: usize| match (round.flipped[card], advice) {
        (Some(value), _) => {
            let colour = Rgb::from(if value == 0 { 0xb01850 } else { 0xd9d9d9 });
            Cell::new(
                *FACES.get(usize::from(value)).unwrap_or(&"!"),
                Look::Piece(colour),
            )
        }
        (None, Some(advice)) => {
            let odds = advice.cards[card];
            let values: String = FACES
                .iter()
                .zip(odds)
                .filter(|(_, chance)| *chance > 0.0)
                .map(|(face, _)| *face)
                .collect();
            Cell::new(
                format!("{values:<4} {:>4}", percent(odds[0], 0)),
                Look::Risk((100.0 * odds[0]).ceil() as u8),
            )
        }
        (None, None) => Cell::new(".", Look::Free),
    };
    let header = [Cell::label("")]
        .into_iter()
        .chain((1..=5).map(Cell::label))
        .collect();
    let row = |row: usize| {
        let cards = (5 * row..5 * row + 5).map(|card| cell(card).marked(marked == Some(card)));
        [Cell::label(row + 1)]
            .into_iter()
            .chain(cards)
            .chain([Cell::label(round.clues[row])])
            .collect()
    };
    let footer = [Cell::label("")]
        .into_iter()
        .chain(round.clues[5..].iter().map(Cell::label))
        .collect();
    Picture {
        rows: [header]
            .into_iter()
            .chain((0..5).map(row))
            .chain([footer])
            .collect(),
    }
}
