//! `cargo bench`. Set `PUZZLEPIPE_PACKS` to a folder to time checking your own packs as well.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use puzzlepipe::Pipeline;
use puzzlepipe::api::{Budget, Game, Meter, Request};
use puzzlepipe::search::Rng;
use puzzlepipe_ballsort::Tubes;
use puzzlepipe_vexed::Recipe;
use puzzlepipe_voltorb::{Deal, deal};

const PUZZLES: u64 = 41;

/// Times the puzzle that takes the median count of states.
fn median<G: Game>(
    criterion: &mut Criterion,
    name: &str,
    objective: Option<&str>,
    make: impl Fn(&mut Rng) -> Option<G>,
) {
    let mut request = Request::default();
    request.objective = objective;
    let solve = |puzzle: &G| {
        let mut meter = Meter::new(&Budget::states(u64::MAX));
        black_box(puzzle.solve(&request, &mut meter));
        meter.spent()
    };
    let mut puzzles: Vec<G> = (0..PUZZLES)
        .filter_map(|stream| make(&mut Rng::new(1, stream)))
        .collect();
    puzzles.sort_by_cached_key(solve);
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| solve(&puzzles[puzzles.len() / 2]))
    });
}

fn solvers(criterion: &mut Criterion) {
    median(criterion, "vexed/8x6 in 7 colours", None, |rng| {
        Recipe {
            width: 8,
            height: 6,
            colours: 7,
        }
        .solvable(rng)
    });
    for rule in ["ball", "water"] {
        median(criterion, &format!("ballsort/14x4 {rule}"), None, |rng| {
            Tubes::shuffled(14, 4, 2, rng).ok()?.under_rule(rule)
        });
    }
    let round = |rng: &mut Rng| {
        let level = 1 + rng.below(8) as u8;
        Some(deal(level, rng)?.round(Some(level)))
    };
    median(criterion, "voltorb/odds", Some("safest"), round);
    median(criterion, "voltorb/win", Some("win"), round);
    let widest = "01123-11230-12301-23011-30112"
        .parse::<Deal>()
        .expect("a deal")
        .round(None);
    criterion.bench_function("voltorb/odds of 705,120 boards", |bencher| {
        bencher.iter(|| {
            widest.solve(
                &Request::default(),
                &mut Meter::new(&Budget::states(u64::MAX)),
            )
        });
    });
}

fn checking(criterion: &mut Criterion) {
    let registry = puzzlepipe::builtin();
    let mut group = criterion.benchmark_group("check");
    let mut check = |name: &str, input: &Path| {
        let stages = "{ type = 'validate' }, { type = 'prune-check' }, { type = 'verify' }";
        let config = format!(
            "stage = [{{ type = 'parse', inputs = '{}' }}, {stages}]",
            input.display()
        );
        let pipeline = Pipeline::from_toml(&config, ".", &registry).expect("a valid config");
        let levels = pipeline
            .run()
            .expect("readable packs")
            .packs
            .iter()
            .map(|pack| pack.levels.len() as u64)
            .sum();
        group
            .throughput(Throughput::Elements(levels))
            .bench_function(name, |bencher| bencher.iter(|| pipeline.run()));
    };
    let file = tempfile::NamedTempFile::new().expect("a scratch file");
    let levels = include_str!("../fixtures/packs/vexed.ini")
        .split_once("; 0")
        .expect("a first level")
        .1;
    for count in [10_000, 100_000] {
        std::fs::write(&file, levels.repeat(count / 4)).expect("room for the file");
        check(&format!("{count} levels"), file.path());
    }
    if let Some(folder) = std::env::var_os("PUZZLEPIPE_PACKS") {
        check("your packs", Path::new(&folder));
    }
}

fn main() {
    let quick = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300));
    let mut criterion = quick
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    solvers(&mut criterion);
    checking(&mut criterion);
    criterion.final_summary();
}
