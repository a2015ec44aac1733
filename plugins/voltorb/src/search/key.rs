//! One key for all positions that leave the same problem.
//!
//! What is left of a round is its open cards and what each line still needs from them. Reordering
//! the rows or the columns, or swapping the two, changes no value. So the key spells out that whole
//! problem, with the lines in an order that depends on little but the problem. Equal keys are then
//! equal problems; the order only decides how many equal problems get equal keys.

use std::hint::select_unpredictable;

use multiversion::multiversion;

use crate::boards::Planes;

pub(super) type Key = [u64; 2];

/// The first column of a 5 × 5 matrix of bits.
const COLUMN: u32 = 0x10_8421;

/// Vector code encodes this many problems at once.
const VECTOR: usize = 8;
/// Room for three outcomes of each card, and a power of two.
pub(super) const LANES: usize = 128;

/// Problems, whose keys are made side by side.
pub(super) struct Problems {
    open: [u32; LANES],
    odd: [u32; LANES],
    high: [u32; LANES],
    /// The encoding of each problem, with its lines in order: two words for the rows, and two for
    /// the columns.
    spellings: [[u32; LANES]; 4],
}

impl Problems {
    pub fn new() -> Self {
        Self {
            open: [0; _],
            odd: [0; _],
            high: [0; _],
            spellings: [[0; _]; _],
        }
    }

    /// Sets the problem of the `open` cards of a position that `board` fits.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, open: u32, board: Planes) {
        let lane = lane % LANES;
        self.open[lane] = open;
        self.odd[lane] = board[1] | board[3];
        self.high[lane] = board[2] | board[3];
    }

    /// The key of a problem that [`spell`] has encoded. `context` must fit in 29 bits.
    #[inline(always)]
    pub fn key(&self, lane: usize, context: u32) -> Key {
        let word = |number: usize| u64::from(self.spellings[number][lane % LANES]);
        [
            u64::from(context) << 35 | word(0) << 14 | word(1),
            word(2) << 30 | word(3),
        ]
    }
}

/// Encodes the first `count` problems.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn spell(problems: &mut Problems, count: usize) {
    for lane in 0..count.min(LANES).next_multiple_of(VECTOR) {
        let open = problems.open[lane];
        let [a, b, c, d] = spelling(open, problems.odd[lane] & open, problems.high[lane] & open);
        problems.spellings[0][lane] = a;
        problems.spellings[1][lane] = b;
        problems.spellings[2][lane] = c;
        problems.spellings[3][lane] = d;
    }
}

/// A row or a column.
#[derive(Clone, Copy)]
struct Line {
    /// The points and the Voltorbs of the line's open cards, in seven bits.
    need: u32,
    open: u32,
    /// A hash that reordering the lines does not change.
    look: u32,
}

impl Line {
    #[inline(always)]
    fn new(open: u32, cards: u32, points: u32, voltorbs: u32) -> Self {
        let need = points << 3 | voltorbs;
        let look = ((need << 3 | cards) + 1).wrapping_mul(0x9e37_79b1);
        Self {
            need,
            open,
            look: look ^ look >> 15,
        }
    }
}

/// An unrolled loop of five. A real loop inside the loop over lanes would prevent vectorisation.
macro_rules! five {
    ($line:ident => $each:expr) => {
        five!($line => $each; 0 1 2 3 4)
    };
    ($line:ident => $each:expr; $($number:literal)*) => {
        [$({
            let $line: usize = $number;
            $each
        }),*]
    };
}

#[inline(always)]
fn total([a, b, c, d, e]: [u32; 5]) -> u32 {
    a.wrapping_add(b)
        .wrapping_add(c)
        .wrapping_add(d)
        .wrapping_add(e)
}

#[inline(always)]
fn sorted(mut items: [u32; 5]) -> [u32; 5] {
    let mut order = |a: usize, b: usize| {
        (items[a], items[b]) = (items[a].min(items[b]), items[a].max(items[b]));
    };
    order(0, 3);
    order(1, 4);
    order(0, 2);
    order(1, 3);
    order(0, 1);
    order(2, 4);
    order(1, 2);
    order(3, 4);
    order(2, 3);
    items
}

/// One column of a matrix of bits, with five bits for each row to count in.
#[inline(always)]
fn spaced(matrix: u32, column: usize) -> u32 {
    matrix >> column & COLUMN
}

/// The five bits of one column, side by side.
#[inline(always)]
fn column_bits(matrix: u32, column: usize) -> u32 {
    spaced(matrix, column).wrapping_mul(0x1_1111) >> 16 & 31
}

#[inline(always)]
fn row_sum(columns: [u32; 5], row: usize) -> u32 {
    total(columns) >> (5 * row) & 31
}

#[inline(always)]
fn column_sum(column: u32) -> u32 {
    column.wrapping_mul(COLUMN) >> 20 & 31
}

#[inline(always)]
fn spelling(open: u32, odd: u32, high: u32) -> [u32; 4] {
    let cards = five!(column => spaced(open, column));
    let points = five!(column => spaced(odd, column) + 2 * spaced(high, column));
    let voltorbs = five!(column => spaced(open & !(odd | high), column));
    let rows = five!(row => Line::new(
        open >> (5 * row) & 31,
        row_sum(cards, row),
        row_sum(points, row),
        row_sum(voltorbs, row),
    ));
    let columns = five!(column => Line::new(
        column_bits(open, column),
        column_sum(cards[column]),
        column_sum(points[column]),
        column_sum(voltorbs[column]),
    ));
    let is_turned =
        total(five!(row => rows[row].look)) < total(five!(column => columns[column].look));
    let turn = |line: Line, other: Line| {
        let pick = |own, others| select_unpredictable(is_turned, others, own);
        Line {
            need: pick(line.need, other.need),
            open: pick(line.open, other.open),
            look: pick(line.look, other.look),
        }
    };
    let (rows, columns) = (
        five!(line => turn(rows[line], columns[line])),
        five!(line => turn(columns[line], rows[line])),
    );
    // Rows with the same need are ordered by the columns in which they have open cards.
    let rows = sorted(five!(row => {
        let Line { need, open, .. } = rows[row];
        let crossing = total(five!(column => columns[column].look * (open >> column & 1)));
        need << 25 | crossing >> 12 << 5 | open
    }));
    let matrix = total(five!(row => (rows[row] & 31) << (5 * row)));
    let [a, b, c, d, e] = five!(row => rows[row] >> 25);
    let [v, w, x, y, z] =
        sorted(five!(column => columns[column].need << 5 | column_bits(matrix, column)));
    [
        a << 14 | b << 7 | c,
        d << 7 | e,
        v << 18 | w << 6 | x >> 6,
        (x & 63) << 24 | y << 12 | z,
    ]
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
            let columns = five!(column => spaced(matrix, column));
            assert_eq!(column_bits(matrix, 2), bits);
            assert_eq!(column_sum(columns[2]), bits.count_ones());
            assert_eq!(row_sum(columns, 3), 4 + (bits >> 3 & 1));
        }
    }
}
