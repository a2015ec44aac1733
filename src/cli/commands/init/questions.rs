//! Asking the user what an ambiguous file means.

use std::io::{self, BufRead, IsTerminal};

use puzzlepipe_api::text::{PathText, printable};
use puzzlepipe_api::{Meaning, Options, Pack, Registry, RunError, Scope};

use crate::disk::stdout;

/// The meanings of the first error of `pack`, if reading flags select them.
pub(super) fn open_question<'a>(pack: &'a Pack, registry: &Registry) -> Option<&'a [Meaning]> {
    let is_flag = |meaning: &Meaning| {
        registry
            .check_options(&meaning.options, &[Scope::Reading, Scope::Playing])
            .is_ok()
    };
    let mut all = pack.all_diagnostics().map(|(_, found)| found.meanings());
    all.find(|meanings| !meanings.is_empty())
        .filter(|meanings| meanings.iter().all(is_flag))
}

/// Asks the user to choose among `meanings`, and returns the chosen options. Returns `None` without
/// a terminal, or if the user skips the question.
pub(super) fn ask(pack: &Pack, meanings: &[Meaning]) -> Result<Option<Options>, RunError> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Ok(None);
    }
    let mut text = format!("\nWhich is right for {}?\n", pack.source.path().shown());
    for (meaning, number) in meanings.iter().zip(1..) {
        text += &format!("  {number}. {}\n", printable(&meaning.about));
        text.extend(
            meaning
                .drawing
                .iter()
                .flat_map(|drawing| drawing.lines())
                .map(|line| format!("       {}\n", printable(line))),
        );
    }
    stdout::print(&text)?;
    loop {
        stdout::print(&format!(
            "Type 1 to {}, or nothing to skip: ",
            meanings.len()
        ))?;
        let line = io::stdin()
            .lock()
            .lines()
            .next()
            .transpose()
            .map_err(RunError::reading("standard input"))?;
        let Some(answer) = line
            .as_deref()
            .map(str::trim)
            .filter(|answer| !answer.is_empty())
        else {
            return Ok(None);
        };
        if let Some(meaning) = answer
            .parse::<usize>()
            .ok()
            .and_then(|number| meanings.get(number.checked_sub(1)?))
        {
            return Ok(Some(meaning.options.clone()));
        }
    }
}
