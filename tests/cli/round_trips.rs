//! A writer accepts all that its format can hold, that is read back the same, and no text makes a
//! reader panic.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use puzzlepipe::api::{Level, Output, Pack, Puzzle, Source, codes};
use puzzlepipe::search::Rng;
use puzzlepipe_stages::Reader;

fn read(bytes: Vec<u8>) -> Pack {
    Reader::new(&puzzlepipe::builtin()).read(Arc::new(Source::new("pack", bytes)))
}

fn written(pack: &Pack, format: &str) -> Option<Vec<u8>> {
    let mut out = Output::default();
    puzzlepipe::builtin()
        .format(format)
        .unwrap()
        .write(pack, &mut out);
    out.bytes().filter(|_| {
        !out.diagnostics.iter().any(|(_, diagnostic)| {
            diagnostic.is(&codes::UNWRITABLE) || diagnostic.is(&codes::DATA_DROPPED)
        })
    })
}

/// Whether `format` has a way to hold `title`, as its page says. Where it has, a writer must not
/// refuse it.
fn can_hold(format: &str, title: &str) -> bool {
    let is_trimmed = title.trim() == title;
    // A field that opens with a quote could be read as a quoted one.
    let is_field = is_trimmed && !title.contains(';') && !title.starts_with('"');
    match format {
        "json" | "ballsort" | "vexed-json" => true,
        "palm" | "pdb" | "grid" | "tubes" => is_trimmed,
        "vxl" => is_field,
        "android" => {
            is_field
                && !["# ", "#\t", "//", "```"]
                    .iter()
                    .any(|mark| title.starts_with(mark))
        }
        _ => {
            let has_lone_mark = title.split([' ', '\t']).skip(1).any(|word| word == "#");
            let padding = title.len() - title.trim_end_matches([',', ';', ' ', '\t']).len();
            is_trimmed && !has_lone_mark && padding <= 1 && padding < title.len()
        }
    }
}

fn puzzle(format: &str, rng: &mut Rng) -> Puzzle {
    let recipe = puzzlepipe_vexed::Recipe {
        width: 7,
        height: 4,
        colours: 2,
    };
    match format {
        "ballsort" | "tubes" => {
            Puzzle::new(puzzlepipe_ballsort::Tubes::shuffled(3, 3, 1, rng).unwrap())
        }
        "voltorb" => Puzzle::new(puzzlepipe_voltorb::deal(3, rng).unwrap().round(Some(3))),
        _ => Puzzle::new(
            std::iter::repeat_with(|| recipe.sample(rng))
                .flatten()
                .next()
                .unwrap(),
        ),
    }
}

fn packs() -> impl Strategy<Value = (Pack, &'static str)> {
    let formats = prop::sample::select(vec![
        "palm",
        "android",
        "vxl",
        "pdb",
        "json",
        "ballsort",
        "voltorb",
        "grid",
        "tubes",
        "vexed-json",
    ]);
    let titles = prop::collection::vec("[a-c1 #;,\t\"'=:/\\[\\]{}é’.~X`-]{1,7}", 1..4);
    (formats, titles, any::<u64>()).prop_map(|(format, titles, seed)| {
        let mut pack = Pack::new(Arc::new(Source::new("pack", "")));
        let mut rng = Rng::new(seed, 0);
        for title in titles {
            let mut level = Level::new(puzzle(format, &mut rng));
            level.title = Some(title);
            level.par = (!["vxl", "voltorb"].contains(&format)).then_some(7);
            pack.game = level.puzzle.as_ref().map(Puzzle::game);
            pack.push(level);
        }
        (pack, format)
    })
}

fn essence(pack: &Pack) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    pack.levels
        .iter()
        .map(|level| {
            (
                level.title.clone(),
                level.par,
                level
                    .puzzle
                    .as_ref()
                    .map(|puzzle| puzzle.normalized().to_json()),
            )
        })
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_is_read_back((pack, format) in packs()) {
        let titles: Vec<&str> = pack.levels.iter().filter_map(|level| level.title.as_deref()).collect();
        let bytes = written(&pack, format);
        prop_assert!(bytes.is_some() || !titles.iter().all(|title| can_hold(format, title)), "refused: {:?}", titles);
        if let Some(bytes) = bytes {
            let again = read(bytes.clone());
            prop_assert_eq!(again.format.as_deref(), Some(format), "{}", bytes.escape_ascii());
            prop_assert_eq!(essence(&again), essence(&pack), "{}", bytes.escape_ascii());
            prop_assert_eq!(written(&read(written(&again, "json").unwrap()), format), Some(bytes));
        }
    }

    #[test]
    fn damage_is_reported_at_a_place_that_exists((pack, format) in packs(), damage: Vec<(prop::sample::Index, u8)>, cut: prop::sample::Index) {
        if let Some(mut bytes) = written(&pack, format) {
            let length = bytes.len();
            damage.iter().take(3).for_each(|(at, byte)| bytes[at.index(length)] = *byte);
            bytes.truncate(cut.index(2 * length));
            let damaged = read(bytes);
            prop_assert!(damaged.damaged || !damaged.levels.is_empty());
            for (_, diagnostic) in damaged.all_diagnostics() {
                prop_assert!(diagnostic.span.is_none_or(|span| damaged.source.text().get(span.range()).is_some()));
            }
        }
    }
}
