//! Eight numbers that are worked on together, in a form that the compiler makes vector code of.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr};

pub(super) const LANES: usize = 8;

/// Sums and products wrap. A plain number stands for itself in every lane.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Lanes(pub [u32; LANES]);

impl From<u32> for Lanes {
    #[inline(always)]
    fn from(number: u32) -> Self {
        Self([number; LANES])
    }
}

impl Lanes {
    #[inline(always)]
    pub fn zip(mut self, other: Self, how: impl Fn(u32, u32) -> u32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = how(self.0[lane], other.0[lane]);
        }
        self
    }

    /// All bits where this is below `other`, and none elsewhere.
    #[inline(always)]
    pub fn below(self, other: Self) -> Self {
        self.zip(other, |a, b| u32::from(a < b).wrapping_neg())
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $how:expr) => {
        impl<T: Into<Lanes>> $name<T> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                self.zip(other.into(), $how)
            }
        }
    };
}

operator!(Add, add, u32::wrapping_add);
operator!(Mul, mul, u32::wrapping_mul);
operator!(BitAnd, bitand, u32::bitand);
operator!(BitOr, bitor, u32::bitor);
operator!(BitXor, bitxor, u32::bitxor);
operator!(Shl, shl, u32::wrapping_shl);
operator!(Shr, shr, u32::wrapping_shr);
