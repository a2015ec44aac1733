//! The positions that a search in batches has reached.

use puzzlepipe_api::{Meter, Stop};
use puzzlepipe_search::Table;

use super::batch::{Node, Visit};
use super::bits::Bits;
use super::engine::State;

pub(super) struct Seen<B, const P: usize> {
    table: Table<State<B, P>, Visit<B>>,
    hashes: Vec<u64>,
}

impl<B: Bits, const P: usize> Seen<B, P> {
    pub fn new(meter: &Meter) -> Self {
        Self {
            table: Table::new(meter),
            hashes: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// The positions, in the order in which they were first reached.
    #[inline(always)]
    pub fn nodes(&self) -> &[Node<B, P>] {
        self.table.entries()
    }

    /// Records `nodes`, and calls `improved` with the number of each that is new or now reached
    /// more cheaply.
    #[inline(never)]
    pub fn add(
        &mut self,
        nodes: &[Node<B, P>],
        mut improved: impl FnMut(u32, &Visit<B>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.hashes.clear();
        self.hashes
            .extend(nodes.iter().map(|(state, _)| state.hash()));
        self.hashes.iter().for_each(|&hash| self.table.touch(hash));
        for ((state, visit), &hash) in nodes.iter().zip(&self.hashes) {
            let (id, new) = self.table.insert(hash, *state, *visit)?;
            if !new {
                let known = &mut self.table[id].1;
                if known.cost <= visit.cost {
                    known.arrivals = known.arrivals
                        | if known.cost == visit.cost {
                            visit.arrivals
                        } else {
                            B::NONE
                        };
                    continue;
                }
                *known = *visit;
            }
            improved(id, visit)?;
        }
        Ok(())
    }
}
