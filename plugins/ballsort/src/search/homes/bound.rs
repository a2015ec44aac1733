//! The lower bound on the moves that are left.

use std::hint::select_unpredictable;

use super::actions::Action;
use super::{Homes, Top};
use crate::search::layers::Layers;
use crate::search::slot::{
    EMPTY, HOME, KIND, MIXED, SPARE, Slot, State, UNDECIDED, balls, middle, slot,
};
use crate::search::tube_set::TubeSet;

/// One tube's contribution to the bound.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub(super) struct Share {
    /// The colour at the bottom of a mixed tube.
    colour: u8,
    /// The moves that are saved if the tube becomes that colour's home.
    saving: i8,
    /// The moves that the tube's balls need if it does not become a home.
    cost: u8,
}

const NO_BOTTOM: i8 = -1;
/// A power of two, so that a mask replaces the bounds check.
pub(super) const SHARES_PER_TUBE: usize = 64 * 64;

/// The index of a tube's share: by its kind if it is unmixed, or else by its top run, and then by
/// its number of balls.
#[inline(always)]
fn share_index(slot: Slot) -> usize {
    usize::from(
        select_unpredictable(slot >= MIXED, 4 + (slot >> 6 & 31), slot >> 13) << 6 | slot & 63,
    ) % SHARES_PER_TUBE
}

impl<const N: usize> Homes<N> {
    /// Precomputes each tube's contribution to [`Homes::bound`], so that the sum needs no branch.
    pub(super) fn shares(layers: &Layers, tops: &[[Top; 32]; N]) -> Vec<[Share; SHARES_PER_TUBE]> {
        let mut shares = vec![[Share::default(); SHARES_PER_TUBE]; layers.tubes.len()];
        for ((shares, tops), runs) in shares.iter_mut().zip(tops).zip(&layers.tubes) {
            let mut set = |slot: Slot, colour: u8, saving: i8, cost: u8| {
                shares[share_index(slot)] = Share {
                    colour,
                    saving,
                    cost,
                }
            };
            set(EMPTY, 0, NO_BOTTOM, 0);
            // A home has the largest saving among its colour's tubes, and its cost cancels that
            // saving.
            set(HOME, 0, i8::MAX, i8::MAX as u8);
            for count in 1..=layers.height {
                let cost = if layers.water { 1 } else { count };
                set(slot(SPARE, 0, count), 0, NO_BOTTOM, cost);
                set(slot(UNDECIDED, 0, count), 0, cost as i8, cost);
                for (run, top) in (0..)
                    .zip(&tops[..runs.len()])
                    .skip(1)
                    .filter(|(_, top)| count > top.base)
                {
                    let own = if top.colour == top.bottom {
                        count - top.base
                    } else {
                        0
                    };
                    let (saving, cost) = if layers.water {
                        (1, run + 1)
                    } else {
                        ((top.saving - own as i8).max(0), count)
                    };
                    set(slot(MIXED, run, count), top.bottom, saving, cost);
                }
            }
        }
        shares
    }

    /// No solution from `state` has fewer moves.
    ///
    /// Every ball (every run, in water) outside a home moves at least once, except the lowest run
    /// of a tube that becomes its colour's home; under the ball rule that tube's other balls of the
    /// colour then move twice. And a spare whose colour is at the bottom of no mixed or undecided
    /// tube is, by reduction 2, emptied before the colour has a home, so its balls move twice too.
    #[inline(always)]
    pub(super) fn bound(&self, state: &State<N>) -> u16 {
        let mut best = [NO_BOTTOM; 128];
        let (mut moves, mut spares, mut spare_count) = (0, [EMPTY; N], 0);
        for (shares, &slot) in self.shares.iter().zip(state) {
            let Share {
                colour,
                saving,
                cost,
            } = shares[share_index(slot)];
            let best = &mut best
                [usize::from(select_unpredictable(slot >= MIXED, colour, middle(slot)) & 127)];
            moves += i32::from(cost) - i32::from(saving.max(0) - saving.min(*best).max(0));
            *best = saving.max(*best);
            spares[spare_count] = slot;
            spare_count += usize::from(slot & KIND == SPARE);
        }
        for &slot in spares[..spare_count].iter().filter(|_| !self.water) {
            moves += select_unpredictable(
                best[usize::from(middle(slot))] == NO_BOTTOM,
                balls(slot).into(),
                0,
            );
        }
        moves as u16
    }

    /// Under the water rule, how much `action` raises the estimate of a whole solution, if that is
    /// easy to determine.
    ///
    /// Each move takes one run away, unless it goes into an empty tube or leaves some of its run
    /// behind. A home in an empty tube gives up the saving of a bottom that its colour has.
    #[inline(always)]
    pub(super) fn waste(&self, state: &State<N>, action: Action) -> Option<u16> {
        match action {
            Action::Pour { from, to, count } if self.water => {
                let (_, run) = self.showing(from.into(), state[usize::from(from)]);
                Some(u16::from((state[usize::from(to)] == EMPTY) | (count < run)))
            }
            Action::Settle(tube, colour) if self.water => Some(u16::from(
                state[tube] == EMPTY && self.has_mixed_bottom(state, colour),
            )),
            _ => None,
        }
    }

    /// Under the ball rule, the bound after a pour from the one before it, unless a saving has changed.
    #[inline(always)]
    pub(super) fn bound_after(
        &self,
        before: &State<N>,
        after: &State<N>,
        tubes: [usize; 2],
        mut bound: u16,
    ) -> Option<u16> {
        for tube in tubes {
            let old = self.shares[tube][share_index(before[tube])];
            let new = self.shares[tube][share_index(after[tube])];
            if old.saving != new.saving {
                return None;
            }
            let added = u16::from(new.cost) + self.second_moves(before, after[tube]);
            let taken = u16::from(old.cost) + self.second_moves(before, before[tube]);
            bound = bound.wrapping_add(added).wrapping_sub(taken);
        }
        Some(bound)
    }

    /// The balls in `slot` that move twice because it is a spare. This is the same before and after
    /// a pour in `state`: `state` has no undecided tube, and no pour removes the bottom run of a
    /// colour that has no home.
    #[inline(always)]
    fn second_moves(&self, state: &State<N>, slot: Slot) -> u16 {
        if slot & KIND == SPARE && !self.has_mixed_bottom(state, middle(slot)) {
            balls(slot).into()
        } else {
            0
        }
    }

    /// Whether `colour` is at the bottom of a mixed tube.
    #[inline(always)]
    fn has_mixed_bottom(&self, state: &State<N>, colour: u8) -> bool {
        for tube in self.bottoms[usize::from(colour)].each() {
            if state[tube] >= MIXED {
                return true;
            }
        }
        false
    }
}
