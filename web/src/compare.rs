//! The diff of two of the page's files.

use puzzlepipe_api::{Level, Pack};
use puzzlepipe_engine::diff::{Diff, wording};
use puzzlepipe_pictures::pages::{Drawings, Legend, Replay};
use schemars::JsonSchema;
use serde::Serialize;

use crate::input::{Input, Runner, is_config};
use crate::refusal::Refusal;

const MAX_CHANGES: usize = 200;

#[derive(Serialize, JsonSchema)]
struct Change {
    kind: &'static str,
    sentence: String,
    /// The old board and the new board, if the puzzle has changed.
    boards: [Option<Replay>; 2],
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Comparison {
    totals: String,
    sentences: Vec<String>,
    changes: Vec<Change>,
    #[serde(flatten)]
    legend: Legend,
}

/// Two of the files of an input, by their names.
#[derive(serde::Deserialize)]
pub(crate) struct CompareFiles {
    input: Input,
    old: String,
    new: String,
}

fn read(name: &str, input: &Input, runner: &Runner) -> Result<Vec<Pack>, Refusal> {
    let refusal = Refusal::because(format!("{name} can't be read, so nothing was compared"));
    let mut input = input.clone();
    input
        .files
        .retain(|file| file.name == name || is_config(file));
    let packs = runner.run(input.reading(runner), &input)?.packs;
    if packs.iter().any(|pack| pack.damaged) {
        Err(refusal)
    } else {
        Ok(packs)
    }
}

pub(crate) fn compare(files: CompareFiles, runner: &Runner) -> Result<Comparison, Refusal> {
    let old = read(&files.old, &files.input, runner)?;
    let new = read(&files.new, &files.input, runner)?;
    let diff = Diff::new(&old, &new, true, &runner.registry);
    let mut drawings = Drawings::default();
    let mut sentences = Vec::new();
    let mut changes = Vec::new();
    for pack in &diff.0 {
        sentences.extend(wording::warning(pack));
        sentences.extend(wording::pack_sentences(pack));
        for item in wording::items(pack).take(MAX_CHANGES) {
            let draw = |level: Option<&Level>| {
                let puzzle = level?
                    .puzzle
                    .as_ref()
                    .filter(|_| item.change.is_of_puzzle())?;
                Some(drawings.still(puzzle, None))
            };
            let boards = [item.change.old, item.change.new].map(draw);
            changes.push(Change {
                kind: item.kind.name(),
                sentence: item.sentence,
                boards,
            });
        }
        if wording::items(pack).nth(MAX_CHANGES).is_some() {
            sentences.push(format!("Only the first {MAX_CHANGES} changes are listed."));
        }
    }
    Ok(Comparison {
        totals: wording::totals(&diff),
        sentences,
        changes,
        legend: drawings.into_legend(),
    })
}
