//! Sets of boards as bits.
//!
//! Boards are stored in blocks of 64, and each block is also stored transposed: for each card, one
//! word has the boards on which its value is odd, and one has those on which it is high. A set is a
//! mask for each block, so splitting it by a card takes one step for 64 boards. A set that has
//! become sparse is packed into new blocks.

use puzzlepipe_api::{Meter, Stop};
use puzzlepipe_search::LeasedVec;

use crate::boards::{ALL_CARDS, Board, Planes, each, each_bit, union};

/// The 25 cards, rounded up for vector code.
const LANES: usize = 32;

/// Boards that are all worth the same.
#[derive(Clone, Copy)]
struct Block {
    /// For each board, its odd cards in the low half and its high cards in the high half.
    boards: [u64; 64],
    /// The bits of `boards`, transposed so that each word is one card.
    cards: [u64; 64],
    /// For each four boards, and each choice among them, the union of their planes.
    unions: [[Planes; 16]; 16],
    /// Whether the block has at most 32 boards, as most blocks do.
    is_half_empty: bool,
    worth: f64,
}

impl Block {
    const EMPTY: Self = Self {
        boards: [0; _],
        cards: [0; _],
        unions: [[[0; _]; _]; _],
        is_half_empty: true,
        worth: 0.0,
    };

    /// Fills the block. Old data in the places after `boards` is left, since no set includes those
    /// places.
    #[inline(always)]
    fn fill(&mut self, boards: &[u64], worth: f64) {
        self.boards[..boards.len()].copy_from_slice(boards);
        self.cards = self.boards;
        transpose(&mut self.cards);
        let fours = self.boards.chunks_exact(4).take(boards.len().div_ceil(4));
        for (unions, four) in self.unions.iter_mut().zip(fours) {
            for (place, &board) in four.iter().enumerate() {
                for earlier in 0..1 << place {
                    unions[1 << place | earlier] = union(unions[earlier], unpacked(board));
                }
            }
        }
        self.is_half_empty = boards.len() <= 32;
        self.worth = worth;
    }

    /// The boards on which `card` has `value`, and some of the unused places.
    #[inline(always)]
    fn having(&self, card: usize, value: usize) -> u64 {
        let unless = |bit: usize| (bit as u64 & 1).wrapping_sub(1);
        (self.cards[card % LANES] ^ unless(value))
            & (self.cards[LANES + card % LANES] ^ unless(value >> 1))
    }

    /// For each value, the cards that have it on one of `boards`.
    #[inline(always)]
    fn seen(&self, boards: u64) -> Planes {
        let mut seen = [0; 4];
        for (half, unions) in self.unions.chunks_exact(8).enumerate() {
            for (four, unions) in unions.iter().enumerate() {
                seen = union(
                    seen,
                    unions[(boards >> (32 * half + 4 * four)) as usize % 16],
                );
            }
            if self.is_half_empty {
                break;
            }
        }
        seen
    }
}

#[inline(always)]
fn packed([_, ones, twos, threes]: Planes) -> u64 {
    u64::from(ones | threes) | u64::from(twos | threes) << 32
}

#[inline(always)]
fn unpacked(board: u64) -> Planes {
    let (odd, high) = (board as u32, (board >> 32) as u32);
    [
        ALL_CARDS & !(odd | high),
        odd & !high,
        high & !odd,
        odd & high,
    ]
}

/// Mirrors a square of bits in its diagonal, by swapping ever smaller quarters.
#[inline(always)]
fn transpose(words: &mut [u64; 64]) {
    #[inline(always)]
    fn swap<const SIDE: usize>(words: &mut [u64; 64]) {
        let low_halves = u64::MAX / ((1 << SIDE) + 1);
        for square in words.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = square.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIDE ^ *lower) & low_halves;
                *upper ^= differing << SIDE;
                *lower ^= differing;
            }
        }
    }
    swap::<32>(words);
    swap::<16>(words);
    swap::<8>(words);
    swap::<4>(words);
    swap::<2>(words);
    swap::<1>(words);
}

/// The boards of one block that are in a set.
#[derive(Clone, Copy)]
struct Share {
    block: usize,
    boards: u64,
}

