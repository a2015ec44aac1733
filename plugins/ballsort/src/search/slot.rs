//! A position of the search for the fewest moves, in sixteen bits for each tube.

use std::hint::select_unpredictable;

/// One tube: a kind, then a colour (for a mixed tube the number of its top run), then its count of
/// balls.
pub(super) type Slot = u16;

pub(super) const EMPTY: Slot = 0;
/// An empty tube that the next move must use.
pub(super) const FREED: Slot = 1 << 6;
pub(super) const SPARE: Slot = 1 << 13;
pub(super) const UNDECIDED: Slot = 2 << 13;
/// A colour's final tube. Its balls are not counted, since they follow from the other tubes.
pub(super) const HOME: Slot = 3 << 13;
pub(super) const MIXED: Slot = 4 << 13;
pub(super) const KIND: Slot = 7 << 13;

pub(super) fn slot(kind: Slot, middle: u8, balls: u8) -> Slot {
    kind | Slot::from(middle) << 6 | Slot::from(balls)
}

pub(super) fn middle(slot: Slot) -> u8 {
    (slot >> 6) as u8 & 127
}

pub(super) fn balls(slot: Slot) -> u8 {
    slot as u8 & 63
}

/// The number of a tube's top run; 0 if it is not mixed.
#[inline(always)]
pub(super) fn top_run(slot: Slot) -> u8 {
    select_unpredictable(slot >= MIXED, middle(slot), 0)
}

/// A position. Mixed tubes keep their places. The other tubes are interchangeable, so they are kept
/// sorted.
pub(super) type State<const N: usize> = [Slot; N];
