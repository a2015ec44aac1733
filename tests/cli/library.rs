//! The `puzzlepipe` crate, as programs use it.

use std::sync::Arc;

use puzzlepipe::api::{
    Budget, Meter, Outcome, Pack, Puzzle, ReadOptions, Request, Source, Status, Verdict,
};
use puzzlepipe::{Files, Pipeline, Report, ReportForm};

use crate::harness::Folder;

const CONFIG: &str = "stage = [
    { type = 'parse', inputs = 'in' },
    { type = 'prune-check' },
    { type = 'emit', output = 'out/{stem}.txt' },
]";

fn read(format: &str, text: &str, options: &ReadOptions) -> Pack {
    let registry = puzzlepipe::builtin();
    let source = Arc::new(Source::new("pack", text));
    let mut pack = Pack::new(source.clone());
    registry
        .format(format)
        .unwrap()
        .read(&source, options, &registry, &mut pack);
    pack
}

fn puzzle(format: &str, text: &str) -> Puzzle {
    read(format, text, &ReadOptions::default()).levels[0]
        .puzzle
        .clone()
        .unwrap()
}

#[test]
fn a_run_in_memory_gives_the_files_that_a_run_on_disk_writes() {
    let inputs = [
        ("in/good.txt", "A;a.a;1\n"),
        ("in/dead.txt", "B;a.b;1\n"),
        ("out/levelsets.txt", "dead;7;;;\n"),
    ];
    let registry = puzzlepipe::builtin();
    let files = inputs
        .iter()
        .fold(Files::new(), |files, (path, text)| files.with(path, *text));
    let run = Pipeline::from_toml(CONFIG, "", &registry)
        .unwrap()
        .run_on(&files)
        .unwrap();
    let report = Report::new(&run, &registry);
    assert!(!report.passes());
    assert!(
        report
            .render(ReportForm::Github)
            .starts_with("::error file=in/dead.txt")
    );

    let folder = Folder::empty();
    for (path, text) in inputs {
        folder.write(path, text);
    }
    Pipeline::from_toml(CONFIG, folder.path(""), &registry)
        .unwrap()
        .run()
        .unwrap();
    assert_eq!(folder.list("out"), ["good.txt", "levelsets.txt"]);
    assert_eq!(folder.read("out/levelsets.txt"), "dead;7;;;\ngood;1;;;\n");
    assert_eq!(run.files.len(), 2);
    for file in &run.files {
        assert_eq!(file.bytes, folder.bytes(file.path.to_str().unwrap()));
    }
}

#[test]
fn advice_is_the_same_value_before_and_after_it_is_stored() {
    let round = puzzle("voltorb", "03111-20130-11111-11100-10121");
    let fresh = round.solve(
        &Request::default(),
        &mut Meter::new(&Budget::states(1_000_000)),
    );
    let stored: Outcome = serde_json::from_str(&serde_json::to_string(&fresh).unwrap()).unwrap();
    let [fresh_advice, stored_advice] =
        [&fresh, &stored].map(Outcome::advice::<puzzlepipe_voltorb::Advice>);
    assert_eq!(fresh.status, Status::Advice);
    assert!(matches!(fresh_advice, Some(std::borrow::Cow::Borrowed(_))));
    assert_eq!(fresh_advice, stored_advice);
}

#[test]
fn legal_moves_are_spelled_as_solutions_are() {
    for (start, moves) in [
        (puzzle("android", "A;a.aXb/XXXXb;1"), ["aA", "Ca"]),
        (
            puzzle("ballsort", r#"{"tubes": ["a", "a"]}"#),
            ["1>2", "2>1"],
        ),
    ] {
        let successors = start.successors();
        assert_eq!(
            successors.iter().map(|(step, _)| step).collect::<Vec<_>>(),
            moves
        );
        for (step, next) in successors {
            assert!(next.is_won() && matches!(start.replay(&step), Verdict::Wins(1)));
        }
    }
}

#[test]
fn an_error_has_the_released_variants_and_fields() {
    use puzzlepipe::Error;
    use puzzlepipe::api::{Location, RunError};

    let registry = puzzlepipe::builtin();
    let Err(Error::Config {
        path,
        message,
        location,
    }) = Pipeline::from_toml("\nstage = 1", "", &registry)
    else {
        panic!("the config must be refused");
    };
    let location: Option<Box<Location>> = location;
    assert_eq!(location.unwrap().line, 2);
    assert_eq!(path, std::path::PathBuf::from("puzzlepipe.toml"));
    assert!(!message.is_empty());

    let error = Error::from(RunError::Usage("no".into()));
    assert!(matches!(error, Error::Run(RunError::Usage(_))));
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert_eq!(boxed.to_string(), "no");
}
