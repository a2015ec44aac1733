//! The moves that carry out an order of lifts.

use super::layers::{Layers, Run};
use crate::Move;

/// Tubes being sorted by a lifting order.
struct Sorting<'a> {
    numbers: &'a [usize],
    tubes: Vec<Vec<Run>>,
    height: u8,
    water: bool,
    moves: Vec<Move>,
}

impl Sorting<'_> {
    fn room(&self, tube: usize) -> u8 {
        self.height
            - self.tubes[tube]
                .last()
                .map_or(0, |run| run.base + run.length)
    }

    /// The other tubes that have room, and the same top colour as `from`.
    fn takers(&self, from: usize) -> impl Iterator<Item = usize> {
        let colour = move |tube: usize| self.tubes[tube].last().map(|run| run.colour);
        (0..self.tubes.len())
            .filter(move |&to| to != from && colour(to) == colour(from) && self.room(to) > 0)
    }

    /// Pours from `from` onto the best of its [`takers`](Self::takers), preferring an unmixed tube,
    /// or else into `empty`.
    fn pour(&mut self, from: usize, empty: Option<usize>) -> Option<()> {
        let to = self
            .takers(from)
            .min_by_key(|&to| (self.tubes[to].len(), self.room(to)))
            .or(empty)?;
        let run = self.tubes[from].pop()?;
        let balls = run.length.min(self.room(to));
        self.tubes[from].extend((balls < run.length).then_some(Run {
            length: run.length - balls,
            ..run
        }));
        match self.tubes[to].last_mut() {
            Some(top) => top.length += balls,
            None => self.tubes[to].push(Run {
                base: 0,
                length: balls,
                ..run
            }),
        }
        let step = Move {
            from: self.numbers[from],
            to: self.numbers[to],
        };
        self.moves.extend(std::iter::repeat_n(
            step,
            if self.water { 1 } else { balls.into() },
        ));
        Some(())
    }

    /// Empties the smallest one-colour tube that can be poured off.
    fn free_a_tube(&mut self) -> Option<()> {
        let fits = |&tube: &usize| match self.tubes[tube][..] {
            [run] => {
                self.takers(tube)
                    .map(|to| u32::from(self.room(to)))
                    .sum::<u32>()
                    >= run.length.into()
            }
            _ => false,
        };
        let tube = (0..self.tubes.len())
            .filter(fits)
            .max_by_key(|&tube| self.room(tube))?;
        while !self.tubes[tube].is_empty() {
            self.pour(tube, None)?;
        }
        Some(())
    }
}

fn lifted<'a>(layers: &'a Layers, order: &[usize]) -> Option<Sorting<'a>> {
    let mut sorting = Sorting {
        numbers: &layers.numbers,
        tubes: layers.tubes.clone(),
        height: layers.height,
        water: layers.water,
        moves: Vec::new(),
    };
    for &tube in order {
        let runs = sorting.tubes[tube].len();
        while sorting.tubes[tube].len() == runs {
            let empty = sorting.tubes.iter().position(Vec::is_empty);
            sorting
                .pour(tube, empty)
                .or_else(|| sorting.free_a_tube())?;
        }
    }
    Some(sorting)
}

/// The moves that lift these tubes' top runs in turn.
pub(crate) fn moves_to_lift(layers: &Layers, order: &[usize]) -> Option<Vec<Move>> {
    Some(lifted(layers, order)?.moves)
}

/// The moves that carry out a lifting order to the end, and pour like colours together.
pub(super) fn moves_for(layers: &Layers, order: &[usize]) -> Option<Vec<Move>> {
    let mut sorting = lifted(layers, order)?;
    while sorting.free_a_tube().is_some() {}
    Some(sorting.moves)
}
