//! Reading a board that a player types or pastes, or that is in a file.

use puzzlepipe_api::{Console, Game, Severity, Source};

use super::mistake::Mistake;
use crate::Round;

/// The first board in `source`.
pub(super) fn read_round(source: Source, console: &dyn Console) -> Result<Round, Mistake> {
    let pack = console.read(source);
    let mut of_first = pack
        .all_diagnostics()
        .filter(|(level, _)| level.is_none_or(|level| level.index == 1));
    if let Some((_, error)) =
        of_first.find(|(_, diagnostic)| diagnostic.severity == Severity::Error)
    {
        return Err(Mistake::Board(error.message.clone()));
    }
    let puzzle = pack.levels.first().and_then(|level| level.puzzle.as_ref());
    let round = *puzzle
        .and_then(|puzzle| puzzle.get::<Round>())
        .ok_or(Mistake::OtherGame)?;
    round
        .fault()
        .map_or(Ok(round), |error| Err(Mistake::Board(error.message)))
}

pub(super) fn typed(text: String) -> Source {
    Source::new("typed.voltorb", text)
}

fn count_numbers(line: &str) -> usize {
    line.split(|c: char| !c.is_ascii_digit())
        .filter(|word| !word.is_empty())
        .count()
}

/// The lines of a board that is being typed.
#[derive(Default)]
pub(super) struct Typing {
    pub lines: Vec<String>,
}

impl Typing {
    /// Adds a line, and returns the board once it is complete.
    pub fn add(&mut self, line: &str, console: &dyn Console) -> Result<Option<Round>, Mistake> {
        self.lines
            .push(line.split('#').next().unwrap_or_default().to_owned());
        let is_row = |line: &String| {
            (line.contains(['.', '?', 'v', 'V']) && !line.contains('-')) || count_numbers(line) == 7
        };
        let is_grid = self.lines.iter().any(is_row);
        let numbers: usize = self.lines.iter().map(|line| count_numbers(line)).sum();
        let may_continue = if is_grid {
            self.lines.len() < 6
        } else {
            numbers < 20 && !line.contains('-')
        };
        let read = read_round(
            typed(self.lines.join(if is_grid { "\n" } else { " " })),
            console,
        );
        if read.is_err() && may_continue {
            return Ok(None);
        }
        self.lines.clear();
        read.map(Some)
    }
}
