//! How the game deals boards, and how it moves between levels.

use puzzlepipe_search::Rng;

use crate::{Deal, Round};

/// The numbers of Voltorbs, twos and threes.
type Cards = (u32, u32, u32);

/// The numbers of free cards, in one line and in total, at which the game rejects a shuffle, and
/// the number of shuffles that it accepts.
type Filter = (u32, u32, u64);

/// The ten board types of each level: five sets of cards, each under two filters.
const TYPES: [[(Cards, [Filter; 2]); 5]; 8] = [
    [
        ((6, 3, 1), [(3, 3, 1_732_660_000), (3, 3, 1_732_660_000)]),
        ((6, 0, 3), [(2, 2, 81_056_200), (2, 2, 81_056_200)]),
        ((6, 5, 0), [(3, 4, 1_407_876_600), (3, 4, 1_407_876_600)]),
        ((6, 2, 2), [(3, 3, 2_598_990_000), (3, 3, 2_598_990_000)]),
        ((6, 4, 1), [(3, 4, 7_039_383_000), (3, 4, 7_039_383_000)]),
    ],
    [
        ((7, 1, 3), [(2, 3, 3_245_678_400), (2, 2, 2_684_683_200)]),
        ((7, 6, 0), [(3, 4, 5_722_702_400), (3, 3, 4_495_352_000)]),
        ((7, 3, 2), [(2, 3, 17_146_024_000), (2, 2, 14_348_488_000)]),
        ((7, 0, 4), [(2, 3, 811_419_600), (2, 2, 671_170_800)]),
        ((7, 5, 1), [(3, 4, 34_336_214_400), (3, 3, 26_972_112_000)]),
    ],
    [
        ((8, 2, 3), [(2, 3, 34_839_212_000), (2, 2, 32_177_972_000)]),
        ((8, 7, 0), [(3, 4, 12_979_316_000), (3, 3, 11_677_150_400)]),
        (
            (8, 4, 2),
            [(3, 4, 145_577_634_000), (3, 3, 128_566_014_000)],
        ),
        ((8, 1, 4), [(2, 3, 17_419_606_000), (2, 2, 16_088_986_000)]),
        ((8, 6, 1), [(4, 3, 81_740_052_800), (3, 3, 81_740_052_800)]),
    ],
    [
        (
            (8, 3, 3),
            [(4, 3, 171_421_352_000), (3, 3, 171_421_352_000)],
        ),
        ((8, 0, 5), [(2, 3, 3_483_921_200), (2, 2, 3_217_797_200)]),
        ((10, 8, 0), [(4, 5, 18_355_191_900), (4, 4, 17_976_411_900)]),
        (
            (10, 5, 2),
            [(3, 4, 335_965_442_400), (3, 3, 331_634_822_400)],
        ),
        (
            (10, 2, 4),
            [(3, 4, 204_113_718_000), (3, 3, 199_722_318_000)],
        ),
    ],
    [
        (
            (10, 7, 1),
            [(4, 5, 146_841_535_200), (4, 4, 143_811_295_200)],
        ),
        (
            (10, 4, 3),
            [(3, 4, 559_942_404_000), (3, 3, 552_724_704_000)],
        ),
        ((10, 1, 5), [(3, 4, 81_645_487_200), (3, 3, 79_888_927_200)]),
        ((10, 9, 0), [(4, 5, 13_300_405_700), (4, 4, 13_159_573_700)]),
        (
            (10, 6, 2),
            [(4, 5, 513_945_373_200), (4, 4, 503_339_533_200)],
        ),
    ],
    [
        (
            (10, 3, 4),
            [(3, 4, 559_942_404_000), (3, 3, 552_724_704_000)],
        ),
        ((10, 0, 6), [(3, 4, 13_607_581_200), (3, 3, 13_314_821_200)]),
        (
            (10, 8, 1),
            [(4, 5, 119_703_651_300), (4, 4, 118_436_163_300)],
        ),
        (
            (10, 5, 3),
            [(4, 5, 1_027_890_746_400), (4, 4, 1_006_679_066_400)],
        ),
        (
            (10, 2, 5),
            [(3, 4, 335_965_442_400), (3, 3, 331_634_822_400)],
        ),
    ],
    [
        (
            (10, 7, 2),
            [(4, 5, 478_814_605_200), (4, 4, 473_744_653_200)],
        ),
        (
            (10, 4, 4),
            [(4, 5, 1_284_863_433_000), (4, 4, 1_258_348_833_000)],
        ),
        ((13, 1, 6), [(3, 4, 25_901_458_800), (3, 3, 25_901_458_800)]),
        ((13, 9, 1), [(5, 6, 3_265_542_000), (5, 5, 3_265_542_000)]),
        (
            (10, 6, 3),
            [(4, 5, 1_117_234_078_800), (4, 4, 1_105_404_190_800)],
        ),
    ],
    [
        ((10, 0, 7), [(3, 4, 15_998_354_400), (3, 3, 15_792_134_400)]),
        (
            (10, 8, 2),
            [(5, 6, 400_990_788_900), (5, 5, 394_129_278_900)],
        ),
        (
            (10, 5, 4),
            [(4, 5, 1_675_851_118_200), (4, 4, 1_658_106_286_200)],
        ),
        (
            (10, 2, 6),
            [(4, 5, 513_945_373_200), (4, 4, 503_339_533_200)],
        ),
        (
            (10, 7, 3),
            [(5, 6, 1_069_308_770_400), (5, 5, 1_051_011_410_400)],
        ),
    ],
];

