//! The solver: A* for the many easy boards, then sweeps of growing width for the few hard ones.
//!
//! `engine` has the fast rules. `meeting` (the lower bound), `traps` (dead ends) and `order`
//! (commuting moves) determine what need not be searched. `space` combines them for one position at
//! a time, and `batch` for many. `best_first` and `sweep` are the two searches, and both work in
//! batches.
//!
//! A move is "quiet" if nothing falls or vanishes after it, and "loud" otherwise. An "edge" names a
//! move by the left one of its two cells.

mod batch;
mod best_first;
mod bits;
mod class;
mod engine;
mod graph;
mod grouping;
mod lanes;
mod meeting;
mod memo;
mod openings;
mod order;
mod recent;
mod seen;
mod space;
mod sweep;
#[cfg(test)]
mod tests;
mod traps;

use crate::options::STRATEGY;
use puzzlepipe_api::{Graph, Meter, OptionValues, Outcome, Request, Stop};
use puzzlepipe_search::{AStar, Bounds, Successor, beam};

use self::best_first::BestFirst;
use self::bits::{Bits, U256};
use self::engine::{Engine, State};
use self::space::{Guide, Layout, Unguided};
use self::sweep::Sweeper;
use crate::{Board, write_moves};

/// A* settles most boards within one turn of this many states.
const A_STAR_TURN: u64 = 60_000;
/// Beyond this many positions, the table of A* is far larger than the cache, and sweeps are faster.
const A_STAR_LIMIT: u64 = 2_000_000;
const FIRST_WIDTH: usize = 256;

/// Evaluates `$work` with `$engine` as the rules of `$board`, in the smallest words that hold it.
macro_rules! with_engine {
    ($board:expr, |$engine:ident| $work:expr) => {{
        let (cropped, origin) = $board.cropped();
        let board = cropped.recoloured();
        let few_colours = board.blocks().all(|cell| cell.2.colour() < Some(8));
        match board.width() * board.height() {
            ..=64 if few_colours => {
                let $engine = Engine::<u64, 4>::new(&board, origin);
                $work
            }
            ..=128 => {
                let $engine = Engine::<u128, 6>::new(&board, origin);
                $work
            }
            _ => {
                let $engine = Engine::<U256, 6>::new(&board, origin);
                $work
            }
        }
    }};
}

pub(crate) fn solve(board: &Board, request: &Request, meter: &mut Meter) -> Outcome {
    with_engine!(board, |engine| Solver::solve(engine, request, meter))
}

pub(crate) fn graph(board: &Board) -> Graph {
    with_engine!(board, |engine| graph::of_engine(engine))
}

pub(crate) fn solve_successors(
    board: &Board,
    min_length: u32,
    meter: &mut Meter,
) -> Option<Vec<Outcome>> {
    with_engine!(board, |engine| openings::solve(engine, min_length, meter))
}

pub(crate) fn count_shortest(board: &Board, length: u32, meter: &mut Meter) -> Result<u64, Stop> {
    with_engine!(board, |engine| {
        let layout = Layout::new(engine);
        let mut guide = layout.guide(meter);
        guide.root().map_or(Ok(0), |root| {
            puzzlepipe_search::count_shortest(&mut guide, root, length, meter)
        })
    })
}

struct Solver<'a, B: Bits, const P: usize> {
    layout: &'a Layout<B, P>,
    root: Successor<State<B, P>>,
    bounds: Bounds,
    par: Option<u32>,
    /// In an audit, the length that a solution has to beat.
    to_beat: Option<u32>,
}

