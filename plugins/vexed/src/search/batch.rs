//! Expanding many positions at once.
//!
//! When positions are expanded one at a time, the processor mispredicts a dozen branches for each.
//! Here every step is a short loop over the whole batch. In place of a branch, a step makes the
//! list that the next loop runs over.

use multiversion::multiversion;

use super::bits::Bits;
use super::engine::{Engine, Moves, State};
use super::lanes::{LANES, Lanes, Shortlist, VECTOR};
use super::meeting::DEAD;
use super::recent::Recent;
use super::space::Guide;

/// The most positions in a batch. With their moves they fit the first-level cache.
pub(super) const BATCH: usize = 64;

/// How a position was reached.
#[derive(Clone, Copy)]
pub(super) struct Visit<B> {
    /// The quiet moves that end a cheapest path to this position; see `order`.
    pub arrivals: B,
    /// The position's origin, whose meaning depends on the search. Its successors inherit this.
    pub from: u32,
    pub cost: u16,
    pub bound: u16,
}

impl<B> Visit<B> {
    #[inline(always)]
    pub fn estimate(&self) -> u32 {
        u32::from(self.cost) + u32::from(self.bound)
    }
}

pub(super) type Node<B, const P: usize> = (State<B, P>, Visit<B>);

/// A move: the place of a position in the batch, and an edge.
#[derive(Clone, Copy, Default)]
struct Pick(u16);

impl Pick {
    #[inline(always)]
    fn place(self) -> usize {
        usize::from(self.0 >> 8) % BATCH
    }

    #[inline(always)]
    fn edge(self) -> u32 {
        u32::from(self.0 & 255)
    }
}

/// Positions to expand, and then their successors.
pub(super) struct Batch<B, const P: usize> {
    count: usize,
    states: [State<B, P>; BATCH],
    visits: [Visit<B>; BATCH],
    quiet: [B; BATCH],
    loud: [B; BATCH],
    touching: [B; BATCH],
    picks: Vec<Pick>,
    lanes: Lanes<B, P>,
    outcomes: Vec<(State<B, P>, u8)>,
    recent: Recent<B, P>,
    /// The successors by quiet moves.
    pub slid: Vec<Node<B, P>>,
    /// The successors by loud moves.
    pub lowered: Vec<Node<B, P>>,
}

impl<B: Bits, const P: usize> Batch<B, P> {
    /// Not inlined, so that the large value is built in a stack frame that ends at once.
    #[inline(never)]
    pub fn new() -> Box<Self> {
        Box::new(Self {
            count: 0,
            states: [State::CLEARED; _],
            visits: [Visit {
                arrivals: B::NONE,
                from: 0,
                cost: 0,
                bound: 0,
            }; _],
            quiet: [B::NONE; _],
            loud: [B::NONE; _],
            touching: [B::NONE; _],
            picks: Vec::new(),
            lanes: Lanes::new(),
            outcomes: Vec::new(),
            recent: Recent::new(),
            slid: Vec::new(),
            lowered: Vec::new(),
        })
    }

    /// Forgets which successors have been returned. Call this before a new search, or before one
    /// with a higher limit.
    pub fn forget(&mut self) {
        self.recent.clear();
    }

    /// Expands up to [`BATCH`] positions. A successor is left out if it is dead, if its estimate is
    /// `limit` or more, if another order of the same moves reaches it, or if it was recently
    /// returned at no higher cost.
    #[inline(always)]
    pub fn expand(
        &mut self,
        nodes: impl Iterator<Item = Node<B, P>>,
        guide: &mut Guide<B, P>,
        limit: u32,
    ) {
        let engine = &guide.layout.engine;
        self.count = 0;
        for (place, node) in (0..BATCH).zip(nodes) {
            ((self.states[place], self.visits[place]), self.count) = (node, place + 1);
        }
        self.slid.clear();
        self.lowered.clear();
        self.outcomes.clear();
        list_moves(self, engine);
        keep_hopeful_moves(self, guide, limit);
        if engine.starts_unsettled {
            self.play_start_apart(engine);
        }
        slide(self, guide, limit);
        play(self, engine);
        judge(self, guide, limit);
    }

