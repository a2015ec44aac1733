//! Sets of cells, one bit a cell in reading order, in words of three sizes.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use puzzlepipe_search::mix;

pub(super) trait Bits:
    Copy
    + Debug
    + Eq
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const NONE: Self;
    const FIRST: Self;

    /// A byte for each cell.
    type Bytes: Copy + Send + Sync + AsRef<[u8]> + AsMut<[u8]>;
    const ALL_255: Self::Bytes;

    fn count(self) -> u32;

    /// The number of the first cell.
    fn first(self) -> u32;

    /// The number of the last cell.
    fn last(self) -> u32;

    fn without_first(self) -> Self;

    /// The set folded into one word, for hashing.
    fn fold(self) -> u64;

    #[inline(always)]
    fn cell(number: u32) -> Self {
        Self::FIRST << number
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn has(self, number: u32) -> bool {
        (self >> number & Self::FIRST).any()
    }

    #[inline(always)]
    fn cells(self) -> Cells<Self> {
        Cells(self)
    }
}

/// The numbers of the cells in a set.
pub(super) struct Cells<B>(B);

impl<B: Bits> Iterator for Cells<B> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if !self.0.any() {
            return None;
        }
        let first = self.0.first();
        self.0 = self.0.without_first();
        Some(first)
    }
}

macro_rules! machine_word {
    ($word:ty, $fold:expr) => {
        impl Bits for $word {
            const NONE: Self = 0;
            const FIRST: Self = 1;
            type Bytes = [u8; Self::BITS as usize];
            const ALL_255: Self::Bytes = [255; _];

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn last(self) -> u32 {
                (self | 1).ilog2()
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn fold(self) -> u64 {
                $fold(self)
            }
        }
    };
}

machine_word!(u64, std::convert::identity);
machine_word!(u128, |word: u128| mix(word as u64, (word >> 64) as u64));

/// 256 cells, as the low and the high half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct U256(u128, u128);

macro_rules! by_halves {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for U256 {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}

by_halves!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for U256 {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0, !self.1)
    }
}

impl Shl<u32> for U256 {
    type Output = Self;

    fn shl(self, by: u32) -> Self {
        match by {
            0..128 => Self(self.0 << by, self.1 << by | self.0.unbounded_shr(128 - by)),
            _ => Self(0, self.0 << (by - 128)),
        }
    }
}

impl Shr<u32> for U256 {
    type Output = Self;

    fn shr(self, by: u32) -> Self {
        match by {
            0..128 => Self(self.0 >> by | self.1.unbounded_shl(128 - by), self.1 >> by),
            _ => Self(self.1 >> (by - 128), 0),
        }
    }
}

impl Bits for U256 {
    const NONE: Self = Self(0, 0);
    const FIRST: Self = Self(1, 0);
    type Bytes = [u8; 256];
    const ALL_255: Self::Bytes = [255; _];

    fn count(self) -> u32 {
        self.0.count() + self.1.count()
    }

    fn first(self) -> u32 {
        if self.0 == 0 {
            128 + self.1.first()
        } else {
            self.0.first()
        }
    }

    fn last(self) -> u32 {
        if self.1 == 0 {
            self.0.last()
        } else {
            128 + self.1.last()
        }
    }

    fn without_first(self) -> Self {
        if self.0 == 0 {
            Self(0, self.1.without_first())
        } else {
            Self(self.0.without_first(), self.1)
        }
    }

    fn fold(self) -> u64 {
        mix(self.0.fold(), self.1.fold())
    }
}
