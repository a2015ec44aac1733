//! Converts between the tubes that a level lists and its puzzle. Nothing here guesses: whatever the
//! layout and the level leave open is an error.

use std::borrow::Cow;

use itertools::Itertools;
use puzzlepipe_api::text::count;
use puzzlepipe_api::{Diagnostic, EditError, Game, Meaning, codes};
use puzzlepipe_ballsort::{HIDDEN, MAX_HEIGHT, MAX_TUBES, Rule, Tubes};
use puzzlepipe_document::Setting;

use super::layout::{CAPACITY, EMPTY, TubesLayout};
use super::listed::{Listed, Places, looks_blank, place};

fn leaving_out(tubes: usize) -> Meaning {
    Meaning::under(
        &EMPTY,
        tubes as u64,
        format!("It leaves out {}", count(tubes, "empty tube")),
    )
}

/// The heights that tubes could have if nothing states it. `plain` has the height that its counts suggest.
fn heights_by_counts(plain: &Tubes) -> Vec<usize> {
    let named = plain.named();
    let longest = named.iter().map(Vec::len).max().unwrap_or(0);
    let by_counts = plain.height();
    let is_valid = |height: &usize| {
        *height <= MAX_HEIGHT
            && Tubes::new(&named, Some(*height), None).is_ok_and(|tubes| tubes.fault().is_none())
    };
    // The hidden balls may be what each colour lacks.
    if named.iter().flatten().any(|name| *name == HIDDEN) {
        let are_all_full = named
            .iter()
            .all(|tube| tube.is_empty() || tube.len() == longest);
        return match (are_all_full, by_counts == longest) {
            (true, false) if is_valid(&longest) => vec![longest],
            (false, true) if is_valid(&(longest + 1)) && is_valid(&longest) => {
                vec![longest, longest + 1]
            }
            _ => vec![by_counts],
        };
    }
    // Each colour may fill several tubes.
    let lower = (longest.max(2)..by_counts)
        .filter(|&height| by_counts.is_multiple_of(height) && is_valid(&height));
    lower.chain([by_counts]).collect()
}

/// Whether the height of `tubes` must be stated, because a reader would infer another height or
/// several.
pub(super) fn needs_capacity(tubes: &Tubes) -> bool {
    tubes.is_uneven()
        || !Tubes::new(&tubes.named(), None, None)
            .is_ok_and(|plain| heights_by_counts(&plain) == [tubes.height()])
}

impl TubesLayout {
    fn is_upright(&self) -> bool {
        self.upright == Some(true)
    }

    fn is_free(&self, place: &Option<Cow<str>>) -> bool {
        place.is_none() || place.as_deref() == self.padding.as_deref()
    }

    /// Whether a symbol of the file is a free place.
    pub(super) fn is_padding(&self, symbol: &str) -> bool {
        self.is_free(&place(symbol.into()))
    }

    /// Whether each tube of `level` lists its free places.
    fn is_padded(&self, level: &Listed) -> bool {
        self.is_upright()
            || (level.is_even()
                && level.longest() > 1
                && level
                    .tubes
                    .iter()
                    .flatten()
                    .any(|place| self.is_free(place)))
    }

    pub(super) fn is_top_first(&self, level: &Listed) -> Option<bool> {
        if self.is_upright() {
            Some(false)
        } else {
            Setting::resolve(&self.top_first, level.stated.is_top_first)
        }
    }

    pub(super) fn rule_of(&self, level: &Listed) -> Option<Rule> {
        Setting::resolve(&self.rule, level.stated.rule)
    }

