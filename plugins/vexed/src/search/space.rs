//! Vexed positions with their lower bounds, as a [`Space`] for the shared searches.

use std::hint::select_unpredictable;

use multiversion::multiversion;
use puzzlepipe_api::Meter;
use puzzlepipe_search::{Bounds, Origin, Space, Successor};

use super::bits::Bits;
use super::engine::{Engine, State, Turn};
use super::meeting::{DEAD, Distances, Meetings};
use super::order::{Order, left_undisturbed};
use super::traps::Traps;

/// The data that is computed once for a board, and shared between threads.
pub(super) struct Layout<B: Bits, const P: usize> {
    pub engine: Engine<B, P>,
    pub traps: Traps<B>,
    pub order: Order<B>,
    distances: Distances<B>,
}

impl<B: Bits, const P: usize> Layout<B, P> {
    pub fn new(engine: Engine<B, P>) -> Self {
        Self {
            distances: Distances::new(&engine),
            traps: Traps::new(&engine),
            order: Order::new(&engine),
            engine,
        }
    }

    pub fn guide(&self, meter: &Meter) -> Guide<'_, B, P> {
        Guide {
            layout: self,
            meetings: Meetings::new(&self.distances, meter),
        }
    }
}

/// The positions of a board with their lower bounds.
pub(super) struct Guide<'a, B: Bits, const P: usize> {
    pub layout: &'a Layout<B, P>,
    meetings: Meetings<'a, B>,
}

impl<B: Bits, const P: usize> Guide<'_, B, P> {
    /// The start, or `None` if its bound proves it dead. The bound applies only to settled boards.
    pub fn root(&mut self) -> Option<Successor<State<B, P>>> {
        let Engine {
            start,
            starts_unsettled,
            ..
        } = self.layout.engine;
        let bound = if starts_unsettled {
            1
        } else {
            self.bound(&start)
        };
        (bound < DEAD).then_some(Successor {
            state: start,
            cost: 0,
            bound: bound as u16,
        })
    }

    /// The slides that lower the bound or, with a move of slack, those that don't raise it.
    ///
    /// Most positions are on the edge of what is searched, and there no other move is worth making
    /// unless it is `touching`: falls and matches can't make up for the slide, since the bound
    /// already allows for them.
    #[inline(always)]
    pub fn affordable(&mut self, state: &State<B, P>, has_slack: bool) -> B {
        let (mut closer, mut farther) = (B::NONE, B::NONE);
        for group in 0..self.layout.engine.colour_groups() {
            let slides = self.meetings.slides(state.eight_colours(group));
            (closer, farther) = (closer | slides.closer, farther | slides.farther);
        }
        select_unpredictable(has_slack, !farther, closer)
    }

    /// The bound of a settled position; [`DEAD`] or more if it has no solution.
    #[inline(always)]
    pub fn bound(&mut self, state: &State<B, P>) -> u32 {
        let mut sum = 0;
        for group in 0..self.layout.engine.colour_groups() {
            sum += self.meetings.total_cost(state.eight_colours(group));
        }
        sum
    }

    /// The bound after a quiet move, from the bound before it.
    #[inline(always)]
    pub fn bound_after(&mut self, state: &State<B, P>, bound: u16, edge: u32) -> u32 {
        let alike = state.alike(edge + u32::from(!state.blocks().has(edge)));
        u32::from(bound) - self.meetings.cost(alike)
            + self
                .meetings
                .cost(alike ^ B::cell(edge) ^ B::cell(edge + 1))
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn expand<B: Bits, const P: usize>(
    guide: &mut Guide<B, P>,
    state: &State<B, P>,
    origin: Origin<State<B, P>>,
    out: &mut Vec<Successor<State<B, P>>>,
) {
    let (
        Layout {
            engine,
            traps,
            order,
            ..
        },
        Origin {
            parent,
            bound,
            room,
        },
    ) = (guide.layout, origin);
    let moves = engine.moves(state);
    let arrival = parent.map_or(B::NONE, |parent| engine.quiet_move_between(parent, state));
    let hopeful = match room.saturating_sub(u32::from(bound) + 1) {
        slack @ 0..2 => moves.touching | guide.affordable(state, slack == 1),
        _ => !B::NONE,
    };
    for edge in (moves.quiet & hopeful & !order.quiet_to_skip(arrival)).cells() {
        let bound = guide.bound_after(state, bound, edge);
        if bound < DEAD {
            out.push(Successor {
                state: state.slid(B::cell(edge)),
                cost: 1,
                bound: bound as u16,
            });
        }
    }
    for edge in (moves.loud & hopeful).cells() {
        let Turn {
            state: after,
            footprint,
        } = engine.play(state, edge);
        if left_undisturbed(arrival, footprint).any() {
            continue;
        }
        let bound = guide.bound(&after);
        if bound < DEAD && !traps.catch(state, &after) {
            out.push(Successor {
                state: after,
                cost: 1,
                bound: bound as u16,
            });
        }
    }
}

impl<B: Bits, const P: usize> Space for Guide<'_, B, P> {
    type State = State<B, P>;

    #[inline(always)]
    fn hash(state: &Self::State) -> u64 {
        state.hash()
    }

    fn is_goal(&self, state: &Self::State) -> bool {
        !state.blocks().any()
    }

    fn expand(
        &mut self,
        state: &Self::State,
        origin: Origin<Self::State>,
        out: &mut Vec<Successor<Self::State>>,
    ) {
        expand(self, state, origin, out);
    }
}

/// The same positions with every bound taken as 0, which makes A* breadth-first. Dead ends are
/// still cut.
pub(super) struct Unguided<'a, B: Bits, const P: usize>(pub Guide<'a, B, P>);

impl<B: Bits, const P: usize> Space for Unguided<'_, B, P> {
    type State = State<B, P>;

    fn hash(state: &Self::State) -> u64 {
        state.hash()
    }

    fn is_goal(&self, state: &Self::State) -> bool {
        self.0.is_goal(state)
    }

    fn expand(
        &mut self,
        state: &Self::State,
        _: Origin<Self::State>,
        out: &mut Vec<Successor<Self::State>>,
    ) {
        let bound = self.0.bound(state).min(DEAD);
        self.0.expand(
            state,
            Origin {
                parent: None,
                bound: bound as u16,
                room: Bounds::INFINITE,
            },
            out,
        );
        out.iter_mut().for_each(|next| next.bound = 0);
    }
}