/// What the search needs to know of a set of boards.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    /// For each value, the cards that have it on some board.
    pub seen: Planes,
    /// Any one board of the set.
    sample: u64,
    pub worth: f64,
    pub count: u32,
    /// Whether a known multiplier is still face down, so that no flip ends the round. This matters
    /// only to `eight`.
    pub held: bool,
}

impl Summary {
    #[inline(always)]
    pub fn open(&self) -> u32 {
        let [voltorbs, ones, twos, threes] = self.seen;
        voltorbs & ones | twos & threes | (voltorbs | ones) & (twos | threes)
    }

    #[inline(always)]
    pub fn multipliers(&self) -> u32 {
        self.seen[2] | self.seen[3]
    }

    /// The known cards that are not Voltorbs.
    #[inline(always)]
    pub fn known(&self) -> u32 {
        ALL_CARDS & !self.open() & !self.seen[0]
    }

    #[inline(always)]
    pub fn sample(&self) -> Planes {
        unpacked(self.sample)
    }
}

/// A set whose boards are on the [`Stack`]. It lasts until another part of its parent is entered.
#[derive(Clone, Copy)]
pub(super) struct Set {
    pub summary: Summary,
    first_share: usize,
    shares_end: usize,
    blocks_end: usize,
}

impl std::ops::Deref for Set {
    type Target = Summary;

    #[inline(always)]
    fn deref(&self) -> &Summary {
        &self.summary
    }
}

/// The sets along one line of play.
pub(super) struct Stack {
    /// The blocks. Those from `blocks_end` on are unused.
    blocks: LeasedVec<Block>,
    blocks_end: usize,
    shares: LeasedVec<Share>,
}

impl Stack {
    /// A stack with `boards` on it, and the set of all of them. Boards of equal worth should be
    /// adjacent.
    pub fn new(boards: &[Board], meter: &Meter) -> Result<(Self, Set), Stop> {
        let mut stack = Self {
            blocks: LeasedVec::new(meter),
            blocks_end: 0,
            shares: LeasedVec::new(meter),
        };
        let mut summary = Summary::default();
        let runs = boards.chunk_by(|a, b| a.worth == b.worth);
        for boards in runs.flat_map(|run| run.chunks(64)) {
            let mut words = [0; 64];
            for (word, board) in words.iter_mut().zip(boards) {
                *word = packed(board.planes);
                summary.seen = union(summary.seen, board.planes);
            }
            stack.push_block(&words[..boards.len()], boards[0].worth)?;
            summary.sample = words[0];
            summary.worth += boards[0].worth * boards.len() as f64;
        }
        summary.count = boards.len() as u32;
        let all = stack.top(summary, 0);
        Ok((stack, all))
    }

    #[inline(always)]
    fn top(&self, summary: Summary, first_share: usize) -> Set {
        Set {
            summary,
            first_share,
            shares_end: self.shares.len(),
            blocks_end: self.blocks_end,
        }
    }

    #[inline(always)]
    fn push_block(&mut self, boards: &[u64], worth: f64) -> Result<(), Stop> {
        self.shares.push(Share {
            block: self.blocks_end,
            boards: u64::MAX >> (64 - boards.len()),
        })?;
        if self.blocks_end == self.blocks.len() {
            self.blocks.push(Block::EMPTY)?;
        }
        self.blocks[self.blocks_end].fill(boards, worth);
        self.blocks_end += 1;
        Ok(())
    }

    #[inline(always)]
    fn shares(&self, set: &Set) -> impl Iterator<Item = (&Block, u64)> {
        let shares = self.shares[set.first_share..set.shares_end].iter();
        shares.map(|share| (&self.blocks[share.block], share.boards))
    }

    pub fn boards(&self, set: &Set) -> impl Iterator<Item = Board> {
        self.shares(set).flat_map(|(block, boards)| {
            each_bit(boards).map(|place| Board {
                planes: unpacked(block.boards[place]),
                worth: block.worth,
            })
        })
    }