fn types(level: u8) -> impl Iterator<Item = (Cards, Filter)> {
    let sets = TYPES
        .get(usize::from(level).wrapping_sub(1))
        .into_iter()
        .flatten();
    sets.flat_map(|&(cards, filters)| filters.map(|filter| (cards, filter)))
}

/// The properties of a board that decide whether the game accepts it.
#[derive(Clone, Copy)]
pub(crate) struct Profile {
    pub cards: Cards,
    /// Twos and threes whose row or column has no Voltorb.
    pub free: u32,
    pub most_free_in_a_line: u32,
}

/// The cards of a line, one bit each.
pub(crate) const fn line_mask(line: usize) -> u32 {
    if line < 5 {
        31 << (5 * line)
    } else {
        0x10_8421 << (line - 5)
    }
}

/// The cards whose row or column has none of `voltorbs`.
pub(crate) fn free_cards(voltorbs: u32) -> u32 {
    (0..10)
        .map(line_mask)
        .filter(|line| line & voltorbs == 0)
        .fold(0, |free, line| free | line)
}

impl Profile {
    /// The profile of a board that is given as a bit set of cards for each value.
    pub fn new([voltorbs, _, twos, threes]: [u32; 4]) -> Self {
        let free = (twos | threes) & free_cards(voltorbs);
        Self {
            cards: (
                voltorbs.count_ones(),
                twos.count_ones(),
                threes.count_ones(),
            ),
            free: free.count_ones(),
            most_free_in_a_line: (0..10)
                .map(|line| (free & line_mask(line)).count_ones())
                .fold(0, u32::max),
        }
    }

    pub fn of(deal: &Deal) -> Self {
        Self::new([0, 1, 2, 3].map(|value| {
            (0..25)
                .filter(|&card| deal.0[card] == value)
                .map(|card| 1 << card)
                .sum()
        }))
    }

    fn passes(&self, cards: Cards, (in_a_line, in_all, _): Filter) -> bool {
        self.cards == cards && self.most_free_in_a_line < in_a_line && self.free < in_all
    }

    /// Ten times the chance that the game deals one given board of this profile.
    pub fn weight(&self, level: u8) -> f64 {
        types(level)
            .filter(|&(cards, filter)| self.passes(cards, filter))
            .map(|(_, filter)| 1.0 / filter.2 as f64)
            .sum()
    }
}

/// A board as the game deals it; `None` unless `level` is 1 to 8.
pub fn deal(level: u8, rng: &mut Rng) -> Option<Deal> {
    let (cards, filter) = types(level).nth(rng.below(10))?;
    let special = [(0, cards.0), (2, cards.1), (3, cards.2)];
    let mut values = special
        .into_iter()
        .flat_map(|(value, count)| std::iter::repeat_n(value, count as usize));
    let mut deal = Deal(std::array::from_fn(|_| values.next().unwrap_or(1)));
    loop {
        rng.shuffle(&mut deal.0);
        if Profile::of(&deal).passes(cards, filter) {
            return Some(deal);
        }
    }
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Every 2 and 3 was flipped.
    Won,
    /// A Voltorb was flipped.
    Lost,
    /// The player kept the coins.
    Quit,
}

