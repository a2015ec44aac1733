//! How each objective evaluates a set of boards.

use super::sets::{Set, Stack, Summary};
use crate::Objective;
use crate::boards::Planes;
use crate::levels::{Profile, free_cards};

pub(super) fn coins(planes: Planes, cards: u32) -> f64 {
    2_f64.powi((planes[2] & cards).count_ones() as i32)
        * 3_f64.powi((planes[3] & cards).count_ones() as i32)
}

#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub objective: Objective,
    /// The safe flips that reach the objective, if any number does.
    pub target: u32,
    /// Whether a level makes some boards likelier than others.
    weighted: bool,
    /// The cards in lines without a Voltorb, if they affect a board's weight.
    free: u32,
}

impl Goal {
    pub fn new(objective: Objective, level: Option<u8>, any_board: Planes) -> Self {
        let target = match (objective, level) {
            (Objective::Eight, _) => 8,
            (Objective::KeepLevel, Some(level)) => level.into(),
            _ => u32::MAX,
        };
        Self {
            objective,
            target,
            weighted: level.is_some(),
            free: level.map_or(0, |_| free_cards(any_board[0])),
        }
    }

    /// Whether the objective is reached on every board of `set`, with no more risk.
    #[inline(always)]
    pub fn is_reached(&self, set: &Summary) -> bool {
        (set.known().count_ones() >= self.target)
            | (self.objective != Objective::Eight) & (set.multipliers() & set.seen[0] == 0)
    }

    /// The cards that are worth a risk. Flipping a card that is never a 2 or 3 gives no
    /// information, except that the round continues.
    #[inline(always)]
    pub fn candidates(&self, set: &Summary) -> u32 {
        if self.target == u32::MAX {
            set.open() & set.multipliers()
        } else {
            set.open()
        }
    }

    /// Whether a safe flip never hurts in `set`.
    #[inline(always)]
    pub fn allows_shortcuts(&self, set: &Summary) -> bool {
        let open = |value: usize| (set.sample()[value] & set.open()).count_ones();
        let fewest_multipliers = || (open(2) + 2 * open(3)).div_ceil(2);
        self.objective != Objective::Eight
            || set.held
            || set.known().count_ones() + fewest_multipliers() >= 8
    }

    /// The value of quitting.
    #[inline(always)]
    pub fn floor(&self, stack: &Stack, set: &Set) -> f64 {
        if self.objective != Objective::Coins {
            return 0.0;
        }
        let kept = stack
            .boards(set)
            .map(|board| board.worth / coins(board.planes, set.open()));
        kept.sum()
    }

    /// The part of `set` in which `card` has `value`. It is worth nothing if that ends the round too
    /// early.
    #[inline(always)]
    pub fn part(&self, stack: &Stack, set: &Set, card: usize, value: usize) -> Summary {
        let mut part = stack.part(set, card, value);
        if self.objective == Objective::Eight {
            let face_down = part.multipliers() & set.open() & !(1 << card);
            part.held = set.held || face_down & part.known() != 0;
            if value > 1 && !set.held && face_down == 0 && set.known().count_ones() + 1 < 8 {
                part.worth = 0.0;
            }
        }
        part
    }

    /// Whether `set` has a key. It has none while a free card is open; those are safe, and soon
    /// flipped.
    #[inline(always)]
    pub fn has_key(&self, set: &Summary) -> bool {
        set.open() & self.free == 0
    }

    /// What a key must hold besides the problem that is left: the progress towards the target, and
    /// all that decides a board's weight.
    #[inline(always)]
    pub fn context(&self, set: &Summary) -> u32 {
        let progress = if self.target == u32::MAX {
            0
        } else {
            set.known().count_ones() << 1 | u32::from(set.held)
        };
        if !self.weighted {
            return progress;
        }
        let sample @ [_, _, twos, threes] = set.sample();
        let free = ((twos | threes) & self.free).count_ones();
        let most_in_a_line = if free < 2 {
            0
        } else {
            Profile::new(sample).most_free_in_a_line
        };
        let known = |cards: u32| (cards & !set.open()).count_ones();
        [known(threes), known(twos), free, most_in_a_line]
            .iter()
            .fold(progress, |context, count| context << 5 | count)
    }
}
