//! Writing Ball Sort levels as native JSON.

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Extra, Level, Output, Pack, Puzzle};
use puzzlepipe_ballsort::Tubes;
use serde_json::{Value, json};

use crate::ballsort::listed::{is_blank, looks_blank, place};
use crate::ballsort::read::needs_capacity;
use crate::ballsort::stated::contradicts;
use crate::objects::write_objects;

fn members(level: &Level, out: &mut Output) -> Vec<(&'static str, Value)> {
    let Some(tubes) = level.puzzle.as_ref().and_then(Puzzle::get::<Tubes>) else {
        return Vec::new();
    };
    let named = tubes.named();
    if let Some(name) = named
        .iter()
        .flatten()
        .find(|name| place((**name).into()).is_none())
    {
        out.refuse(
            level,
            format!(
                "the colour {} would be read back as padding; rename it",
                quoted(name)
            ),
        );
    }
    let capacity = match tubes.is_uneven() {
        true => json!(tubes.heights()),
        false => json!(
            tubes
                .capacity()
                .or(needs_capacity(tubes).then(|| tubes.height()))
        ),
    };
    // Without `"empty": 0`, a reader would take some colour for padding, or ask for the empty tubes.
    let has_no_empty_tube = named.iter().all(|tube| !tube.is_empty());
    let may_be_padding = |name: &&str| is_blank(name) || (looks_blank(name) && has_no_empty_tube);
    let may_look_padded = tubes.free_places() == 0 || named.iter().flatten().any(may_be_padding);
    vec![
        ("tubes", json!(named)),
        ("empty", json!(may_look_padded.then_some(0))),
        ("capacity", capacity),
        ("rule", json!(tubes.rule())),
        ("rules", json!(tubes.rules())),
    ]
}

pub(super) fn write(pack: &Pack, out: &mut Output) {
    let is_taken = |level: &Level, extra: &Extra| {
        let tubes = level.puzzle.as_ref().and_then(Puzzle::get);
        ["tubes", "rule", "capacity"]
            .iter()
            .any(|key| key.eq_ignore_ascii_case(extra.key.trim()))
            || tubes.is_some_and(|tubes| contradicts(&extra.key, &extra.to_text(), tubes))
            || (extra.key.eq_ignore_ascii_case("rules") && tubes.and_then(Tubes::rules).is_some())
    };
    write_objects(pack, members, is_taken, out);
}
