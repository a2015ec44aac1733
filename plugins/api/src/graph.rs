//! The graph of the positions that legal moves reach, numbered in the order of discovery.

use std::hash::Hash;
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::{Meter, Stop};

/// What a player sees of a position at a glance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// The position is won.
    Won,
    /// The position is open, and this much is left to do, by any measure that a player would try to
    /// lower.
    Open(u32),
    /// The position obviously has no solution. This must be true, but not every dead position has
    /// to be detected.
    Lost,
}

/// Numbers positions of some type.
trait Numbering {
    /// Appends the numbers of the successors of `position`, and the standings of those that are
    /// new.
    fn expand(&mut self, position: u32, successors: &mut Vec<u32>, standings: &mut Vec<Standing>);
}

struct Positions<P, Next, Judge> {
    all: IndexSet<P, FxBuildHasher>,
    scratch: Vec<P>,
    next: Next,
    judge: Judge,
}

impl<P: Eq + Hash, Next: Fn(&P, &mut Vec<P>), Judge: Fn(&P) -> Standing> Numbering
    for Positions<P, Next, Judge>
{
    fn expand(&mut self, position: u32, successors: &mut Vec<u32>, standings: &mut Vec<Standing>) {
        (self.next)(&self.all[position as usize], &mut self.scratch);
        for successor in self.scratch.drain(..) {
            let (number, is_new) = self.all.insert_full(successor);
            if is_new {
                standings.push((self.judge)(&self.all[number]));
            }
            successors.push(number as u32);
        }
    }
}

/// The positions of a level and the moves between them. The graph is expanded on demand. The start
/// is position 0.
pub struct Graph {
    numbering: Box<dyn Numbering>,
    bytes_each: usize,
    standings: Vec<Standing>,
    /// The range in `successors` of each position's successors, once it has been expanded.
    ranges: Vec<Option<Range<u32>>>,
    successors: Vec<u32>,
}

impl Graph {
    /// Creates a graph of positions of any type. `next` appends the position after each legal move,
    /// in the order of [`Game::legal_moves`](crate::Game::legal_moves). `heap_bytes` estimates the
    /// heap memory of one position.
    pub fn new<P: Eq + Hash + 'static>(
        start: P,
        heap_bytes: usize,
        next: impl Fn(&P, &mut Vec<P>) + 'static,
        judge: impl Fn(&P) -> Standing + 'static,
    ) -> Self {
        Self {
            standings: vec![judge(&start)],
            numbering: Box::new(Positions {
                all: IndexSet::from_iter([start]),
                scratch: Vec::new(),
                next,
                judge,
            }),
            // Lists that grow by doubling have up to twice the room that they need.
            bytes_each: heap_bytes + 2 * (size_of::<P>() + 40),
            ranges: vec![None],
            successors: Vec::new(),
        }
    }

    /// How many positions have been discovered.
    pub fn positions(&self) -> u32 {
        self.standings.len() as u32
    }

    /// An estimate of the graph's memory, in bytes.
    pub fn bytes(&self) -> usize {
        self.standings.len() * self.bytes_each + self.successors.capacity() * size_of::<u32>()
    }

    /// The standing of a discovered position.
    #[inline]
    pub fn standing(&self, position: u32) -> Standing {
        self.standings[position as usize]
    }

    /// The positions after each legal move, if [`Graph::expand`] has listed them.
    #[inline]
    pub fn successors(&self, position: u32) -> Option<&[u32]> {
        let range = self.ranges[position as usize].as_ref()?;
        Some(&self.successors[range.start as usize..range.end as usize])
    }

    /// The positions after each legal move. A won position has none, since play ends there.
    #[inline]
    pub fn expand(&mut self, position: u32) -> &[u32] {
        if self.ranges[position as usize].is_none() {
            let first = self.successors.len() as u32;
            if self.standing(position) != Standing::Won {
                self.numbering
                    .expand(position, &mut self.successors, &mut self.standings);
            }
            self.ranges[position as usize] = Some(first..self.successors.len() as u32);
            self.ranges.resize(self.standings.len(), None);
        }
        self.successors(position).unwrap_or_default()
    }

    /// Like [`Graph::expand`], but returns the cost in states: one for each new position, or more
    /// for a long list of moves to known positions.
    pub fn expand_counted(&mut self, position: u32) -> u64 {
        const MOVES_FOR_A_STATE: usize = 32;
        let (positions, moves) = (self.standings.len(), self.successors.len());
        self.expand(position);
        let listed = self.successors.len() - moves;
        (self.standings.len() - positions).max(listed / MOVES_FOR_A_STATE) as u64
    }

    /// How many sequences of `length` moves win, where no shorter one does. The graph must be new.
    pub(crate) fn count_shortest(mut self, length: u32, meter: &mut Meter) -> Result<u64, Stop> {
        // Positions are numbered in the order of discovery, so each depth is a range of numbers.
        let mut ways = vec![1_u64];
        let mut depth = 0..1;
        for _ in 0..length {
            for from in depth.clone() {
                if self.standing(from) == Standing::Lost {
                    continue;
                }
                meter.spend(self.expand_counted(from))?;
                ways.resize(self.positions() as usize, 0);
                for &to in self.expand(from).iter().filter(|&&to| to >= depth.end) {
                    ways[to as usize] = ways[to as usize].saturating_add(ways[from as usize]);
                }
            }
            depth = depth.end..self.positions();
        }
        let won = depth.filter(|&position| self.standing(position) == Standing::Won);
        Ok(won.fold(0, |all, position| {
            ways[position as usize].saturating_add(all)
        }))
    }
}

/// A part of a level that a designer could take away.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part<P> {
    /// The part in words, such as "the wall at row 2, column 3".
    pub name: String,
    /// The level without this part.
    pub without: P,
    /// The part's cells in [`Game::draw`](crate::Game::draw), as row and column from 0.
    pub cells: Vec<(usize, usize)>,
    /// Whether another part could take this one's place, as one empty tube can replace another.
    /// Such a part is spare if removing it does not lengthen the shortest solution. Any other part
    /// is spare if every shortest solution still wins without it.
    pub is_interchangeable: bool,
}

impl<P> Part<P> {
    /// A part that is not interchangeable.
    pub fn new(name: String, without: P, cells: Vec<(usize, usize)>) -> Self {
        Self {
            name,
            without,
            cells,
            is_interchangeable: false,
        }
    }

    pub(crate) fn map<Q>(self, change: impl FnOnce(P) -> Q) -> Part<Q> {
        Part {
            name: self.name,
            without: change(self.without),
            cells: self.cells,
            is_interchangeable: self.is_interchangeable,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_that_is_met_twice_has_one_number() {
        let judge = |&number: &u8| {
            if number == 2 {
                Standing::Won
            } else {
                Standing::Open(1)
            }
        };
        let mut graph = Graph::new(
            0,
            0,
            |number, next| next.extend([number + 1, number + 2]),
            judge,
        );
        assert_eq!(graph.successors(0), None);
        assert_eq!(graph.expand(0), [1, 2]);
        assert_eq!(graph.expand(1), [2, 3]);
        assert!(graph.expand(2).is_empty());
        assert_eq!(graph.positions(), 4);
    }
}
