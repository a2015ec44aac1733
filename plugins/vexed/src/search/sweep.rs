//! Sweeps: searching from the highest positions to the lowest, without a table of all visited
//! positions.
//!
//! A position's altitude is the sum of its blocks' heights. Quiet moves keep it and loud moves
//! lower it. So once every higher position is done, all ways into an altitude are known; its
//! classes can be searched side by side and then forgotten. Work is cut into pieces by the data
//! alone, so any number of threads gives one result.

use std::sync::{Mutex, PoisonError};

use multiversion::multiversion;
use puzzlepipe_api::{Meter, Stop};
use puzzlepipe_search::{AStar, Bounds, LeasedVec, Origin, Space, Successor, mix};
use rayon::prelude::*;

use super::bits::Bits;
use super::class::{Arrival, Harvest, Limits, Mark, Searcher};
use super::engine::{Engine, State};
use super::grouping::group;
use super::space::{Guide, Layout};

const ENTRIES_IN_PIECE: usize = 1024;
const PIECES_AT_ONCE: usize = 32;
/// On an open board a single class can be too large to search, so each piece gets a share of the
/// width.
const POSITIONS_PER_ENTRY: usize = 256;
/// If entries were dropped, the rest are followed only this far past the estimate of the best
/// dropped entry.
const SLACK: u32 = 2;
const NO_MARK: u32 = u32::MAX;

/// What a sweep found.
pub(super) struct Swept<S> {
    /// The shortest path that the sweep found.
    pub path: Option<Vec<S>>,
    /// Any solution that is shorter than `path` has at least this many moves.
    pub lower_bound: u32,
}

/// Runs sweeps over one board.
pub(super) struct Sweeper<'a, B: Bits, const P: usize> {
    layout: &'a Layout<B, P>,
    /// Mask `n` has the cells whose height has bit `n` set.
    heights: [B; 5],
    idle: Mutex<Vec<Searcher<'a, B, P>>>,
}

impl<'a, B: Bits, const P: usize> Sweeper<'a, B, P> {
    pub fn new(layout: &'a Layout<B, P>) -> Self {
        let Engine {
            open,
            width,
            height,
            ..
        } = layout.engine;
        let mask = |bit: usize| {
            let cells = open
                .cells()
                .filter(|cell| (height - cell / width) >> bit & 1 == 1);
            cells.fold(B::NONE, |mask, cell| mask | B::cell(cell))
        };
        Self {
            layout,
            heights: std::array::from_fn(mask),
            idle: Mutex::default(),
        }
    }

    #[inline(always)]
    fn altitude(&self, state: &State<B, P>) -> usize {
        (0..5)
            .map(|bit| ((state.blocks() & self.heights[bit]).count() as usize) << bit)
            .sum()
    }

    /// A hash that is equal for the positions of a class. Two classes with the same hash are
    /// searched together, which does no harm.
    #[inline(always)]
    fn class_hash(&self, state: &State<B, P>) -> u64 {
        let [low, middle, high, ..] = self.heights;
        let counts = |set: B| {
            let rows = [set, set & low, set & middle, set & high];
            rows.iter()
                .fold(0, |word, part| word << 8 | u64::from(part.count()))
        };
        (1..P).fold(counts(state.0[0]), |hash, plane| {
            mix(
                hash,
                counts(state.0[plane]) << 32
                    | counts(state.0[plane] & state.0[plane % (P - 1) + 1]),
            )
        })
    }

