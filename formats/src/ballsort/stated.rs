//! What a file says of a puzzle in keys of its own.

use puzzlepipe_api::text::words;
use puzzlepipe_ballsort::{MAX_HEIGHT, Rule, Rules, Tubes};

pub(super) const TUBE_WORDS: [&str; 9] = [
    "tube",
    "bottle",
    "vial",
    "flask",
    "stack",
    "container",
    "jar",
    "glass",
    "beaker",
];
const COUNT_WORDS: [&str; 5] = ["count", "num", "number", "total", "n"];

/// What a key is about, by its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fact {
    /// How many tubes are empty, whether they are listed or not.
    Empty,
    /// The balls in a full tube.
    Height,
    /// How many tubes there are in all.
    Total,
    Colours,
    /// It may name the rule.
    Rule,
    /// It says whether the top comes first.
    TopFirst,
    BottomFirst,
    /// It may name the end that comes first.
    Order,
}

impl Fact {
    pub fn of_key(key: &str) -> Option<Self> {
        let words = words(key);
        let has = |wanted: &[&str]| {
            words.iter().any(|word| {
                wanted.contains(&&**word)
                    || word
                        .strip_suffix('s')
                        .is_some_and(|one| wanted.contains(&one))
            })
        };
        let is_alone = words.len() == 1;
        let is_of_tubes = has(&TUBE_WORDS);
        let is_count = is_alone || has(&COUNT_WORDS);
        let first_of = |end: &str| words.iter().any(|word| word == end) && has(&["first", "to"]);
        Some(match &words[..] {
            _ if has(&["empty", "empties", "spare"]) && (is_of_tubes || is_count) => Self::Empty,
            _ if has(&["capacity"]) || has(&["height", "depth"]) && (is_alone || is_of_tubes) => {
                Self::Height
            }
            _ if is_of_tubes && has(&["ball", "slot", "layer", "unit", "item", "size"]) => {
                Self::Height
            }
            _ if is_of_tubes
                && is_count
                && words
                    .iter()
                    .all(|word| !["full", "filled", "extra", "locked"].contains(&&**word)) =>
            {
                Self::Total
            }
            _ if has(&["color", "colour"]) && is_count => Self::Colours,
            [first, ..] if first == "bottom" && first_of("bottom") => Self::BottomFirst,
            _ if first_of("top") => Self::TopFirst,
            _ if first_of("bottom") => Self::BottomFirst,
            _ if has(&["order", "direction", "orientation"]) => Self::Order,
            _ if has(&["rule", "type", "mode", "variant", "game", "kind"])
                && !has(&["ball", "color", "colour", "skin", "theme"])
                && !is_of_tubes =>
            {
                Self::Rule
            }
            _ => return None,
        })
    }

    /// Its value for `tubes`, if it is a count.
    pub fn count_in(self, tubes: &Tubes) -> Option<usize> {
        match self {
            Self::Empty => Some(tubes.free_places() / tubes.height().max(1)),
            Self::Height => Some(tubes.height()),
            Self::Total => Some(tubes.heights().len()),
            Self::Colours => Some(tubes.colours()),
            _ => None,
        }
    }
}

/// What a file states besides the balls.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Stated {
    /// Under the key `capacity`.
    pub capacity: Option<u32>,
    /// A capacity for each tube.
    pub heights: Vec<u32>,
    pub rule: Option<Rule>,
    pub rules: Rules,
    pub is_top_first: Option<bool>,
    /// The balls in a full tube, under a key that might mean something else.
    pub height: Option<u32>,
    pub empty: Option<u32>,
    pub total: Option<u32>,
}

/// The rule that a value such as `water` or `WaterSort` names.
pub(super) fn rule_in(value: &str) -> Option<Rule> {
    match &words(value).iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["water" | "liquid" | "watersort"] | ["water" | "liquid", "sort"] => Some(Rule::Water),
        ["ball" | "balls" | "ballsort"] | ["ball", "sort"] => Some(Rule::Ball),
        _ => None,
    }
}

impl Stated {
    /// Takes a scalar under a key that no format knows, if the key's words say what it is.
    pub fn note(&mut self, key: &str, value: &str) {
        let number = value.parse().ok();
        let is_on = match &*value.to_lowercase() {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
        };
        match Fact::of_key(key) {
            Some(Fact::Empty) => self.empty = number.or(self.empty),
            Some(Fact::Height) => {
                self.height = number
                    .filter(|height| (1..=MAX_HEIGHT as u32).contains(height))
                    .or(self.height)
            }
            Some(Fact::Total) => self.total = number.or(self.total),
            Some(Fact::Rule) => self.rule = rule_in(value).or(self.rule),
            Some(Fact::TopFirst) => self.is_top_first = is_on.or(self.is_top_first),
            Some(Fact::BottomFirst) => {
                self.is_top_first = is_on.map(|is_on| !is_on).or(self.is_top_first)
            }
            Some(Fact::Order) => match words(value).first().map(String::as_str) {
                Some("top") => self.is_top_first = Some(true),
                Some("bottom") => self.is_top_first = Some(false),
                _ => {}
            },
            Some(Fact::Colours) | None => {}
        }
    }

    /// The balls in a full tube, as the file or else the user says.
    pub fn known_height(&self, given: Option<usize>) -> Option<usize> {
        let stated = self.capacity.or(self.heights.iter().copied().max());
        stated
            .map(|height| height as usize)
            .or(given)
            .or(self.height.map(|height| height as usize))
    }
}

/// Whether a key would make a reader take `tubes`, as our own writers list them, for another puzzle.
pub(super) fn contradicts(key: &str, value: &str, tubes: &Tubes) -> bool {
    let mut stated = Stated::default();
    stated.note(key, value);
    let differs = |stated: Option<u32>, fact: Fact| {
        stated.is_some_and(|stated| Some(stated as usize) != fact.count_in(tubes))
    };
    differs(stated.height, Fact::Height)
        || differs(stated.empty, Fact::Empty)
        || stated
            .total
            .is_some_and(|total| total as usize > tubes.heights().len())
        || stated.is_top_first == Some(true)
        || stated
            .rule
            .is_some_and(|rule| rule != tubes.rule().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_and_the_rule_are_stated_in_many_words() {
        let stated = |key, value| {
            let mut stated = Stated::default();
            stated.note(key, value);
            (stated.is_top_first, stated.rule)
        };
        for (key, value) in [
            ("topFirst", "true"),
            ("bottom_first", "0"),
            ("order", "topToBottom"),
            ("bottomToTop", "false"),
        ] {
            assert_eq!(stated(key, value), (Some(true), None), "{key}");
        }
        assert_eq!(stated("gameType", "WaterSort"), (None, Some(Rule::Water)));
        assert_eq!(
            [stated("ballType", "water"), stated("order", "3")],
            [(None, None); 2]
        );
    }
}
