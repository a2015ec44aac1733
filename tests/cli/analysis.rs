//! `analyse`, held against a plain search that shares no code with it.

use std::collections::HashMap;

use puzzlepipe::api::{Fingerprint, Game, Puzzle};
use puzzlepipe::search::Rng;
use puzzlepipe_ballsort::{Rule, Tubes};
use serde_json::{Value, json};

use crate::harness::{Folder, HARD};

/// Every position with its successors, by the plain rules. `key` says which positions are one.
fn walk(
    start: &Puzzle,
    key: fn(&Puzzle) -> Fingerprint,
) -> HashMap<Fingerprint, (bool, Vec<Fingerprint>)> {
    let mut graph = HashMap::new();
    let mut open = vec![start.clone()];
    while let Some(position) = open.pop() {
        graph.entry(key(&position)).or_insert_with(|| {
            let moves = if position.is_won() {
                Vec::new()
            } else {
                position.successors()
            };
            let keys = moves.iter().map(|(_, next)| key(next)).collect();
            open.extend(moves.into_iter().map(|(_, next)| next));
            (position.is_won(), keys)
        });
    }
    graph
}

fn plain_analysis(start: &Puzzle, key: fn(&Puzzle) -> Fingerprint) -> Value {
    let graph = walk(start, key);
    // For each live position, its distance to a win and its count of shortest solutions.
    let mut live: HashMap<_, (u32, u64)> = graph
        .iter()
        .filter(|(_, node)| node.0)
        .map(|(&won, _)| (won, (0, 1)))
        .collect();
    for distance in 1.. {
        let ways = |next: &Vec<_>| {
            next.iter()
                .filter_map(|next| live.get(next))
                .map(|(_, ways)| ways)
                .sum::<u64>()
        };
        let unknown = graph
            .iter()
            .filter(|(position, _)| !live.contains_key(position));
        let layer: Vec<_> = unknown
            .map(|(&position, node)| (position, (distance, ways(&node.1))))
            .filter(|new| new.1.1 > 0)
            .collect();
        if layer.is_empty() {
            break;
        }
        live.extend(layer);
    }
    let first = |(step, next): (String, Puzzle)| json!({"move": step, "length": live.get(&key(&next)).map(|left| left.0 + 1)});
    json!({
        "positions": graph.len(),
        "dead_positions": graph.len() - live.len(),
        "shortest_solutions": live.get(&key(start)).map_or(0, |start| start.1),
        "first_moves": start.successors().into_iter().map(first).collect::<Value>(),
    })
}

fn analyses(puzzles: &[Puzzle], flags: &str) -> Vec<Value> {
    let levels: Value = puzzles
        .iter()
        .map(|puzzle| json!({"puzzle": puzzle.to_json()}))
        .collect();
    let pack = json!({"version": 1, "game": puzzles[0].game().name, "levels": levels});
    let ran = Folder::empty().pipe(
        &format!("analyse - --report json {flags}"),
        pack.to_string(),
    );
    ran.column("/analysis").as_array().unwrap().clone()
}

/// The counts are exact with room, and true bounds without.
fn agree_with_plain_search(puzzles: &[Puzzle], key: fn(&Puzzle) -> Fingerprint) {
    let cut = analyses(puzzles, "--max-states 25");
    assert!(cut.iter().any(|analysis| analysis["exact"] == false));
    for ((puzzle, whole), cut) in puzzles.iter().zip(analyses(puzzles, "")).zip(cut) {
        let plain = plain_analysis(puzzle, key);
        for (name, wanted) in plain.as_object().unwrap() {
            assert_eq!(&whole[name], wanted, "{name} of {}", puzzle.to_json());
            assert!(
                cut[name].as_u64() <= wanted.as_u64(),
                "{name} of {}",
                puzzle.to_json()
            );
        }
        if cut["shortest_solutions_exact"] == true {
            assert_eq!(cut["shortest_solutions"], plain["shortest_solutions"]);
        }
        for (first, wanted) in cut["first_moves"]
            .as_array()
            .unwrap()
            .iter()
            .zip(plain["first_moves"].as_array().unwrap())
        {
            let is_proved = !["solved", "unknown"]
                .map(Value::from)
                .contains(&first["status"]);
            assert!(
                !is_proved || first["length"] == wanted["length"],
                "{}",
                puzzle.to_json()
            );
        }
    }
}