impl Round {
    /// How the round ends if the player stops now.
    pub fn ending(&self) -> Ending {
        match (self.is_lost(), self.is_cleared()) {
            (true, _) => Ending::Lost,
            (_, true) => Ending::Won,
            _ => Ending::Quit,
        }
    }
}

/// What the game remembers between rounds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Career {
    /// Rounds in a row with eight flips or more and no loss.
    pub(crate) streak: u32,
}

impl Career {
    /// Records a round at `level` with this many safe flips, and returns the next level.
    pub fn next_level(&mut self, level: u8, ending: Ending, safe_flips: u32) -> u8 {
        self.streak = if ending != Ending::Lost && safe_flips >= 8 {
            self.streak.saturating_add(1)
        } else {
            0
        };
        match ending {
            _ if self.streak >= 5 && level >= 5 => 8,
            Ending::Won if level >= 8 => 8,
            Ending::Won => (level + 1).min(7),
            Ending::Lost | Ending::Quit => safe_flips.min(level.into()).clamp(1, 7) as u8,
        }
    }
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashMap;

    use super::*;

    fn binomial(n: u32, k: u32) -> u64 {
        if k > n {
            0
        } else {
            (0..u64::from(k)).fold(1, |ways, i| ways * (u64::from(n) - i) / (i + 1))
        }
    }

    /// The accepted shuffles in which just the first `rows` rows and `columns` columns have no
    /// Voltorb.
    fn accepted_with(
        rows: usize,
        columns: usize,
        (voltorbs, twos, threes): Cards,
        (in_a_line, in_all, _): Filter,
    ) -> u64 {
        // Ways to place the Voltorbs in the other rows, by their count and the columns that they
        // hit.
        let mut ways = FxHashMap::from_iter([((0, 0), 1)]);
        for _ in rows..5 {
            let before = std::mem::take(&mut ways);
            for (&(placed, hit), count) in &before {
                (1..32_u32 >> columns).for_each(|row| {
                    *ways
                        .entry((placed + row.count_ones(), hit | row))
                        .or_insert(0) += count
                });
            }
        }
        let layouts: u64 = ways.get(&(voltorbs, 31 >> columns)).copied().unwrap_or(0);
        // Sets of free cards that the filter lets pass, grown one card at a time; the other
        // multipliers go anywhere.
        let free = (0..rows)
            .chain(5..5 + columns)
            .map(line_mask)
            .fold(0, |free, line| free | line);
        let elsewhere = (25 - free.count_ones()).saturating_sub(voltorbs);
        let (mut sets, mut placings) = (vec![0_u32], 0);
        for size in (0..in_all.min(twos + threes + 1)).take_while(|_| layouts > 0) {
            placings += sets.len() as u64 * binomial(elsewhere, twos + threes - size);
            let grown = sets.iter().flat_map(|&set| {
                (0..25)
                    .map(|card| 1 << card)
                    .filter(move |&card| card > set && card & free != 0)
                    .map(move |card| set | card)
            });
            sets = grown
                .filter(|set| (0..10).all(|line| (set & line_mask(line)).count_ones() < in_a_line))
                .collect();
        }
        layouts * placings * binomial(twos + threes, threes)
    }

    #[test]
    fn the_accepted_counts_follow_from_the_rules() {
        for (cards, filter) in (1..=8).flat_map(types) {
            let clear_lines = (0..5).flat_map(|rows| (0..5).map(move |columns| (rows, columns)));
            let ways = |(rows, columns)| {
                binomial(5, rows)
                    * binomial(5, columns)
                    * accepted_with(rows as usize, columns as usize, cards, filter)
            };
            assert_eq!(clear_lines.map(ways).sum::<u64>(), filter.2, "{cards:?}");
        }
    }

    #[test]
    fn levels_follow_the_game() {
        let next = |level, ending, flips| Career::default().next_level(level, ending, flips);
        assert_eq!(
            [1, 6, 7, 8].map(|level| next(level, Ending::Won, 5)),
            [2, 7, 7, 8]
        );
        assert_eq!(
            [0, 3, 9].map(|flips| next(5, Ending::Lost, flips)),
            [1, 3, 5]
        );
        assert_eq!(next(8, Ending::Quit, 9), 7);
        let mut career = Career::default();
        assert_eq!(
            [1, 2, 3, 4, 5].map(|level| career.next_level(level, Ending::Won, 8)),
            [2, 3, 4, 5, 8]
        );
    }
}
