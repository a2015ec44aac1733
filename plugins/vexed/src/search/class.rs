//! Searching one class: the positions that have the same colours in each row.
//!
//! Quiet moves stay in a class and loud moves leave it for good, so a class is searched once, breadth-first
//! from all the ways into it, in a table small enough for the processor's cache.

use multiversion::multiversion;
use puzzlepipe_api::{Meter, Stop};
use puzzlepipe_search::{Bounds, LeasedVec, Table};

use super::bits::Bits;
use super::engine::State;
use super::meeting::DEAD;
use super::order::skips_loud;
use super::space::{Guide, Layout};

/// A position just after a loud move.
#[derive(Clone, Copy)]
pub(super) struct Entry<B, const P: usize> {
    pub state: State<B, P>,
    /// The [`Mark`] of the entry that the moves before this one started from.
    pub from: u32,
    pub cost: u16,
    pub bound: u16,
}

/// What is remembered of an entry that led somewhere: enough to find the path again.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub from: u32,
    pub hash: u32,
}

#[derive(Clone, Copy)]
struct Visit<B> {
    /// The quiet moves that reach the position at its lowest cost.
    arrivals: B,
    /// The entry that it comes from, by its place in the class.
    entry: u32,
    cost: u16,
    bound: u16,
}

/// What searching some classes gave. `from` in `exits` counts within `marks`.
pub(super) struct Harvest<B, const P: usize> {
    pub exits: LeasedVec<Entry<B, P>>,
    pub marks: LeasedVec<Mark>,
    pub states: u64,
    /// The lowest estimate of a position that was passed over because its class was too large.
    pub passed_over: u32,
}

impl<B, const P: usize> Harvest<B, P> {
    pub fn new(meter: &Meter) -> Self {
        Self {
            exits: LeasedVec::new(meter),
            marks: LeasedVec::new(meter),
            states: 0,
            passed_over: Bounds::INFINITE,
        }
    }
}

/// How far a class is searched.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// Positions whose estimate is this or more are passed over.
    pub estimate: u32,
    /// So are the positions of a class beyond this many for each of its entries.
    pub positions_per_entry: usize,
}

/// One thread's tools.
pub(super) struct Searcher<'a, B: Bits, const P: usize> {
    guide: Guide<'a, B, P>,
    seen: Table<State<B, P>, Visit<B>>,
    marks: Vec<Option<u32>>,
}

impl<'a, B: Bits, const P: usize> Searcher<'a, B, P> {
    pub fn new(guide: Guide<'a, B, P>, meter: &Meter) -> Self {
        Self { guide, seen: Table::new(meter), marks: Vec::new() }
    }
}

/// Searches the class of `entries`, which are sorted by cost, and collects the ways out of it.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn search<B: Bits, const P: usize>(
    searcher: &mut Searcher<B, P>,
    entries: &[Entry<B, P>],
    limits: Limits,
    harvest: &mut Harvest<B, P>,
    meter: &Meter,
) -> Result<(), Stop> {
    let Searcher { guide, seen, marks } = searcher;
    let Layout { engine, traps, order, .. } = guide.layout;
    seen.clear();
    marks.clear();
    marks.resize(entries.len(), None);
    let most_positions = limits.positions_per_entry.saturating_mul(entries.len());
    let (mut admitted, mut next) = (0, 0);
    loop {
        let queued = seen.entries().get(next).map(|(_, visit)| visit.cost);
        if let Some(entry) =
            entries.get(admitted).filter(|entry| queued.is_none_or(|cost| entry.cost <= cost))
        {
            let visit =
                Visit { arrivals: B::NONE, entry: admitted as u32, cost: entry.cost, bound: entry.bound };
            seen.insert(entry.state.hash(), entry.state, visit)?;
            admitted += 1;
            continue;
        }
        let Some(&(state, visit)) = seen.entries().get(next) else { break };
        next += 1;
        if next % 4096 == 0 {
            meter.check_clock()?;
            if harvest.states + next as u64 > meter.remaining() {
                return Err(Stop::States);
            }
        }
        let (moves, cost) = (engine.moves(&state), visit.cost + 1);
        let full = seen.entries().len() >= most_positions;
        let hopeful =
            guide.hopeful(&state, &moves, visit.bound, limits.estimate.saturating_sub(visit.cost.into()));
        for edge in (moves.quiet & hopeful & !order.quiet_to_skip(visit.arrivals)).cells() {
            let bound = guide.bound_after(&state, visit.bound, edge);
            if full {
                harvest.passed_over = harvest.passed_over.min(u32::from(cost) + bound);
            }
            if full || bound >= DEAD || u32::from(cost) + bound >= limits.estimate {
                continue;
            }
            let (slid, arrivals, bound) =
                (state.slid(B::cell(edge)), order.arrivals_after(visit.arrivals, edge), bound as u16);
            let (id, _) =
                seen.insert(slid.hash(), slid, Visit { arrivals, entry: visit.entry, cost, bound })?;
            let known = &mut seen[id].1;
            known.arrivals = known.arrivals | if known.cost == cost { arrivals } else { B::NONE };
        }
        for edge in (moves.loud & hopeful).cells() {
            let (after, footprint) = engine.play(&state, &moves, edge);
            if skips_loud(visit.arrivals, footprint) {
                continue;
            }
            let bound = guide.bound(&after);
            if bound >= DEAD || u32::from(cost) + bound >= limits.estimate || traps.catch(&state, &after) {
                continue;
            }
            let mark = &mut marks[visit.entry as usize];
            if mark.is_none() {
                let entry = &entries[visit.entry as usize];
                harvest.marks.push(Mark { from: entry.from, hash: entry.state.hash() as u32 })?;
            }
            let from = *mark.get_or_insert(harvest.marks.len() as u32 - 1);
            harvest.exits.push(Entry { state: after, from, cost, bound: bound as u16 })?;
        }
    }
    harvest.states += next as u64;
    Ok(())
}
