//! Recognises tubes among other lists. This only locates the puzzles, and does not decide how they
//! are read.

use puzzlepipe_ballsort::{HIDDEN, MAX_HEIGHT, MAX_TUBES};

use puzzlepipe_document::Fit;

use super::listed::{Listed, looks_blank};

impl Listed<'_> {
    /// How well these lists fit as tubes, whichever way up they are listed or drawn.
    pub fn fit(&self) -> Fit {
        let is_free = |place: &Option<std::borrow::Cow<str>>| {
            place.as_deref().is_none_or(super::listed::is_blank)
        };
        match self.fit_of_rows() {
            // Fewer rows are as likely to be a Vexed board.
            fit if fit == Fit::Valid || self.tubes.len() < 3 => fit,
            fit => {
                let columns = Listed::new(self.columns(), self.stated.clone());
                let has_empty_tube = columns
                    .tubes
                    .iter()
                    .any(|column| column.iter().all(is_free));
                let has_no_gap =
                    |column: &super::listed::Places| column.iter().is_sorted_by_key(is_free);
                if has_empty_tube
                    && columns.tubes.iter().all(has_no_gap)
                    && columns.fit_of_rows() == Fit::Valid
                {
                    Fit::Valid
                } else {
                    fit
                }
            }
        }
    }

    /// Whether these lists could equally be moves or positions: each has two places, and none is
    /// known to be free.
    pub fn may_be_pairs(&self) -> bool {
        let stated = &self.stated;
        let is_stated = stated
            .capacity
            .map_or(stated.empty.or(stated.total).is_some(), |capacity| {
                capacity == 2
            });
        let is_padding = |(symbol, _): &(&str, usize)| {
            looks_blank(symbol) && self.has_tube_of(symbol) && self.has_only_at_one_end(symbol)
        };
        self.longest() == 2
            && self.is_rectangle()
            && !is_stated
            && !self.symbols().iter().any(is_padding)
    }

    fn fit_of_rows(&self) -> Fit {
        let longest = self.longest();
        let symbols = self.symbols();
        let colours = || {
            symbols
                .iter()
                .filter(|(name, times)| *times == longest || !looks_blank(name))
        };
        if !(2..=MAX_HEIGHT).contains(&longest) || !(2..=MAX_TUBES).contains(&self.tubes.len()) {
            return Fit::No;
        }
        if symbols.len() < 2 {
            return Fit::Faint;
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
        let is_whole = (longest >= 3
            && total.is_multiple_of(longest)
            && has_enough
            && colours().all(fills_tubes))
            || !self.stated.heights.is_empty();
        let height = colours().map(|(_, times)| *times).min().unwrap_or(0);
        let is_even = colours().all(|(_, times)| *times == height) && height >= longest;
        let is_sorted = self
            .tubes
            .iter()
            .all(|tube| tube.windows(2).all(|pair| pair[0] == pair[1]));
        if (is_even || is_whole) && colours().count() >= 2 && !is_sorted {
            return Fit::Valid;
        }

        // The fit is near if less than a quarter of the balls are wrong, extra or missing.
        let filled_tubes = (total + longest / 2) / longest;
        let mut counts: Vec<usize> = colours().map(|(_, times)| *times).collect();
        counts.sort_unstable_by_key(|&times| std::cmp::Reverse(times));
        let right: usize = counts
            .iter()
            .take(filled_tubes)
            .map(|&times| times.min(longest))
            .sum();
        match 4 * right > 3 * total.max(filled_tubes * longest) {
            _ if is_sorted => Fit::Faint,
            true => Fit::Near,
            false => Fit::No,
        }
    }
}
