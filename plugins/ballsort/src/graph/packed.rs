//! A faster graph for puzzles with one tube height and the usual moves, where each tube fits in a
//! machine word.
//!
//! A word has the lowest ball in its highest bits, and 0 for a free place. So words sort as the tubes of
//! [`Flat`](crate::flat::Flat) do, and both graphs are the same.

use std::hash::{Hash, Hasher};

use puzzlepipe_api::{Graph, Standing};

use crate::{Rule, Tubes};

trait Word: Copy + Default + Ord + Into<u64> + 'static {
    fn of(bits: u64) -> Self;
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl Word for $word {
            fn of(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}

words!(u16, u32, u64);

#[derive(Clone, Copy, PartialEq, Eq)]
struct Position<W, const N: usize>([W; N]);

impl<W: Word, const N: usize> Hash for Position<W, N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let joined = |tubes: &[W]| {
            tubes.iter().fold(0_u64, |all, &tube| {
                all.unbounded_shl(8 * size_of::<W>() as u32) | tube.into()
            })
        };
        let words = self.0.chunks_exact(8 / size_of::<W>()).map(joined);
        hasher.write_u64(words.fold(0, puzzlepipe_search::mix));
    }
}

#[derive(Clone, Copy)]
struct Packing {
    tubes: usize,
    height: u32,
    /// The base-2 logarithm of the bits that one ball takes.
    scale: u32,
    is_water: bool,
}

impl Packing {
    fn ball_bits(self) -> u32 {
        1 << self.scale
    }

    fn room(self, tube: u64) -> u32 {
        (tube.trailing_zeros() >> self.scale).min(self.height)
    }

    /// The mask of the lowest `places` places of a word, which are the highest of its tube.
    fn mask(self, places: u32) -> u64 {
        !u64::MAX.unbounded_shl(places << self.scale)
    }

    /// A word that is non-zero in the place of the lowest ball, and of each ball that differs from
    /// the one below it.
    fn changes(self, tube: u64) -> u64 {
        (tube ^ tube >> self.ball_bits()) & !self.mask(self.room(tube))
    }

    fn runs(self, tube: u64) -> u32 {
        let changes = self.changes(tube);
        (0..self.height)
            .map(|place| u32::from(changes >> (place << self.scale) & self.mask(1) != 0))
            .sum()
    }

    fn standing<W: Word>(self, tubes: &[W]) -> Standing {
        let runs = tubes.iter().map(|&tube| self.runs(tube.into())).sum();
        let full = tubes
            .iter()
            .filter(|&&tube| self.room(tube.into()) == 0)
            .count();
        // Each tube that is not empty has a run.
        if runs as usize == full {
            Standing::Won
        } else {
            Standing::Open(runs)
        }
    }

    /// Appends the position after each legal move, in order, with its tubes sorted.
    fn moves<W: Word, const N: usize>(
        self,
        &Position(tubes): &Position<W, N>,
        out: &mut Vec<Position<W, N>>,
    ) {
        let rooms = tubes.map(|tube| self.room(tube.into()));
        let top =
            |at: usize| tubes[at].into().unbounded_shr(rooms[at] << self.scale) & self.mask(1);
        // The tubes with room, by their top colours. An empty tube has the colour 0.
        let mut taking = [0_u32; 128];
        (0..self.tubes)
            .for_each(|at| taking[top(at) as usize % 128] |= u32::from(rooms[at] > 0) << at);
        for from in (0..self.tubes).filter(|&from| top(from) != 0) {
            let source = tubes[from].into();
            let run = if self.is_water {
                self.room(self.changes(source)) + 1 - rooms[from]
            } else {
                1
            };
            let mut targets = (taking[0] | taking[top(from) as usize % 128]) & !(1 << from);
            while targets != 0 {
                let to = targets.trailing_zeros() as usize;
                targets &= targets - 1;
                let moved = run.min(rooms[to]);
                let balls = source >> (rooms[from] << self.scale) & self.mask(moved);
                let mut after = tubes;
                after[from] = W::of(source & !self.mask(rooms[from] + moved));
                after[to] = W::of(tubes[to].into() | balls << ((rooms[to] - moved) << self.scale));
                sort(&mut after[..self.tubes]);
                out.push(Position(after));
            }
        }
    }

    fn graph<W: Word, const N: usize>(self, position: &Tubes) -> Graph {
        let mut given = Position([W::default(); N]);
        for (word, balls) in given.0.iter_mut().zip(position.tubes()) {
            let packed = balls.iter().fold(0_u64, |all, &colour| {
                all << self.ball_bits() | (u64::from(colour) + 1)
            });
            *word = W::of(packed.unbounded_shl((self.height - balls.len() as u32) << self.scale));
        }
        let mut start = given;
        sort(&mut start.0[..self.tubes]);
        // The first moves are listed in the order of the user's tubes.
        let next = move |position: &Position<W, N>, out: &mut Vec<_>| {
            self.moves(if *position == start { &given } else { position }, out)
        };
        Graph::new(start, 0, next, move |position| {
            self.standing(&position.0[..self.tubes])
        })
    }
}

/// An insertion sort, since all but two tubes are still in order after a move.
fn sort<W: Word>(tubes: &mut [W]) {
    for next in 1..tubes.len() {
        let (tube, mut at) = (tubes[next], next);
        while at > 0 && tubes[at - 1] > tube {
            tubes[at] = tubes[at - 1];
            at -= 1;
        }
        tubes[at] = tube;
    }
}

/// Returns `None` if `position` has uneven tubes or special rules, or is too large to pack.
pub(super) fn graph(position: &Tubes) -> Option<Graph> {
    let is_plain = !position.is_uneven() && position.rules().is_none() && position.height() > 0;
    let packing = Packing {
        tubes: position.tubes().len(),
        height: position.height() as u32,
        scale: if position.colours() < 16 { 2 } else { 3 },
        is_water: position.rule() == Some(Rule::Water),
    };
    match (packing.height << packing.scale, packing.tubes) {
        _ if !is_plain => None,
        (..=16, ..=16) => Some(packing.graph::<u16, 16>(position)),
        (..=32, ..=24) => Some(packing.graph::<u32, 24>(position)),
        (..=64, ..=32) => Some(packing.graph::<u64, 32>(position)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use puzzlepipe_search::Rng;

    use super::*;
    use crate::tubes::shuffled_tubes;

    #[test]
    fn it_is_the_graph_of_plain_bytes() {
        for (seed, (colours, height)) in
            (0..).zip([(2, 1), (3, 4), (14, 4), (5, 8), (17, 4), (18, 8), (3, 16)])
        {
            for rule in [Rule::Ball, Rule::Water] {
                let tubes = shuffled_tubes(colours, 0, height, 2, &mut Rng::new(seed, 0));
                let position = Tubes::new(&tubes, None, Some(rule)).unwrap();
                let (mut packed, mut plain) =
                    (graph(&position).unwrap(), super::super::of_bytes(&position));
                for at in 0..3000 {
                    if at == plain.positions() {
                        break;
                    }
                    assert_eq!(
                        packed.expand(at),
                        plain.expand(at),
                        "{colours} × {height}, {rule:?}"
                    );
                    assert_eq!(packed.standing(at), plain.standing(at));
                }
            }
        }
    }
}