    /// For each of `cards`, the worth of the boards on which it is a Voltorb.
    #[inline(always)]
    pub fn risks(&self, set: &Set, cards: u32) -> [f64; LANES] {
        let mut risks = [0.0; LANES];
        for (block, boards) in self.shares(set) {
            for card in each(cards) {
                let count = (boards & block.having(card, 0)).count_ones();
                risks[card % LANES] += block.worth * f64::from(count);
            }
        }
        risks
    }

    /// Those of `cards` that are Voltorbs whenever `card` is.
    #[inline(always)]
    pub fn dominated_by(&self, set: &Set, card: usize, mut cards: u32) -> u32 {
        for (block, boards) in self.shares(set) {
            let boards = boards & block.having(card, 0);
            if boards == 0 {
                continue;
            }
            // The first and the last board differ most, and usually leave no card.
            let [first, last] = [boards.trailing_zeros(), boards.ilog2()];
            cards &= unpacked(block.boards[first as usize] | block.boards[last as usize])[0];
            if cards == 0 {
                break;
            }
            let [_, ones, twos, threes] = block.seen(boards);
            cards &= !(ones | twos | threes);
        }
        cards
    }

    /// The part of `set` in which `card` has `value`.
    #[inline(always)]
    pub fn part(&self, set: &Set, card: usize, value: usize) -> Summary {
        let mut part = Summary::default();
        for (block, boards) in self.shares(set) {
            let boards = boards & block.having(card, value);
            if boards != 0 {
                part.seen = union(part.seen, block.seen(boards));
                part.sample = block.boards[boards.trailing_zeros() as usize];
                part.count += boards.count_ones();
                part.worth += block.worth * f64::from(boards.count_ones());
            }
        }
        part
    }

    /// Pushes the part of `set` in which `card` has `value`. It replaces everything that was pushed
    /// after `set`.
    #[inline(always)]
    pub fn enter(
        &mut self,
        set: &Set,
        (card, value): (usize, usize),
        part: Summary,
    ) -> Result<Set, Stop> {
        self.shares.truncate(set.shares_end);
        self.blocks_end = set.blocks_end;
        let (mut worth, mut worths) = (f64::NAN, 0);
        for place in set.first_share..set.shares_end {
            let Share { block, boards } = self.shares[place];
            let boards = boards & self.blocks[block].having(card, value);
            if boards != 0 {
                self.shares.push(Share { block, boards })?;
                worths += usize::from(self.blocks[block].worth != worth);
                worth = self.blocks[block].worth;
            }
        }
        let loose = self.top(part, set.shares_end);
        let blocks_if_packed = part.count as usize / 64 + worths;
        if 2 * blocks_if_packed > loose.shares_end - loose.first_share {
            return Ok(loose);
        }
        self.pack(&loose)?;
        Ok(self.top(part, loose.shares_end))
    }

    #[inline(always)]
    fn pack(&mut self, set: &Set) -> Result<(), Stop> {
        let (mut words, mut count, mut worth) = ([0; 64], 0, 0.0);
        for place in set.first_share..set.shares_end {
            let Share { block, boards } = self.shares[place];
            if count > 0 && self.blocks[block].worth != worth {
                self.push_block(&words[..std::mem::take(&mut count)], worth)?;
            }
            worth = self.blocks[block].worth;
            for board in each_bit(boards) {
                if count == 64 {
                    self.push_block(&words[..std::mem::take(&mut count)], worth)?;
                }
                words[count % 64] = self.blocks[block].boards[board % 64];
                count += 1;
            }
        }
        self.push_block(&words[..count], worth)
    }
}

#[cfg(test)]
mod tests {
    use puzzlepipe_search::Rng;

    use super::*;

    #[test]
    fn a_transposed_bit_has_its_row_and_column_swapped() {
        let mut rng = Rng::new(1, 0);
        let before: [u64; 64] = std::array::from_fn(|_| rng.below(usize::MAX) as u64);
        let mut after = before;
        transpose(&mut after);
        for (row, column) in (0..64 * 64).map(|bit| (bit / 64, bit % 64)) {
            assert_eq!(before[row] >> column & 1, after[column] >> row & 1);
        }
    }
}