    /// Plays the moves of an unsettled start separately, since the batch passes support only
    /// settled positions.
    fn play_start_apart(&mut self, engine: &Engine<B, P>) {
        if let Some(place) = self.states[..self.count]
            .iter()
            .position(|state| *state == engine.start)
        {
            (self.quiet[place], self.loud[place]) = (B::NONE, B::NONE);
            let edges = engine.moves(&engine.start).loud.cells();
            self.outcomes
                .extend(edges.map(|edge| (engine.play(&engine.start, edge).state, place as u8)));
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn list_moves<B: Bits, const P: usize>(batch: &mut Batch<B, P>, engine: &Engine<B, P>) {
    for place in 0..batch.count.min(BATCH).next_multiple_of(VECTOR).min(BATCH) {
        let Moves {
            quiet,
            loud,
            touching,
        } = engine.settled_moves(&batch.states[place]);
        (batch.quiet[place], batch.loud[place], batch.touching[place]) = (quiet, loud, touching);
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn keep_hopeful_moves<B: Bits, const P: usize>(
    batch: &mut Batch<B, P>,
    guide: &mut Guide<B, P>,
    limit: u32,
) {
    let (order, mut tight) = (&guide.layout.order, Shortlist::new());
    for place in 0..batch.count.min(BATCH) {
        let visit = &batch.visits[place];
        batch.quiet[place] = batch.quiet[place] & !order.quiet_to_skip(visit.arrivals);
        tight.add_if(place, visit.estimate() + 2 >= limit);
    }
    for place in tight.iter().map(|place| place % BATCH) {
        let has_slack = batch.visits[place].estimate() + 1 < limit;
        let hopeful = batch.touching[place] | guide.affordable(&batch.states[place], has_slack);
        (batch.quiet[place], batch.loud[place]) =
            (batch.quiet[place] & hopeful, batch.loud[place] & hopeful);
    }
}

/// Lists the moves in `masks`. It always writes four at a time, since most positions have no more.
#[inline(always)]
fn flatten<'a, B: Bits>(masks: &[B], picks: &'a mut Vec<Pick>) -> &'a [Pick] {
    let total: usize = masks.iter().map(|mask| mask.count() as usize).sum();
    picks.resize(picks.len().max(total + 4), Pick::default());
    let (picks, mut count) = (&mut picks[..], 0);
    for (place, mut rest) in masks.iter().copied().enumerate() {
        let mut at = count;
        count += rest.count() as usize;
        loop {
            for pick in &mut picks[at..][..4] {
                *pick = Pick((place as u16) << 8 | (rest.first() & 255) as u16);
                rest = rest.without_first();
            }
            at += 4;
            if at >= count {
                break;
            }
        }
    }
    &picks[..total]
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn slide<B: Bits, const P: usize>(batch: &mut Batch<B, P>, guide: &mut Guide<B, P>, limit: u32) {
    let order = &guide.layout.order;
    for pick in flatten(&batch.quiet[..batch.count], &mut batch.picks) {
        let (place, edge) = (pick.place(), pick.edge());
        let (
            state,
            Visit {
                arrivals,
                from,
                cost,
                bound,
            },
        ) = (&batch.states[place], batch.visits[place]);
        let bound = guide.bound_after(state, bound, edge);
        if bound < DEAD && u32::from(cost) + 1 + bound < limit {
            let arrivals = order.arrivals_after(arrivals, edge);
            batch.slid.push((
                state.slid(B::cell(edge)),
                Visit {
                    arrivals,
                    from,
                    cost: cost + 1,
                    bound: bound as u16,
                },
            ));
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn play<B: Bits, const P: usize>(batch: &mut Batch<B, P>, engine: &Engine<B, P>) {
    for picks in flatten(&batch.loud[..batch.count], &mut batch.picks).chunks(LANES) {
        let moves = picks.iter().map(|pick| {
            let place = pick.place();
            (
                batch.states[place],
                batch.visits[place].arrivals,
                place as u8,
                pick.edge(),
            )
        });
        batch.lanes.play(engine, moves, &mut batch.outcomes);
    }
}

/// Keeps the outcomes of loud moves that are worth following.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn judge<B: Bits, const P: usize>(batch: &mut Batch<B, P>, guide: &mut Guide<B, P>, limit: u32) {
    let traps = &guide.layout.traps;
    for outcomes in batch.outcomes.chunks(LANES) {
        let place_of = |at: usize| usize::from(outcomes[at].1) % BATCH;
        let (mut fresh, mut within, mut bounds) = (Shortlist::new(), Shortlist::new(), [0; LANES]);
        let mut hashes = [0_u16; LANES];
        for (hash, (state, _)) in hashes.iter_mut().zip(outcomes) {
            *hash = state.hash() as u16;
        }
        for (at, ((state, _), &hash)) in outcomes.iter().zip(&hashes).enumerate() {
            fresh.add_if(
                at,
                !batch
                    .recent
                    .repeats(hash.into(), state, batch.visits[place_of(at)].cost + 1),
            );
        }
        for at in fresh.iter() {
            bounds[at] = guide.bound(&outcomes[at].0).min(DEAD) as u16;
        }
        for at in fresh.iter() {
            let (cost, bound) = (
                u32::from(batch.visits[place_of(at)].cost) + 1,
                u32::from(bounds[at]),
            );
            within.add_if(at, (bound < DEAD) & (cost + bound < limit));
        }
        for at in within.iter() {
            let (state, place) = (&outcomes[at].0, place_of(at));
            if !traps.catch(&batch.states[place], state) {
                let Visit { from, cost, .. } = batch.visits[place];
                let visit = Visit {
                    arrivals: B::NONE,
                    from,
                    cost: cost + 1,
                    bound: bounds[at],
                };
                batch.lowered.push((*state, visit));
            }
        }
    }
}