    /// Looks for the shortest solution below `upper`. Only the `width` most promising entries of
    /// each altitude are followed, and the lower bound accounts for the rest.
    pub fn run(
        &self,
        root: Successor<State<B, P>>,
        mut upper: u32,
        width: usize,
        meter: &mut Meter,
    ) -> Result<Swept<State<B, P>>, Stop> {
        // The start is put one above its altitude, since a loud move from an unsettled start can
        // keep the altitude.
        let mut waiting: Vec<_> = (0..self.altitude(&root.state) + 2)
            .map(|_| LeasedVec::new(meter))
            .collect();
        if let Some(top) = waiting.last_mut() {
            top.push(Arrival {
                state: root.state,
                from: NO_MARK,
                cost: 0,
                bound: root.bound,
            })?;
        }
        let mut marks = LeasedVec::<Mark>::new(meter);
        let (mut lower_bound, mut goal) = (Bounds::INFINITE, None);
        while let Some(cleared) = waiting.first_mut() {
            if let Some(best) = cleared
                .iter()
                .min_by_key(|exit| exit.cost)
                .filter(|exit| u32::from(exit.cost) < upper)
            {
                (goal, upper) = (Some(best.from), best.cost.into());
            }
            cleared.truncate(0);
            let mut entries = waiting.swap_remove(waiting.len() - 1);
            let cut = trim(&mut entries, width).unwrap_or(Bounds::INFINITE);
            lower_bound = lower_bound.min(cut);
            let positions_per_entry =
                POSITIONS_PER_ENTRY.saturating_mul(width) / entries.len().max(1);
            let limits = Limits {
                estimate: upper.min(cut + SLACK),
                positions_per_entry,
            };
            let file = |harvest: Harvest<B, P>| {
                lower_bound = lower_bound.min(harvest.skipped);
                hand_down(self, &harvest, &mut marks, &mut waiting)
            };
            self.search_altitude(&entries, limits, file, meter)?;
        }
        let Some(last) = goal else {
            return Ok(Swept {
                path: None,
                lower_bound,
            });
        };
        let mark = |id: u32| marks.get(id as usize);
        let mut hashes: Vec<u32> = std::iter::successors(mark(last), |at| mark(at.from))
            .map(|at| at.hash)
            .collect();
        hashes.reverse();
        let root = Successor {
            state: (root.state, 1),
            cost: 0,
            bound: root.bound,
        };
        let mut retrace = Retrace {
            guide: self.layout.guide(meter),
            hashes,
        };
        let path = AStar::new(root, meter)?.run(&mut retrace, upper + 1, u64::MAX, meter)?;
        let path = path.map(|path| path.into_iter().map(|(state, _)| state).collect());
        Ok(Swept {
            path,
            lower_bound: lower_bound.min(upper),
        })
    }

    /// Searches every class of `entries`, and passes the results to `file` in an order that does
    /// not depend on the threads.
    fn search_altitude(
        &self,
        entries: &[Arrival<B, P>],
        limits: Limits,
        mut file: impl FnMut(Harvest<B, P>) -> Result<(), Stop> + Send,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let (order, ends) = self.deal(entries, meter)?;
        let starts = std::iter::once(&0).chain(&ends);
        let pieces: Vec<_> = starts
            .zip(&ends)
            .map(|(&start, &end)| &order[start..end])
            .collect();
        let mut harvests = Vec::new();
        for round in pieces.chunks(PIECES_AT_ONCE) {
            let search = || {
                round
                    .par_iter()
                    .map(|piece| self.search(piece, entries, limits, meter))
                    .collect()
            };
            // One thread records the results of the last round while the others search the next.
            let (filed, searched): (_, Vec<_>) =
                rayon::join(|| harvests.drain(..).try_for_each(&mut file), search);
            filed?;
            for harvest in searched {
                let harvest = harvest?;
                meter.spend(harvest.states)?;
                harvests.push(harvest);
            }
        }
        harvests.into_iter().try_for_each(file)
    }

    /// Splits the entries into pieces of whole classes. Returns their indexes, piece after piece,
    /// and the end of each piece.
    fn deal(
        &self,
        entries: &[Arrival<B, P>],
        meter: &Meter,
    ) -> Result<(LeasedVec<u32>, Vec<usize>), Stop> {
        let pieces = entries.len().div_ceil(ENTRIES_IN_PIECE);
        let (mut piece_of, mut order) = (LeasedVec::new(meter), LeasedVec::new(meter));
        piece_of.resize(entries.len(), 0)?;
        order.resize(entries.len(), 0)?;
        let chunks = piece_of
            .par_chunks_mut(1 << 14)
            .zip(entries.par_chunks(1 << 14));
        chunks.try_for_each(|(piece_of, entries)| {
            choose_pieces(self, entries, pieces as u64, piece_of);
            meter.check_clock()
        })?;
        let ends = group(
            piece_of.iter().map(|&piece| piece as usize),
            pieces,
            |from, to| order[to] = from as u32,
        );
        Ok((order, ends))
    }

