//! One key for all positions that leave the same problem.
//!
//! What is left of a round is its open cards and what each line still needs from them. Reordering
//! the rows or the columns, or swapping the two, changes no value. So the key spells out that whole
//! problem, with the lines in an order that depends on little but the problem. Equal keys are then
//! equal problems; the order only decides how many equal problems get equal keys.

use multiversion::multiversion;

use super::lanes::{LANES, Lanes};
use crate::boards::Planes;

pub(super) type Key = [u64; 2];

/// The first column of a 5 × 5 matrix of bits.
const COLUMN: u32 = 0x10_8421;

/// Problems that wait for their keys, which are made side by side.
#[derive(Default)]
pub(super) struct Problems {
    open: Lanes,
    voltorbs: Lanes,
    odd: Lanes,
    high: Lanes,
}

impl Problems {
    /// Sets the problem of the `open` cards of a position that `board` fits.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, open: u32, board: Planes) {
        let lane = lane % LANES;
        self.open.0[lane] = open;
        self.voltorbs.0[lane] = board[0] & open;
        self.odd.0[lane] = (board[1] | board[3]) & open;
        self.high.0[lane] = (board[2] | board[3]) & open;
    }
}

/// Problems with their lines in order: two words for the rows, and two for the columns.
pub(super) struct Spellings([Lanes; 4]);

impl Spellings {
    /// `context` must fit in 29 bits.
    #[inline(always)]
    pub fn key(&self, lane: usize, context: u32) -> Key {
        let word = |number: usize| u64::from(self.0[number].0[lane % LANES]);
        [
            u64::from(context) << 35 | word(0) << 14 | word(1),
            word(2) << 30 | word(3),
        ]
    }
}

/// A row or a column.
#[derive(Clone, Copy, Default)]
struct Line {
    /// The points and Voltorbs that its open cards have, in seven bits.
    need: Lanes,
    open: Lanes,
    /// A hash of what reordering can't change.
    look: Lanes,
}

impl Line {
    /// `sum` counts the cards of a set that are in the line.
    #[inline(always)]
    fn new(problems: &Problems, open: Lanes, sum: impl Fn(Lanes) -> Lanes) -> Self {
        let points = sum(problems.odd) + (sum(problems.high) << 1);
        let need = points << 3 | sum(problems.voltorbs);
        let look = ((need << 3 | sum(problems.open)) + 1) * 0x9e37_79b1;
        Self {
            need,
            open,
            look: look ^ look >> 15,
        }
    }

    #[inline(always)]
    fn swap_where(&mut self, other: &mut Self, wanted: Lanes) {
        let swap = |a: &mut Lanes, b: &mut Lanes| {
            let differing = (*a ^ *b) & wanted;
            (*a, *b) = (*a ^ differing, *b ^ differing);
        };
        swap(&mut self.need, &mut other.need);
        swap(&mut self.open, &mut other.open);
        swap(&mut self.look, &mut other.look);
    }
}

/// Spelled out, so that it is unrolled.
macro_rules! five {
    ($line:ident => $each:expr) => {
        five!($line => $each; 0 1 2 3 4)
    };
    ($line:ident => $each:expr; $($number:literal)*) => {
        [$({
            let $line: u32 = $number;
            $each
        }),*]
    };
}

#[inline(always)]
fn total([a, b, c, d, e]: [Lanes; 5]) -> Lanes {
    a + b + c + d + e
}

#[inline(always)]
fn sorted(mut items: [Lanes; 5]) -> [Lanes; 5] {
    #[inline(always)]
    fn order<const A: usize, const B: usize>(items: &mut [Lanes; 5]) {
        let (a, b) = (items[A], items[B]);
        (items[A], items[B]) = (a.zip(b, u32::min), a.zip(b, u32::max));
    }
    order::<0, 3>(&mut items);
    order::<1, 4>(&mut items);
    order::<0, 2>(&mut items);
    order::<1, 3>(&mut items);
    order::<0, 1>(&mut items);
    order::<2, 4>(&mut items);
    order::<1, 2>(&mut items);
    order::<3, 4>(&mut items);
    order::<2, 3>(&mut items);
    items
}

/// The five bits of column `column` of a matrix.
#[inline(always)]
fn column_bits(matrix: Lanes, column: u32) -> Lanes {
    ((matrix >> column & COLUMN) * 0x1_1111) >> 16 & 31
}

#[inline(always)]
fn row_sum(matrix: Lanes, row: u32) -> Lanes {
    total(five!(column => matrix >> column & COLUMN)) >> (5 * row) & 31
}

#[inline(always)]
fn column_sum(matrix: Lanes, column: u32) -> Lanes {
    ((matrix >> column & COLUMN) * COLUMN) >> 20 & 31
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn spell(problems: &Problems) -> Spellings {
    let open = problems.open;
    let mut rows = five!(row => Line::new(
        problems,
        open >> (5 * row) & 31,
        #[inline(always)]
        |cards| row_sum(cards, row),
    ));
    let mut columns = five!(column => Line::new(
        problems,
        column_bits(open, column),
        #[inline(always)]
        |cards| column_sum(cards, column),
    ));
    let turned = total(five!(row => rows[row as usize].look))
        .below(total(five!(column => columns[column as usize].look)));
    five!(line => rows[line as usize].swap_where(&mut columns[line as usize], turned));
    // Rows with one need are told apart by the columns that they are open in.
    let rows = sorted(five!(row => {
        let Line { need, open, .. } = rows[row as usize];
        let crossing =
            total(five!(column => columns[column as usize].look * (open >> column & 1)));
        need << 25 | crossing >> 12 << 5 | open
    }));
    let matrix = total(five!(row => (rows[row as usize] & 31) << (5 * row)));
    let [a, b, c, d, e] = five!(row => rows[row as usize] >> 25);
    let [v, w, x, y, z] = sorted(five!(column =>
        columns[column as usize].need << 5 | column_bits(matrix, column)
    ));
    Spellings([
        a << 14 | b << 7 | c,
        d << 7 | e,
        v << 18 | w << 6 | x >> 6,
        (x & 63) << 24 | y << 12 | z,
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_gathered_and_counted_exactly() {
        for bits in 0..32_u32 {
            let others = 0x1ff_ffff & !(COLUMN << 2);
            let matrix = (0..5).fold(others, |matrix, row| {
                matrix | (bits >> row & 1) << (5 * row + 2)
            });
            assert_eq!(column_bits(matrix.into(), 2).0[0], bits);
            assert_eq!(column_sum(matrix.into(), 2).0[0], bits.count_ones());
            assert_eq!(row_sum(matrix.into(), 3).0[0], 4 + (bits >> 3 & 1));
        }
    }
}