impl<B: Bits, const P: usize> Solver<'_, B, P> {
    fn solve(engine: Engine<B, P>, request: &Request, meter: &mut Meter) -> Outcome {
        let layout = Layout::new(engine);
        let mut guide = layout.guide(meter);
        let Some(root) = guide.root() else {
            return Outcome::unsolvable(
                "there is no solution: the blocks of one colour can't all meet",
            );
        };
        let mut solver = Solver {
            layout: &layout,
            root,
            bounds: Bounds::new(request),
            par: request.par,
            to_beat: request
                .to_beat
                .or(request.takes_any.then_some(Bounds::INFINITE)),
        };
        let ended = match request.choice(&STRATEGY) {
            Some("bfs") => solver.breadth_first(meter),
            _ => solver.narrow_the_bounds(guide, meter),
        };
        solver
            .bounds
            .into_outcome(ended)
            .after_searching(meter.spent())
    }

    fn offer(&mut self, path: Option<Vec<State<B, P>>>, meter: &Meter) {
        if let Some(path) = path {
            let moves = self.layout.engine.moves_along(&path);
            self.bounds
                .offer(write_moves(&moves), moves.len() as u32, meter);
        }
    }

    /// Records the result of one turn of A*.
    fn record(
        &mut self,
        ended: Result<Option<Vec<State<B, P>>>, Stop>,
        lower_bound: u32,
        meter: &Meter,
    ) -> Result<(), Stop> {
        let ended = ended.map(|path| self.offer(path, meter));
        self.bounds.raise(lower_bound, meter);
        ended
    }

    fn breadth_first(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let mut search = AStar::new(
            Successor {
                bound: 0,
                ..self.root
            },
            meter,
        )?;
        let ended = search.run(
            &mut Unguided(self.layout.guide(meter)),
            self.bounds.upper(),
            u64::MAX,
            meter,
        );
        self.record(ended, search.lower_bound(), meter)
    }

    /// Looks for a first solution, if there is none yet. On a large open board nothing else finds
    /// one soon.
    fn find_any(
        &mut self,
        guide: &mut Guide<B, P>,
        width: usize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        if self.bounds.upper() == Bounds::INFINITE && !self.bounds.are_closed() {
            let path = beam(guide, self.root, width, Bounds::INFINITE, meter)?;
            self.offer(path, meter);
        }
        Ok(())
    }

    /// Runs A* for as long as it seems likely to finish.
    fn best_first(&mut self, guide: &mut Guide<B, P>, meter: &mut Meter) -> Result<(), Stop> {
        let length = self
            .par
            .unwrap_or(Bounds::INFINITE)
            .min(self.bounds.upper());
        let mut search = BestFirst::new(self.root, length, meter)?;
        for turn in 1.. {
            let ended = search.run(guide, self.bounds.upper(), A_STAR_TURN, meter);
            self.record(ended, search.lower_bound(), meter)?;
            if turn == 1 {
                self.find_any(guide, FIRST_WIDTH / 8, meter)?;
            }
            // Only a sweep is sure to find a first solution soon.
            let has_solution = self.par.is_some() || self.bounds.upper() < Bounds::INFINITE;
            let limit = A_STAR_LIMIT / if has_solution { 1 } else { 3 };
            if self.is_done() || search.forecast(self.gap()) > limit {
                break;
            }
        }
        Ok(())
    }

    /// Whether the search can stop. An audit stops at a solution that beats the par, but only after
    /// one turn of A*, which proves most boards.
    fn is_done(&self) -> bool {
        self.bounds.are_closed() || self.to_beat.is_some_and(|par| self.bounds.upper() < par)
    }

    /// How many moves the lower bound still has to rise. This is a guess unless the board has a
    /// plausible par.
    fn gap(&self) -> u32 {
        let (lower, upper) = (self.bounds.lower(), self.bounds.upper());
        let likely = self.par.filter(|par| (lower..=upper).contains(par));
        likely
            .map_or(2, |par| par - lower)
            .min(upper.saturating_sub(lower))
            .min(20)
    }

    /// Whether to stop widening step by step after a sweep of `width`, and try for the proof at
    /// once. That saves about half the work if the best solution is the shortest, and is very
    /// costly if it is not.
    fn is_near(&self, width: usize, upper_before: u32) -> bool {
        /// How wide a sweep must have been for its solution to be taken as the shortest. The first
        /// width applies if the solution equals the par or the previous sweep's, the second if it
        /// is new, and the third in an audit, where a narrow sweep often beats the par.
        const WIDTH_IF_CONFIRMED: usize = 1 << 12;
        const WIDTH_IF_NEW: usize = 1 << 14;
        const WIDTH_IN_AN_AUDIT: usize = 1 << 16;
        /// A proof across this few moves is cheap enough to try at any width.
        const SMALL_GAP: u32 = 4;
        /// A proof is tried if the bounds are at most `MAX_GAP` moves apart, or one more once
        /// sweeps have `WIDTH_FOR_A_WIDER_GAP`.
        const MAX_GAP: u32 = 7;
        const WIDTH_FOR_A_WIDER_GAP: usize = 1 << 18;

        let upper = self.bounds.upper();
        let gap = upper.saturating_sub(self.bounds.lower());
        let is_likely_shortest = if self.to_beat.is_some() {
            width >= WIDTH_IN_AN_AUDIT
        } else if Some(upper) == self.par {
            gap <= SMALL_GAP || width >= WIDTH_IF_CONFIRMED
        } else if upper == upper_before {
            width >= WIDTH_IF_CONFIRMED
        } else {
            width >= WIDTH_IF_NEW
        };
        is_likely_shortest && gap <= MAX_GAP + u32::from(width >= WIDTH_FOR_A_WIDER_GAP)
    }

    fn narrow_the_bounds(&mut self, mut guide: Guide<B, P>, meter: &mut Meter) -> Result<(), Stop> {
        self.bounds.raise(self.root.bound.into(), meter);
        if self.to_beat == Some(Bounds::INFINITE) {
            // A narrow beam finds some solution of most boards sooner than a turn of A* ends.
            for width in [4, 32] {
                self.find_any(&mut guide, width, meter)?;
            }
            if self.is_done() {
                return Ok(());
            }
        }
        match self.best_first(&mut guide, meter) {
            // A sweep needs far less memory than A*.
            Ok(()) | Err(Stop::Memory) => {}
            stopped => return stopped,
        }
        let sweeper = Sweeper::new(self.layout);
        let (mut done, mut width, mut too_wide) = (FIRST_WIDTH / 8, FIRST_WIDTH, usize::MAX);
        while !self.is_done() {
            let before = self.bounds.upper();
            let swept = sweeper
                .run(self.root, self.bounds.upper(), width, meter)
                .and_then(|swept| {
                    self.offer(swept.path, meter);
                    self.bounds.raise(swept.lower_bound, meter);
                    self.find_any(&mut guide, width / 8, meter)
                });
            tracing::info!(
                width,
                lower = self.bounds.lower(),
                upper = self.bounds.upper(),
                states = meter.spent(),
                "swept"
            );
            match swept {
                Ok(()) => done = width,
                Err(Stop::Memory) => too_wide = width,
                stopped => return stopped,
            }
            width = if self.is_near(done, before) {
                done.saturating_mul(64).max(1 << 19)
            } else {
                done.saturating_mul(4)
            }
            .min(too_wide / 2);
            if width <= done && !self.is_done() {
                return Err(Stop::Memory);
            }
        }
        Ok(())
    }
}