    fn search(
        &self,
        piece: &[u32],
        entries: &[Arrival<B, P>],
        limits: Limits,
        meter: &Meter,
    ) -> Result<Harvest<B, P>, Stop> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut searcher = idle()
            .pop()
            .unwrap_or_else(|| Searcher::new(self.layout.guide(meter), meter));
        // This loop does nothing else, so that its cache misses overlap.
        let gathered: Vec<_> = piece.iter().map(|&place| entries[place as usize]).collect();
        let mut sorted = gathered.clone();
        let costs = gathered.iter().map(|entry| usize::from(entry.cost));
        group(costs.clone(), costs.max().unwrap_or(0) + 1, |from, to| {
            sorted[to] = gathered[from]
        });
        let harvest = searcher.search(&sorted, limits, meter)?;
        idle().push(searcher);
        Ok(harvest)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn choose_pieces<B: Bits, const P: usize>(
    sweeper: &Sweeper<B, P>,
    entries: &[Arrival<B, P>],
    pieces: u64,
    piece_of: &mut [u32],
) {
    for (piece, entry) in piece_of.iter_mut().zip(entries) {
        *piece = (((sweeper.class_hash(&entry.state) >> 32) * pieces) >> 32) as u32;
    }
}

/// Queues each exit at its altitude. An exit that clears the board has altitude 0.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn hand_down<B: Bits, const P: usize>(
    sweeper: &Sweeper<B, P>,
    harvest: &Harvest<B, P>,
    marks: &mut LeasedVec<Mark>,
    waiting: &mut [LeasedVec<Arrival<B, P>>],
) -> Result<(), Stop> {
    let first_mark = marks.len() as u32;
    harvest
        .marks
        .iter()
        .try_for_each(|&mark| marks.push(mark))?;
    for exit in harvest.exits.iter() {
        waiting[sweeper.altitude(&exit.state)].push(Arrival {
            from: first_mark + exit.from,
            ..*exit
        })?;
    }
    Ok(())
}

/// Keeps the `width` entries with the lowest estimates, and returns the lowest estimate of the
/// rest.
fn trim<B: Bits, const P: usize>(
    entries: &mut LeasedVec<Arrival<B, P>>,
    width: usize,
) -> Option<u32> {
    let estimate = |entry: &Arrival<B, P>| u32::from(entry.cost) + u32::from(entry.bound);
    // Blocks obstruct each other, which the bound ignores.
    let work_left =
        |entry: &Arrival<B, P>| u32::from(entry.bound) + 2 * entry.state.blocks().count();
    let cut = (entries.len() > width).then(|| {
        estimate(
            entries
                .select_nth_unstable_by_key(width, |entry| (estimate(entry), work_left(entry)))
                .1,
        )
    });
    entries.truncate(width);
    cut
}

/// The space in which a sweep's path is found again from its marks. A state includes the number of
/// marks that it has passed.
struct Retrace<'a, B: Bits, const P: usize> {
    guide: Guide<'a, B, P>,
    hashes: Vec<u32>,
}

impl<B: Bits, const P: usize> Space for Retrace<'_, B, P> {
    type State = (State<B, P>, usize);

    fn hash((state, _): &Self::State) -> u64 {
        state.hash()
    }

    fn is_goal(&self, (state, _): &Self::State) -> bool {
        self.guide.is_goal(state)
    }

    fn expand(
        &mut self,
        &(state, passed): &Self::State,
        origin: Origin<Self::State>,
        out: &mut Vec<Successor<Self::State>>,
    ) {
        let mut successors = Vec::new();
        self.guide.expand(
            &state,
            Origin {
                parent: None,
                bound: origin.bound,
                room: origin.room,
            },
            &mut successors,
        );
        let quiet = self.guide.layout.engine.moves(&state).quiet;
        for Successor {
            state: next,
            cost,
            bound,
        } in successors
        {
            if self.hashes.get(passed) == Some(&(next.hash() as u32)) || self.guide.is_goal(&next) {
                out.push(Successor {
                    state: (next, passed + 1),
                    cost,
                    bound,
                });
            } else if quiet.cells().any(|edge| state.slid(B::cell(edge)) == next) {
                out.push(Successor {
                    state: (next, passed),
                    cost,
                    bound,
                });
            }
        }
    }
}