    /// The balls of each tube, from the bottom.
    fn balls<'p>(
        &self,
        tubes: &'p [Places],
        is_top_first: bool,
    ) -> Result<Vec<Vec<&'p str>>, Diagnostic> {
        let balls = |(places, number): (&'p Places, u32)| {
            let mut balls: Vec<&str> = places
                .iter()
                .filter(|place| !self.is_free(place))
                .flat_map(Option::as_deref)
                .collect();
            let free = places.len() - balls.len();
            let above = if is_top_first {
                &places[..free]
            } else {
                &places[balls.len()..]
            };
            if !above.iter().all(|place| self.is_free(place)) {
                let (end, flag) = if is_top_first {
                    ("bottom", "--bottom-first")
                } else {
                    ("top", "--top-first")
                };
                let message = format!(
                    "tube {number} has a ball above an empty place; if the tubes are listed from the {end}, pass `{flag}`"
                );
                return Err(codes::SYNTAX.says(message));
            }
            if is_top_first {
                balls.reverse();
            }
            Ok(balls)
        };
        tubes.iter().zip(1..).map(balls).collect()
    }

    /// The tubes that `level` lists, once for each height that they could have.
    pub(super) fn listed_tubes(&self, level: &Listed) -> Result<Vec<Tubes>, Diagnostic> {
        let rows: Cow<[Places]> = if self.is_upright() {
            level.columns().into()
        } else {
            level.tubes[..].into()
        };
        let mut balls = self.balls(&rows, self.is_top_first(level) == Some(true))?;
        let stated = &level.stated;
        let is_fixed = matches!(self.capacity, Some(Setting::Fixed(_)));
        if let Some(&tallest) = stated.heights.iter().max().filter(|_| !is_fixed) {
            let mut heights = stated
                .heights
                .iter()
                .map(|&height| height as usize)
                .collect_vec();
            // The list may be longer than the tubes that are listed, if it counts the empty ones too.
            if heights.len() >= balls.len() {
                balls.resize(heights.len().min(MAX_TUBES + 1), Vec::new());
                heights.resize(balls.len(), tallest as usize);
            }
            return Ok(vec![Tubes::with_heights(&balls, &heights, None)?]);
        }
        let known = Setting::resolve(&self.capacity, stated.capacity).map(|height| height as usize);
        if stated.capacity.is_some() {
            return Ok(vec![Tubes::new(&balls, known, None)?]);
        }
        // A colour with more balls than any tube holds fills several.
        let longest = balls.iter().map(Vec::len).max();
        let plain = Tubes::new(&balls, None, None)
            .or_else(|_| Tubes::new(&balls, known.or(longest), None))?;
        let padded_to = self
            .is_padded(level)
            .then(|| rows.first().map_or(0, Vec::len));
        let heights = known
            .or(padded_to)
            .map_or_else(|| heights_by_counts(&plain), |height| vec![height]);
        // A height that the colours imply is not stated in the puzzle.
        if heights == [plain.height()] {
            return Ok(vec![plain]);
        }
        heights
            .into_iter()
            .map(|height| Tubes::new(&balls, Some(height), None))
            .collect()
    }

    /// How many empty tubes `level` leaves out.
    fn left_out(&self, level: &Listed, listed: &Tubes) -> Result<usize, Diagnostic> {
        if let Some(Setting::Fixed(given)) = self.empty {
            return Ok(given as usize);
        }
        let spare = listed.free_places() / listed.height().max(1);
        let tubes = listed.heights().len();
        let stated = &level.stated;
        let by_total = stated
            .total
            .and_then(|total| (total as usize).checked_sub(tubes));
        let ambiguous = |message: String, counts: Vec<usize>| {
            let message =
                format!("{message}; say with `--empty N` how many empty tubes are left out");
            Err(codes::AMBIGUOUS
                .says(message)
                .with_meanings(counts.into_iter().map(leaving_out)))
        };
        match (stated.empty.map(|empty| empty as usize), by_total) {
            (Some(empty), Some(missing)) if empty == spare + missing => Ok(missing),
            (Some(empty @ 1..), Some(missing)) => {
                let message = format!(
                    "the file states {} and {} in all, and lists {tubes}",
                    count(empty, "empty tube"),
                    tubes + missing
                );
                ambiguous(message, vec![missing, empty])
            }
            (Some(empty), None) if empty == spare || empty == 0 => Ok(0),
            (Some(empty), None) if spare == 0 => Ok(empty),
            (Some(empty), None) => {
                let counts = [Some(empty), empty.checked_sub(spare)]
                    .into_iter()
                    .flatten();
                ambiguous(
                    format!(
                        "the file states {}, and lists {spare}",
                        count(empty, "empty tube")
                    ),
                    counts.collect(),
                )
            }
            (_, Some(missing @ 1..)) => Ok(missing),
            _ if listed.free_places() == 0 && !listed.is_won() => {
                ambiguous("the tubes have no free place".to_owned(), vec![1, 2, 3])
            }
            _ => Ok(0),
        }
    }

    fn with_empty_tubes(&self, level: &Listed, listed: Tubes) -> Result<Tubes, Diagnostic> {
        let added = self.left_out(level, &listed)?.min(MAX_TUBES);
        if added == 0 {
            return Ok(listed);
        }
        let mut balls = listed.named();
        balls.resize(balls.len() + added, Vec::new());
        if !listed.is_uneven() {
            return Tubes::new(&balls, listed.capacity(), None);
        }
        let mut heights = listed.heights();
        heights.resize(balls.len(), listed.height());
        Tubes::with_heights(&balls, &heights, None)
    }

    fn with_own_rules(&self, level: &Listed, tubes: Tubes) -> Result<Tubes, Diagnostic> {
        let mut rules = level.stated.rules.clone();
        rules.whole_run |= self.whole_run == Some(Setting::Fixed(true));
        if rules.are_plain() {
            return Ok(tubes);
        }
        let named = tubes.named();
        // Files with numbers for colours have a number for "any colour" too.
        let means_any = |name: &mut String| {
            looks_blank(name) && !named.iter().flatten().any(|ball| ball == name)
        };
        rules
            .only
            .iter_mut()
            .for_each(|only| _ = only.take_if(means_any));
        let rules = rules.extended(level.tubes.len(), named.len());
        tubes.with_rules(rules)
    }

    /// The puzzle of a level. Tubes with wrong colour counts are returned unchanged, since the
    /// game's own validation explains them best.
    pub(super) fn puzzle_of(&self, level: &Listed) -> Result<Tubes, Diagnostic> {
        let listed = self
            .listed_tubes(level)?
            .into_iter()
            .exactly_one()
            .map_err(|all| {
                let heights = all.map(|tubes| tubes.height()).collect_vec();
                let meaning = |height: &usize| {
                    Meaning::under(
                        &CAPACITY,
                        *height as u64,
                        format!("Each tube holds {height}"),
                    )
                };
                let message = format!(
                    "each tube may hold {} balls; pass `--capacity N`",
                    heights.iter().join(" or ")
                );
                codes::AMBIGUOUS
                    .says(message)
                    .with_meanings(heights.iter().map(meaning))
            })?;
        let rule = self.rule_of(level);
        if listed.fault().is_some() {
            return Ok(listed.with_rule(rule));
        }
        let tubes = self.with_own_rules(level, self.with_empty_tubes(level, listed)?)?;
        if !self.paths.is_native && (rule.is_none() || self.is_top_first(level).is_none()) {
            return Err(codes::AMBIGUOUS.says(
                "the level needs its order and its rule; pass `--bottom-first` or `--top-first`, and `--rule ball` or `--rule water`",
            ));
        }
        Ok(tubes.with_rule(rule))
    }

    /// Whether `level` must state its rule to be played by the rule of `tubes`, both with this
    /// layout and with no flags.
    pub(super) fn must_state_rule(&self, level: &Listed, tubes: &Tubes) -> bool {
        [level.stated.rule, self.rule_of(level)]
            .into_iter()
            .any(|rule| rule.unwrap_or_default() != tubes.rule().unwrap_or_default())
    }

    /// `tubes` under the rule of the level `like`, for a file that can't state another.
    pub(super) fn under_rule_of(&self, tubes: Tubes, like: &Listed) -> Result<Tubes, EditError> {
        let of_file = self.rule_of(like);
        if tubes.rule().unwrap_or_default() != of_file.unwrap_or_default() {
            let rule = of_file.unwrap_or_default().name();
            return Err(EditError::Misfit(format!("the file is played by the {rule} rule, and this level is not; pass `--rule {rule}`").into()));
        }
        if self.whole_run == Some(Setting::Fixed(true))
            && !tubes.rules().is_some_and(|rules| rules.whole_run)
        {
            return Err(EditError::Misfit(
                "the file pours only whole runs, and this level does not".into(),
            ));
        }
        Ok(tubes.with_rule(of_file))
    }

    /// The rows to write for `tubes`, in the style of the level `like`. `None` is a free place.
    pub(super) fn listing<'t>(&self, tubes: &'t Tubes, like: &Listed) -> Vec<Vec<Option<&'t str>>> {
        let mut balls = tubes.named();
        let old = self.puzzle_of(like).map_or(0, |old| old.heights().len());
        let left_out = if self.is_upright() {
            0
        } else {
            old.saturating_sub(like.tubes.len())
        };
        let is_counted = left_out > 0 && !matches!(self.empty, Some(Setting::Fixed(_)));
        for _ in 0..if is_counted { MAX_TUBES } else { left_out } {
            balls.pop_if(|tube| tube.is_empty());
        }

        // Some files mark only an empty tube, with one symbol or a few.
        let marks = like
            .tubes
            .iter()
            .find(|tube| tube.iter().all(|place| self.is_free(place)))
            .map_or(0, Vec::len);
        let is_padded = self.is_padded(like);
        let row = |(balls, height): (Vec<&'t str>, usize)| {
            let places = if is_padded {
                height
            } else if balls.is_empty() {
                marks
            } else {
                0
            };
            let mut row: Vec<_> = balls.into_iter().map(Some).collect();
            row.resize(places.max(row.len()), None);
            if self.is_top_first(like) == Some(true) {
                row.reverse();
            }
            row
        };
        let rows: Vec<Vec<_>> = balls.into_iter().zip(tubes.heights()).map(row).collect();
        if !self.is_upright() {
            return rows;
        }
        (0..tubes.height())
            .rev()
            .map(|at| {
                rows.iter()
                    .map(|tube| tube.get(at).copied().flatten())
                    .collect()
            })
            .collect()
    }
}
