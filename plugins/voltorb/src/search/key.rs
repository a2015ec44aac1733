//! One key for all positions that leave the same problem.
//!
//! What is left of a round is its open cards and what each line still needs from them. Reordering
//! the rows or the columns, or swapping the two, changes no value. So the key spells out that whole
//! problem, with the lines in an order that depends on little but the problem. Equal keys are then
//! equal problems; the order only decides how many equal problems get equal keys.

use crate::boards::Planes;
use crate::levels::line_mask;

pub(super) type Key = [u64; 2];

#[inline(always)]
fn sorted(mut items: [u32; 5]) -> [u32; 5] {
    for (a, b) in [
        (0, 3),
        (1, 4),
        (0, 2),
        (1, 3),
        (0, 1),
        (2, 4),
        (1, 2),
        (3, 4),
        (2, 3),
    ] {
        (items[a], items[b]) = (items[a].min(items[b]), items[a].max(items[b]));
    }
    items
}

/// The five bits of column `column` of a 5 × 5 matrix.
#[inline(always)]
fn column_bits(matrix: u32, column: usize) -> u32 {
    ((u64::from(matrix >> column & line_mask(5)) * 0x1_1111) >> 16) as u32 & 31
}

/// The key for the `open` cards of a position that `board` fits. `context` must fit in 29 bits.
#[inline(always)]
pub(super) fn key(open: u32, board: Planes, context: u32) -> Key {
    let [voltorbs, ones, twos, threes] = board.map(|cards| cards & open);
    let (odd, high) = (ones | threes, twos | threes);
    let need = |line: usize| {
        let count = |cards: u32| (cards & line_mask(line)).count_ones();
        (count(odd) + 2 * count(high)) << 3 | count(voltorbs)
    };
    let line = |line: usize, cards: u32| {
        let look = ((need(line) << 3 | cards.count_ones()) + 1).wrapping_mul(0x9e37_79b1);
        (need(line), cards, look ^ look >> 15)
    };
    let mut rows: [_; 5] = std::array::from_fn(|row| line(row, open >> (5 * row) & 31));
    let mut columns: [_; 5] =
        std::array::from_fn(|column| line(5 + column, column_bits(open, column)));
    let look = |lines: &[(u32, u32, u32); 5]| {
        lines
            .iter()
            .fold(0_u32, |sum, line| sum.wrapping_add(line.2))
    };
    if look(&rows) < look(&columns) {
        std::mem::swap(&mut rows, &mut columns);
    }
    // Rows with one need are told apart by the columns that they are open in.
    let rows = sorted(rows.map(|(need, cards, _)| {
        let crossing = (0..5).fold(0_u32, |sum, column| {
            sum.wrapping_add(columns[column].2 * (cards >> column & 1))
        });
        need << 25 | crossing >> 12 << 5 | cards
    }));
    let matrix = rows.iter().fold(0, |matrix, row| matrix << 5 | row & 31);
    let columns = sorted(std::array::from_fn(|column| {
        columns[column].0 << 5 | column_bits(matrix, column)
    }));
    [
        rows.iter().fold(u64::from(context), |word, row| {
            word << 7 | u64::from(row >> 25)
        }),
        columns
            .iter()
            .fold(0, |word, &column| word << 12 | u64::from(column)),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_gathered_exactly() {
        for bits in 0..32 {
            let matrix = (0..5).fold(!line_mask(7), |matrix, row| {
                matrix | (bits >> row & 1) << (5 * row + 2)
            });
            assert_eq!(column_bits(matrix, 2), bits);
        }
    }
}
