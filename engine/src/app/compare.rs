//! The diff of two of the page's files.

use puzzlepipe_api::{Level, Pack};
use puzzlepipe_stages::Parse;
use serde_json::json;

use super::input::Input;
use super::{Desk, Refusal};
use crate::diff::{Diff, wording};
use crate::report::drawings::{Drawings, Legend};

const MOST_ITEMS: usize = 200;

pub(super) fn answer(input: &Input, desk: Desk) -> Result<String, Refusal> {
    let opened = input.open(desk)?;
    let read = |side: usize| -> Result<Vec<Pack>, Refusal> {
        let file = input
            .files
            .get(side)
            .ok_or_else(|| Refusal::because("choose two files"))?;
        let parse = Parse {
            inputs: vec![file.name.clone().into()],
            ..opened.parse.clone()
        };
        let packs = opened.read_with(&parse)?.packs;
        if packs.iter().any(|pack| pack.damaged) {
            return Err(Refusal::because(format!(
                "{} can't be read, so nothing was compared",
                file.name
            )));
        }
        Ok(packs)
    };
    let old = read(0)?;
    let new = read(1)?;
    let diff = Diff::new(&old, &new, true, desk.registry);
    let mut drawings = Drawings::new();
    let mut sentences = Vec::new();
    let mut items = Vec::new();
    for pack in &diff.0 {
        sentences.extend(wording::warning(pack));
        sentences.extend(wording::pack_sentences(pack));
        for item in wording::items(pack).take(MOST_ITEMS) {
            let draw = |level: Option<&Level>| {
                let puzzle = level?
                    .puzzle
                    .as_ref()
                    .filter(|_| item.change.is_of_puzzle())?;
                Some(drawings.still(puzzle, None))
            };
            let boards = [item.change.old, item.change.new].map(draw);
            items.push(
                json!({"kind": item.kind.name(), "sentence": item.sentence, "boards": boards}),
            );
        }
        if wording::items(pack).nth(MOST_ITEMS).is_some() {
            sentences.push(format!("Only the first {MOST_ITEMS} changes are listed."));
        }
    }
    let Legend { cells, captions } = drawings.into_legend();
    let totals = wording::totals(&diff);
    Ok(json!({"totals": totals, "sentences": sentences, "items": items, "cells": cells, "captions": captions}).to_string())
}
