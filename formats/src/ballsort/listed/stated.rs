//! What a file says of a puzzle in keys of its own.

use puzzlepipe_api::text::{has_word, words};
use puzzlepipe_api::{OptionValues, ReadOptions};
use puzzlepipe_ballsort::{MAX_HEIGHT, Rule, Tubes};

use crate::ballsort::options::CAPACITY;

/// What a file states besides the balls.
#[derive(Clone, Default)]
pub(in crate::ballsort) struct Stated {
    pub capacity: Option<u32>,
    /// A capacity for each tube.
    pub heights: Vec<u32>,
    pub rule: Option<Rule>,
    /// The balls in a full tube, under a key that might mean something else.
    pub height: Option<u32>,
    /// How many tubes are empty, whether they are listed or not.
    pub empty: Option<u32>,
    /// How many tubes there are in all.
    pub total: Option<u32>,
}

impl Stated {
    /// Takes a number under a key that no format knows, if the key's words say what it is.
    pub fn note(&mut self, key: &str, number: u32) {
        let is_of_tubes = has_word(
            key,
            &[
                "tube",
                "bottle",
                "vial",
                "flask",
                "stack",
                "container",
                "jar",
                "glass",
                "beaker",
            ],
        );
        let is_of_balls = has_word(key, &["ball", "slot", "layer", "unit", "item", "size"]);
        let is_alone = words(key).len() == 1;
        if has_word(key, &["empty", "empties", "spare"])
            && (is_of_tubes || is_alone || has_word(key, &["count", "num", "number", "n"]))
        {
            self.empty = Some(number);
        } else if has_word(key, &["capacity"])
            || has_word(key, &["height", "depth"]) && (is_alone || is_of_tubes)
            || is_of_tubes && is_of_balls
        {
            self.height = Some(number).filter(|&height| (1..=MAX_HEIGHT as u32).contains(&height));
        } else if is_of_tubes
            && (is_alone || has_word(key, &["count", "num", "number", "total", "n"]))
        {
            self.total = Some(number);
        }
    }

    /// The balls in a full tube, as the file or else the user says.
    pub fn known_height(&self, options: &ReadOptions) -> Option<usize> {
        let given = options.number(&CAPACITY).map(|number| number as u32);
        self.capacity
            .or(self.heights.iter().copied().max())
            .or(given)
            .or(self.height)
            .map(|height| height as usize)
    }
}

/// Whether a key would make a reader take `tubes` for another puzzle.
pub(in crate::ballsort) fn contradicts(key: &str, value: &str, tubes: &Tubes) -> bool {
    let mut stated = Stated::default();
    if let Ok(number) = value.parse() {
        stated.note(key, number);
    }
    let differs =
        |stated: Option<u32>, real: usize| stated.is_some_and(|stated| stated as usize != real);
    differs(stated.height, tubes.height())
        || differs(stated.empty, tubes.free_places() / tubes.height().max(1))
        || stated
            .total
            .is_some_and(|total| total as usize > tubes.named().len())
}
