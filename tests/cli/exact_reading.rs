//! What must hold for any game's file: keys that the layout does not use are data, and no level vanishes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

use crate::harness::Folder;

const FLAGS: &str = "--bottom-first --rule ball";

/// Each suggests an order, a rule, a count or a length, and is none.
fn misleading_key() -> impl Strategy<Value = (&'static str, Value)> {
    prop::sample::select(vec![
        ("minPourDurationMs", json!(250)),
        ("scrollToTop", json!(true)),
        ("backgroundType", json!("water")),
        ("maxTubeCount", json!(12)),
        ("emptyTubePrice", json!(3)),
        ("bestScore", json!(1)),
        ("screenHeight", json!(3)),
        ("darkMode", json!(true)),
        ("positions", json!([[0, 1], [1, 1], [2, 1]])),
        ("palette", json!(["#aa0000", "#00aa00"])),
    ])
}

/// Each has a par that is too low, so that `fix` has work to do.
fn level() -> impl Strategy<Value = Value> {
    prop::sample::select(vec![
        json!({"jars": [[1, 1, 2, 2], [2, 2, 1, 1], []], "par": 2}),
        json!({"jars": [[1, 2, 3], [2, 3, 1], [3, 1, 2], []], "par": 1}),
        json!({"jars": [[1, 2, 1, 2], [2, 1, 2, 1], [], []], "par": 1}),
    ])
}

/// The levels as the keys of a map, or as a list, in an object.
fn pack(levels: Vec<Value>, is_named: bool) -> Value {
    let names = ["cave", "lake", "peak", "reef", "dune", "moor"].map(String::from);
    match is_named {
        true => json!({"stages": Map::from_iter(names.into_iter().zip(levels))}),
        false => json!({"stages": levels}),
    }
}

/// The outcomes and the codes of the levels, and the file after `fix`.
fn checked_and_fixed(pack: &Value) -> (Value, Value, Value) {
    let folder = Folder::empty();
    let ran = folder
        .write("a.json", pack.to_string())
        .run(&format!("check a.json --solve --report json {FLAGS}"));
    folder.run(&format!("fix a.json {FLAGS}"));
    (
        ran.column("/outcome"),
        ran.column("/diagnostics/0/code"),
        serde_json::from_str(&folder.read("a.json")).unwrap(),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_unused_key_changes_no_verdict_and_fix_leaves_it_alone(
        levels in prop::collection::vec(level(), 1..4),
        (key, value) in misleading_key(),
        is_in_levels: bool,
    ) {
        let with_key = |mut pack: Value| {
            let holders = match is_in_levels {
                true => pack["stages"].as_array_mut().unwrap().iter_mut().collect(),
                false => vec![&mut pack],
            };
            holders.into_iter().for_each(|holder| holder[key] = value.clone());
            pack
        };
        let plain = pack(levels, false);
        let (outcomes, codes, fixed) = checked_and_fixed(&plain);
        prop_assert!(outcomes[0].is_object());
        prop_assert_eq!(checked_and_fixed(&with_key(plain)), (outcomes, codes, with_key(fixed)));
    }

    #[test]
    fn every_level_is_reported_as_a_level_or_as_an_error(
        mut levels in prop::collection::vec(level(), 3..6),
        broken in prop::sample::select(vec![
            json!({"jars": [[1, 2], [2, 9], []], "par": 1}),
            json!({"jars": "soon", "par": 1}),
            json!({"jars": [], "par": 1}),
            json!({"jras": [[1, 2], [2, 1], []], "par": 1}),
            json!({"par": 1}),
        ]),
        place in 0..3_usize,
        is_named: bool,
    ) {
        levels.insert(place, broken);
        let count = levels.len();
        let ran = Folder::empty().pipe(&format!("check - --report json {FLAGS}"), pack(levels, is_named).to_string());
        prop_assert_eq!(ran.column("/index").as_array().unwrap().len(), count, "{}", ran);
    }
}
