//! Splitting a move into the steps of its animation: the slide, the falls and the matches.

use puzzlepipe_api::{Beat, Motion};

use crate::parts::drawn_at;
use crate::{Board, Event, Move};

/// Adds a fall of one cell. The rules drop one block after another, but the animation drops them
/// together.
fn add_fall(beat: &mut Beat, (x, y): (usize, usize)) {
    let cell = drawn_at((x, y));
    let below = drawn_at((x, y + 1));
    for motion in beat.iter_mut() {
        if let Motion::Goes(_, reached) = motion
            && *reached == cell
        {
            *reached = below;
            return;
        }
    }
    beat.push(Motion::Goes(cell, below));
}

pub(crate) fn beats(board: &Board, step: Move) -> Vec<Beat> {
    let Ok(column) = board.destination(step) else {
        return Vec::new();
    };
    let row = usize::from(step.y);
    let slide = Motion::Goes(drawn_at((step.x.into(), row)), drawn_at((column, row)));
    let mut events = Vec::new();
    _ = board.clone().slide(step, |event| events.push(event));
    let is_fall = |event: &Event| matches!(event, Event::Fall(..));
    let mut beats = vec![vec![slide]];
    for alike in events.chunk_by(|one, next| is_fall(one) == is_fall(next)) {
        let mut beat = Beat::new();
        for &event in alike {
            match event {
                Event::Fall(x, y) => add_fall(&mut beat, (x, y)),
                Event::Match(x, y) => beat.push(Motion::Vanishes(drawn_at((x, y)))),
            }
        }
        beats.push(beat);
    }
    beats
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Direction, Notation};

    #[test]
    fn a_block_slides_falls_all_the_way_and_then_matches() {
        let board = Notation::Android.read("a../X../X.a").unwrap().0;
        let step = Move {
            x: 0,
            y: 0,
            direction: Direction::Right,
        };
        assert_eq!(
            beats(&board, step),
            [
                vec![Motion::Goes((1, 1), (1, 2))],
                vec![Motion::Goes((1, 2), (3, 2))],
                vec![Motion::Vanishes((3, 2)), Motion::Vanishes((3, 3))],
            ]
        );
    }
}
