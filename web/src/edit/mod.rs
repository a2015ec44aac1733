//! The stage that adds, replaces, removes or moves a level in one of the page's files. A later `emit`
//! writes the result.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Context, Field, Level, Pack, Product, Puzzle, Registry, Run, RunError, Source, Stage,
    StageInfo, Verdict,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::key;

/// Leaves only the pack at `path` in the run, with one change.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Edit {
    path: String,
    /// The format, if the file is a new one.
    format: Option<String>,
    #[schemars(skip)]
    change: Change,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    Add(Draft),
    Replace(Place, Draft),
    Remove(Place),
    /// Moves the level to this number.
    Move(Place, usize),
}

/// A level as a page has drawn it.
#[derive(Deserialize)]
struct Draft {
    game: String,
    /// The puzzle in the form of the JSON model.
    puzzle: Value,
    title: String,
    solution: Option<String>,
}

/// A level of the file, as the page last saw it.
#[derive(Deserialize, Serialize, JsonSchema)]
pub(crate) struct Place {
    /// The level's number, from 1.
    index: usize,
    key: String,
}

fn other_pack() -> RunError {
    RunError::Usage("the file is no pack of this game, or can't be read".to_owned())
}

impl Place {
    pub fn of(level: &Level) -> Self {
        Self {
            index: level.index as usize,
            key: key::of_edit(level),
        }
    }

    /// The level's index in `pack`, from 0. Levels before it may have been added or removed.
    fn find(&self, pack: &Pack) -> Result<usize, RunError> {
        let fitting = pack
            .levels
            .iter()
            .enumerate()
            .filter(|(_, level)| key::of_edit(level) == self.key);
        let nearest = fitting
            .map(|(at, _)| at)
            .min_by_key(|at| (at + 1).abs_diff(self.index));
        nearest.ok_or_else(|| {
            RunError::Usage(
                "the level has been changed or removed in its pack since it was opened".to_owned(),
            )
        })
    }
}

impl Draft {
    fn puzzle(&self, pack: &Pack, registry: &Registry) -> Result<Puzzle, RunError> {
        let game = registry.game(&self.game).map_err(RunError::Usage)?;
        pack.game
            .filter(|own| own.name == self.game)
            .ok_or_else(other_pack)?;
        (game.read)(&self.puzzle.to_string()).map_err(|error| RunError::Usage(error.to_string()))
    }

    fn length(&self, puzzle: &Puzzle) -> Option<u32> {
        puzzle.count_moves(self.solution.as_ref()?).ok()
    }

    /// A new level, for a file that holds these fields.
    fn to_level(&self, puzzle: Puzzle, holds: &[Field]) -> Level {
        let length = self.length(&puzzle);
        let mut level = Level::new(puzzle);
        level.set_text(Field::Title, &self.title);
        level.par =
            length.filter(|_| holds.contains(&Field::Par) && !holds.contains(&Field::Solution));
        level.solution = self
            .solution
            .clone()
            .filter(|_| holds.contains(&Field::Solution));
        level
    }

    /// Gives `level` this title and puzzle. It gets a new solution and par only where it has them.
    fn replace(&self, level: &mut Level, puzzle: Puzzle) {
        level.set_text(Field::Title, &self.title);
        if level
            .puzzle
            .as_ref()
            .is_some_and(|old| old.plays_like(&puzzle))
        {
            return;
        }
        let wins = |solution: &str| matches!(puzzle.replay(solution), Verdict::Wins(_));
        level.shorter = level.shorter.take().filter(|shorter| wins(shorter));
        level.par = level.par.map(|par| self.length(&puzzle).unwrap_or(par));
        // Without new moves the old ones stay, and are reported if they no longer win. A deal that the
        // clues contradict is of another round.
        let is_kept = |old: &String| puzzle.game().has_par || wins(old);
        level.solution = level
            .solution
            .take()
            .and_then(|old| self.solution.clone().or(Some(old).filter(is_kept)));
        level.puzzle = Some(puzzle);
        level.damaged = false;
    }
}

impl Stage for Edit {
    const INFO: &'static StageInfo =
        &StageInfo::new("edit", "Add, replace, remove or move a level");
    const PROVIDES: &'static [Product] = &[Product::Selection];

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let registry = context.registry;
        run.packs
            .retain(|pack| self.format.is_none() && pack.source.path().portable() == self.path);
        if let (Some(format), Change::Add(draft)) = (&self.format, &self.change) {
            let mut pack = Pack::new(Arc::new(Source::new(&self.path, "")));
            pack.format = Some(format.clone());
            pack.game = Some(registry.game(&draft.game).map_err(RunError::Usage)?.info);
            run.packs.push(pack);
        }
        let pack = run.packs.first_mut().ok_or_else(other_pack)?;
        let format = registry
            .format(pack.format.as_deref().unwrap_or_default())
            .map_err(|_| other_pack())?;
        match &self.change {
            Change::Add(draft) => {
                let mut level = draft.to_level(draft.puzzle(pack, registry)?, format.info().holds);
                level.index = pack.levels_read() + 1;
                pack.levels.push(level);
            }
            Change::Replace(place, draft) => {
                let (at, puzzle) = (place.find(pack)?, draft.puzzle(pack, registry)?);
                draft.replace(&mut pack.levels[at], puzzle);
            }
            Change::Remove(place) => _ = pack.levels.remove(place.find(pack)?),
            Change::Move(place, number) => {
                let level = pack.levels.remove(place.find(pack)?);
                pack.levels
                    .insert(number.saturating_sub(1).min(pack.levels.len()), level);
            }
        }
        Ok(())
    }
}
