//! Searching one class at a time. A class is a set of positions that have the same colours in each
//! row.
//!
//! A quiet move stays in its class, and a loud move leaves it for good. So each class is searched
//! once, breadth-first from all its entries. Most classes are tiny, so several share one search,
//! whose table still fits the cache.

use puzzlepipe_api::{Meter, Stop};
use puzzlepipe_search::{Bounds, LeasedVec};

use super::batch::{BATCH, Batch, Node, Visit};
use super::bits::Bits;
use super::engine::State;
use super::seen::Seen;
use super::space::Guide;

const STATES_BETWEEN_CHECKS: usize = 4096;

/// A position just after a loud move.
#[derive(Clone, Copy)]
pub(super) struct Arrival<B, const P: usize> {
    pub state: State<B, P>,
    /// The [`Mark`] of the entry that the moves before this one started from.
    pub from: u32,
    pub cost: u16,
    pub bound: u16,
}

/// The record of an entry that has led to an exit. It is enough to find the path again.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub from: u32,
    pub hash: u32,
}

/// The result of searching some classes. `from` in `exits` is an index into `marks`.
pub(super) struct Harvest<B, const P: usize> {
    pub exits: LeasedVec<Arrival<B, P>>,
    pub marks: LeasedVec<Mark>,
    pub states: u64,
    /// The lowest estimate of a position that was skipped because there were too many.
    pub skipped: u32,
}

impl<B, const P: usize> Harvest<B, P> {
    pub fn new(meter: &Meter) -> Self {
        Self {
            exits: LeasedVec::new(meter),
            marks: LeasedVec::new(meter),
            states: 0,
            skipped: Bounds::INFINITE,
        }
    }
}

/// How far a class is searched.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// Positions whose estimate is this or more are skipped.
    pub estimate: u32,
    /// Positions beyond this many for each entry are skipped too.
    pub positions_per_entry: usize,
}

/// The working memory of one thread.
pub(super) struct Searcher<'a, B: Bits, const P: usize> {
    guide: Guide<'a, B, P>,
    batch: Box<Batch<B, P>>,
    /// The positions that have been reached. A visit's `from` is the index of the entry that it
    /// comes from.
    seen: Seen<B, P>,
    admitted: Vec<Node<B, P>>,
    /// For each entry that has led to an exit, its place in [`Harvest::marks`].
    marks: Vec<Option<u32>>,
}

impl<'a, B: Bits, const P: usize> Searcher<'a, B, P> {
    pub fn new(guide: Guide<'a, B, P>, meter: &Meter) -> Self {
        Self {
            guide,
            batch: Batch::new(),
            seen: Seen::new(meter),
            admitted: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// Searches the classes of `entries`, which are sorted by cost, and collects the ways out of
    /// them.
    pub fn search(
        &mut self,
        entries: &[Arrival<B, P>],
        limits: Limits,
        meter: &Meter,
    ) -> Result<Harvest<B, P>, Stop> {
        self.seen.clear();
        self.batch.forget();
        self.marks.clear();
        self.marks.resize(entries.len(), None);
        let most_positions = limits.positions_per_entry.saturating_mul(entries.len());
        let (mut harvest, mut admitted, mut next, mut next_check) = (Harvest::new(meter), 0, 0, 0);
        loop {
            let queued = self.seen.nodes().get(next).map(|(_, visit)| visit.cost);
            let Some(cost) = queued.or(entries.get(admitted).map(|entry| entry.cost)) else {
                break;
            };
            admitted += self.admit(entries, admitted, cost)?;
            let layer_end = self.seen.nodes().len();
            while next < layer_end {
                if next >= next_check {
                    next_check += STATES_BETWEEN_CHECKS;
                    meter.check_clock()?;
                    if next as u64 > meter.remaining() {
                        return Err(Stop::States);
                    }
                }
                let nodes = &self.seen.nodes()[next..layer_end.min(next + BATCH)];
                next += nodes.len();
                self.batch
                    .expand(nodes.iter().copied(), &mut self.guide, limits.estimate);
                if self.seen.nodes().len() < most_positions {
                    self.seen.add(&self.batch.slid, |_, _| Ok(()))?;
                } else {
                    let estimates = self.batch.slid.iter().map(|(_, visit)| visit.estimate());
                    harvest.skipped = estimates.fold(harvest.skipped, u32::min);
                }
                self.collect_exits(entries, &mut harvest)?;
            }
        }
        Ok(Harvest {
            states: next as u64,
            ..harvest
        })
    }

    /// Queues the entries from `first` on that have this cost, and counts them.
    fn admit(&mut self, entries: &[Arrival<B, P>], first: usize, cost: u16) -> Result<usize, Stop> {
        let due = entries[first..]
            .iter()
            .take_while(|entry| entry.cost == cost)
            .zip(first as u32..);
        self.admitted.clear();
        self.admitted.extend(due.map(|(entry, from)| {
            (
                entry.state,
                Visit {
                    arrivals: B::NONE,
                    from,
                    cost,
                    bound: entry.bound,
                },
            )
        }));
        self.seen.add(&self.admitted, |_, _| Ok(()))?;
        Ok(self.admitted.len())
    }

    fn collect_exits(
        &mut self,
        entries: &[Arrival<B, P>],
        harvest: &mut Harvest<B, P>,
    ) -> Result<(), Stop> {
        for &(
            state,
            Visit {
                from, cost, bound, ..
            },
        ) in &self.batch.lowered
        {
            let mark = &mut self.marks[from as usize];
            if mark.is_none() {
                let entry = &entries[from as usize];
                harvest.marks.push(Mark {
                    from: entry.from,
                    hash: entry.state.hash() as u32,
                })?;
            }
            let from = *mark.get_or_insert(harvest.marks.len() as u32 - 1);
            harvest.exits.push(Arrival {
                state,
                from,
                cost,
                bound,
            })?;
        }
        Ok(())
    }
}
