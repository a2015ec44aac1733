//! Sets of tubes, one bit each. The searches run a third faster in one word than in two.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

pub(super) trait TubeSet:
    Copy
    + Default
    + Eq
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + BitAndAssign
    + BitOrAssign
{
    const NONE: Self;

    /// The set of only `tube` if `is_wanted`, or else the empty set.
    fn only_if(tube: usize, is_wanted: bool) -> Self;
    fn first(self) -> Option<usize>;
    fn without_first(self) -> Self;

    #[inline(always)]
    fn only(tube: usize) -> Self {
        Self::only_if(tube, true)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn has_several(self) -> bool {
        self.without_first().any()
    }

    fn count(self) -> i32;

    #[inline(always)]
    fn each(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let tube = self.first();
            self = self.without_first();
            tube
        })
    }
}

macro_rules! tube_set {
    ($word:ty) => {
        impl TubeSet for $word {
            const NONE: Self = 0;

            #[inline(always)]
            fn only_if(tube: usize, is_wanted: bool) -> Self {
                Self::from(is_wanted) << tube
            }

            #[inline(always)]
            fn first(self) -> Option<usize> {
                (self != 0).then(|| self.trailing_zeros() as usize)
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn count(self) -> i32 {
                self.count_ones() as i32
            }
        }
    };
}

tube_set!(u64);
tube_set!(u128);
