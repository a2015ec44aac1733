//! Playing out many loud moves side by side.
//!
//! Whether a move makes a match, and how long the chain is, can't be predicted. So each step is a
//! pass with no branch over all the moves that still need it, which the compiler turns into vector
//! code.

use multiversion::multiversion;

use super::bits::Bits;
use super::engine::{Engine, Shafts, State, Turn};
use super::order::left_undisturbed;

/// A `u8` can name every lane and no other, so indexing needs no check.
pub(super) const LANES: usize = 256;

/// Each pass is rounded up to a multiple of this many lanes, so that vector code does all of it.
/// The extra lanes are never read.
pub(super) const VECTOR: usize = 4;

/// The moves in play.
pub(super) struct Lanes<B, const P: usize> {
    busy: usize,
    states: [State<B, P>; LANES],
    shafts: [Shafts<B>; LANES],
    gone: [B; LANES],
    restless: [B; LANES],
    /// The arrivals that the move commutes with so far. If any is left at its end, it is skipped.
    arrivals: [B; LANES],
    /// The caller's index of the position in which the move was made.
    places: [u8; LANES],
}

impl<B: Bits, const P: usize> Lanes<B, P> {
    pub fn new() -> Self {
        Self {
            busy: 0,
            states: [State::CLEARED; _],
            shafts: [Shafts::NONE; _],
            gone: [B::NONE; _],
            restless: [B::NONE; _],
            arrivals: [B::NONE; _],
            places: [0; _],
        }
    }

    /// Plays up to [`LANES`] moves, each given as a settled position, its arrivals, its place and
    /// an edge. Appends the outcome and the place of each that is not skipped.
    #[inline(always)]
    pub fn play(
        &mut self,
        engine: &Engine<B, P>,
        moves: impl ExactSizeIterator<Item = (State<B, P>, B, u8, u32)>,
        outcomes: &mut Vec<(State<B, P>, u8)>,
    ) {
        self.busy = moves.len();
        let shafts = &engine.shafts[..];
        for (lane, (state, arrivals, place, edge)) in (0..LANES).zip(moves) {
            (self.states[lane], self.shafts[lane]) = (state, shafts[edge as usize]);
            (self.arrivals[lane], self.places[lane]) = (arrivals, place);
        }
        begin(self, engine);
        self.retire(outcomes);
        while self.busy > 0 {
            proceed(self, engine);
            self.retire(outcomes);
        }
    }

    /// Appends the finished moves to `outcomes`, and compacts the rest.
    #[inline(always)]
    fn retire(&mut self, outcomes: &mut Vec<(State<B, P>, u8)>) {
        let (mut over, mut going) = (Shortlist::new(), Shortlist::new());
        for lane in 0..self.busy.min(LANES) {
            over.add_if(lane, !(self.restless[lane] | self.arrivals[lane]).any());
            going.add_if(lane, self.restless[lane].any());
        }
        outcomes.extend(
            over.iter()
                .map(|lane| (self.states[lane], self.places[lane])),
        );
        self.busy = going.iter().len();
        for (to, from) in (0..LANES).zip(going.iter()) {
            (self.states[to], self.gone[to]) = (self.states[from], self.gone[from]);
            (self.arrivals[to], self.places[to]) = (self.arrivals[from], self.places[from]);
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn begin<B: Bits, const P: usize>(lanes: &mut Lanes<B, P>, engine: &Engine<B, P>) {
    for lane in 0..lanes.busy.min(LANES).next_multiple_of(VECTOR).min(LANES) {
        let Turn { state, footprint } = engine.begin(lanes.states[lane], lanes.shafts[lane]);
        let gone = engine.matched(&state);
        (lanes.states[lane], lanes.gone[lane], lanes.restless[lane]) = (state, gone, gone);
        lanes.arrivals[lane] = left_undisturbed(lanes.arrivals[lane], footprint);
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn proceed<B: Bits, const P: usize>(lanes: &mut Lanes<B, P>, engine: &Engine<B, P>) {
    for lane in 0..lanes.busy.min(LANES).next_multiple_of(VECTOR).min(LANES) {
        let turn = Turn {
            state: lanes.states[lane],
            footprint: B::NONE,
        };
        let (Turn { state, footprint }, gone, restless) = engine.proceed(turn, lanes.gone[lane]);
        (lanes.states[lane], lanes.gone[lane], lanes.restless[lane]) = (state, gone, restless);
        lanes.arrivals[lane] = left_undisturbed(lanes.arrivals[lane], footprint);
    }
}

/// A list of up to [`LANES`] lane numbers that is built without a branch.
pub(super) struct Shortlist {
    numbers: [u8; LANES],
    count: usize,
}

impl Shortlist {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            numbers: [0; _],
            count: 0,
        }
    }

    #[inline(always)]
    pub fn add_if(&mut self, number: usize, wanted: bool) {
        self.numbers[self.count % LANES] = number as u8;
        self.count += usize::from(wanted);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = usize> {
        self.numbers[..self.count]
            .iter()
            .map(|&number| number.into())
    }
}