#[test]
fn vexed_counts_are_those_of_plain_search() {
    let recipe = puzzlepipe_vexed::Recipe {
        width: 5,
        height: 4,
        colours: 3,
    };
    let boards = (0..40).filter_map(|stream| recipe.sample(&mut Rng::new(1, stream)));
    let mut puzzles: Vec<Puzzle> = boards.map(Puzzle::new).collect();
    // One starts in mid-air, and one needs the wider words.
    for board in [
        "a.b./..../b..a",
        "a..........aX/XXXXXXXXXXXXX/XXXXXXXXXXXXX/XXXXXXXXXXXXX/XXXXXXXXXb..b",
    ] {
        puzzles.push(Puzzle::new(
            puzzlepipe_vexed::Board::from_json(&json!(board).to_string()).unwrap(),
        ));
    }
    agree_with_plain_search(&puzzles, Puzzle::fingerprint);
}

#[test]
fn ball_sort_counts_take_no_heed_of_the_order_of_tubes() {
    let shuffled = |stream: u64| {
        let tubes =
            Tubes::shuffled(3, 3, 1 + stream as usize % 2, &mut Rng::new(1, stream)).unwrap();
        Puzzle::new(
            tubes
                .played_by([Rule::Ball, Rule::Ball, Rule::Water][stream as usize % 3])
                .unwrap(),
        )
    };
    let puzzles: Vec<Puzzle> = (0..24)
        .map(shuffled)
        .filter(|puzzle| !puzzle.is_won())
        .collect();
    agree_with_plain_search(&puzzles, |puzzle| puzzle.normalized().fingerprint());
}

#[test]
fn a_part_is_spare_only_if_no_shortest_solution_needs_it() {
    let spare = |level: &str| {
        Folder::empty()
            .pipe("analyse - --report json", level)
            .column("/analysis/spare")[0]
            .clone()
    };
    // Either block may be the one that crosses, so each wall of the floor is needed by some
    // solution.
    assert_eq!(
        spare("A;.X../a..a/XXXX/....;2"),
        json!(["the wall at row 1, column 2"])
    );
    assert_eq!(
        spare(r#"{"tubes": ["ab", "ba", "", ""]}"#),
        json!(["tube 4"])
    );
    assert_eq!(spare(r#"{"tubes": ["ab", "ba", ""]}"#), json!([]));
}

#[test]
fn a_trap_is_harder_than_a_longer_walk() {
    let folder = Folder::new();
    let rated = |input: &str| {
        folder
            .pipe("analyse - --report json", input)
            .column("/analysis/difficulty")[0]
            .as_f64()
            .unwrap()
    };
    let trap = folder
        .run("convert packs/vexed.ini --level 3 --to android")
        .out;
    assert!(rated(&trap) > 2.0 && rated("Walk;a........a;8") < 1.0);
    assert_eq!(rated(&trap), rated(&trap));
}

#[test]
fn the_text_has_a_table_with_its_curve() {
    let folder = Folder::new();
    insta::assert_snapshot!("pack", folder.run("analyse packs/vexed.ini").ends(0));
    insta::assert_snapshot!(
        "level",
        folder.run("analyze packs/vexed.ini --level 3").ends(0)
    );
    let large = folder.pipe("analyse - --max-states 2000", format!("Hard;{HARD};99"));
    large.says(0, "≥ marks a lower bound");
}

#[test]
fn shards_and_the_cache_give_the_same_analyses() {
    let folder = Folder::new();
    let analysed = |line: &str| {
        folder
            .run(&format!("{line} --report json"))
            .column("/analysis")
    };
    let whole = analysed("analyse packs/vexed.ini --cache c");
    assert_eq!(analysed("analyse packs/vexed.ini --cache c"), whole);
    folder
        .run("analyse packs/vexed.ini --cache c")
        .says(0, "4 reused, 0 analysed");
    for shard in 1..=2 {
        folder
            .run(&format!(
                "analyse packs/vexed.ini --shard {shard}/2 --report json -o {shard}.json"
            ))
            .ends(0);
    }
    assert_eq!(analysed("merge 1.json 2.json"), whole);
}
