//! Telling tubes from other lists of words.

use puzzlepipe_ballsort::{HIDDEN, MAX_HEIGHT, MAX_TUBES};

use super::{Listed, looks_blank};
use crate::fit::Fit;

impl Listed<'_> {
    /// Whether these are tubes at all, whichever way up they are listed.
    pub fn fit(&self) -> Fit {
        let longest = self.longest();
        let symbols = self.symbols();
        let colours = || {
            symbols
                .iter()
                .filter(|(name, times)| *times == longest || !looks_blank(name))
        };
        if !(2..=MAX_HEIGHT).contains(&longest)
            || !(2..=MAX_TUBES).contains(&self.tubes.len())
            || symbols.len() < 2
        {
            return Fit::No;
        }
        let total: usize = colours().map(|(_, times)| *times).sum();
        let has_hidden = symbols.iter().any(|(name, _)| *name == HIDDEN);
        let fills_tubes = |(name, times): &(&str, usize)| {
            *name == HIDDEN
                || if has_hidden {
                    *times <= longest
                } else {
                    times % longest == 0
                }
        };
        // Hidden balls can make up only for what the colours lack.
        let has_enough = !has_hidden || colours().count().saturating_sub(1) * longest <= total;
        let is_whole = longest >= 3
            && total.is_multiple_of(longest)
            && has_enough
            && colours().all(fills_tubes)
            || !self.stated.heights.is_empty();
        let height = colours().map(|(_, times)| *times).min().unwrap_or(0);
        let is_even = colours().all(|(_, times)| *times == height) && height >= longest;
        let odd_ones = symbols.iter().filter(|(_, times)| *times != longest);
        let is_padded = odd_ones.clone().count() == 1
            && self.is_rectangle()
            && odd_ones.clone().all(|(_, times)| times % longest == 0);
        let is_sorted = self
            .tubes
            .iter()
            .all(|tube| tube.windows(2).all(|pair| pair[0] == pair[1]));
        if ((is_even || is_whole) && colours().count() >= 2 || is_padded && symbols.len() >= 3)
            && !is_sorted
        {
            return Fit::Valid;
        }

        // It is near if less than a quarter of the balls are wrong, spare or missing.
        let filled_tubes = (total + longest / 2) / longest;
        let mut counts: Vec<usize> = colours().map(|(_, times)| *times).collect();
        counts.sort_unstable_by_key(|&times| std::cmp::Reverse(times));
        let right: usize = counts
            .iter()
            .take(filled_tubes)
            .map(|&times| times.min(longest))
            .sum();
        if 4 * right > 3 * total.max(filled_tubes * longest) {
            Fit::Near
        } else {
            Fit::No
        }
    }
}
