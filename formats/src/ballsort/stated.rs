//! The keys that say something about a puzzle. `docs/layouts.md` has the same table.

use puzzlepipe_api::keys::is_one_of;
use puzzlepipe_ballsort::{MAX_HEIGHT, Rule, Rules, Tubes};

/// What a key is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fact {
    /// The balls in a full tube.
    Capacity,
    /// How many tubes are empty, whether they are listed or not.
    Empty,
    /// How many tubes there are in all.
    Total,
    TopFirst,
    Order,
    Rule,
}

const KEYS: [(Fact, &[&str]); 6] = [
    (
        Fact::Capacity,
        &[
            "capacity",
            "tubeCapacity",
            "tubeHeight",
            "tubeSize",
            "ballsPerTube",
            "height",
        ],
    ),
    (
        Fact::Empty,
        &[
            "empty",
            "emptyTubes",
            "emptyBottles",
            "emptyTubeCount",
            "numEmpty",
        ],
    ),
    (Fact::Total, &["numTubes", "tubeCount"]),
    (Fact::TopFirst, &["topFirst"]),
    (Fact::Order, &["order"]),
    (Fact::Rule, &["rule", "type", "mode"]),
];

impl Fact {
    pub fn of_key(key: &str) -> Option<Self> {
        KEYS.iter()
            .find(|(_, names)| is_one_of(key, names))
            .map(|(fact, _)| *fact)
    }

    /// Its value for `tubes`, if it is a count.
    pub fn count_in(self, tubes: &Tubes) -> Option<usize> {
        match self {
            Self::Empty => Some(tubes.free_places() / tubes.height().max(1)),
            Self::Capacity => Some(tubes.height()),
            Self::Total => Some(tubes.heights().len()),
            _ => None,
        }
    }
}

/// What a file states besides the balls.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Stated {
    pub capacity: Option<u32>,
    /// A capacity for each tube.
    pub heights: Vec<u32>,
    pub empty: Option<u32>,
    pub total: Option<u32>,
    pub is_top_first: Option<bool>,
    pub rule: Option<Rule>,
    pub rules: Rules,
}

fn fill<T>(slot: &mut Option<T>, value: Option<T>) -> bool {
    let is_taken = slot.is_none() && value.is_some();
    if is_taken {
        *slot = value;
    }
    is_taken
}

impl Stated {
    /// Records `value` for `fact`, and returns whether it was used. The value is ignored if the
    /// fact is already stated, or if it means something else, as `"type": "bonus"` and a `height`
    /// of 720 do.
    pub fn take(&mut self, fact: Fact, value: &str) -> bool {
        let number = || value.trim().trim_end_matches(".0").parse::<u32>().ok();
        let choice = |no: &[&str], yes: &[&str]| {
            is_one_of(value, yes)
                .then_some(true)
                .or(is_one_of(value, no).then_some(false))
        };
        match fact {
            Fact::Capacity => {
                self.heights.is_empty()
                    && fill(
                        &mut self.capacity,
                        number().filter(|height| (1..=MAX_HEIGHT as u32).contains(height)),
                    )
            }
            Fact::Empty => fill(&mut self.empty, number()),
            Fact::Total => fill(&mut self.total, number()),
            Fact::TopFirst => fill(
                &mut self.is_top_first,
                choice(&["false", "no", "0"], &["true", "yes", "1"]),
            ),
            Fact::Order => fill(
                &mut self.is_top_first,
                choice(&["bottomToTop"], &["topToBottom"]),
            ),
            Fact::Rule => fill(&mut self.rule, Rule::named(value)),
        }
    }
}

/// Whether this key, written beside `tubes` in a native file, would change the puzzle that is read
/// back.
pub(super) fn contradicts(key: &str, value: &str, tubes: &Tubes) -> bool {
    let mut stated = Stated::default();
    let Some(fact) = Fact::of_key(key).filter(|&fact| stated.take(fact, value)) else {
        return false;
    };
    let count = stated.capacity.or(stated.empty).or(stated.total);
    count.map(|count| count as usize) != fact.count_in(tubes)
        || stated.is_top_first == Some(true)
        || stated
            .rule
            .is_some_and(|rule| rule != tubes.rule().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_name_with_a_fitting_value_states_something() {
        let states =
            |key, value| Fact::of_key(key).is_some_and(|fact| Stated::default().take(fact, value));
        for (key, value) in [
            ("tube_height", "4"),
            ("NumEmpty", "2"),
            ("order", "top-to-bottom"),
            ("type", "Water"),
        ] {
            assert!(states(key, value), "{key}");
        }
        for (key, value) in [
            ("maxTubeCount", "12"),
            ("scrollToTop", "true"),
            ("backgroundType", "water"),
            ("height", "720"),
            ("order", "3"),
            ("type", "bonus"),
        ] {
            assert!(!states(key, value), "{key}");
        }
    }
}
