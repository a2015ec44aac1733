//! The `fix` stage. It mends solutions and pars where they stand, and changes no other byte.

mod goals;
mod rewritten;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use puzzlepipe_api::emitted::{Edited, Origin};
use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{
    Context, Diagnostic, Format, Level, MemoryPool, Need, OptionError, Pack, PathKind, PendingFile,
    Product, Puzzle, Registry, Run, RunError, Source, Stage, StageInfo, Verdict, codes,
};
use puzzlepipe_jinja::Seen;
use schemars::JsonSchema;
use serde::Deserialize;

use self::rewritten::Rewritten;
use crate::Reader;
use crate::assignments::{self, Assignment};
use crate::options::{OneOrMany, one_or_many};
use crate::solve::Solve;
use crate::write_back::WriteBackError;

/// Mends broken solutions and unreachable pars in the files that they stand in. It searches the
/// levels that need it.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fix {
    /// Also take shorter solutions and pars.
    shorten: bool,
    /// Also add missing solutions and pars.
    fill: bool,
    /// Also set a key in each level from an expression, such as `maxMoves=2*length` or `id=number`.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    set: Vec<String>,
}

/// Why a file is left as it is.
#[derive(Debug, thiserror::Error)]
enum Unmended {
    #[error(transparent)]
    Unwritable(#[from] WriteBackError),
    #[error("it was changed while `fix` was searching, and that change is kept")]
    Changed,
}

impl Unmended {
    fn diagnostic(&self) -> Diagnostic {
        let help = match self {
            Self::Unwritable(WriteBackError::Untold(_)) => {
                "`puzzlepipe describe` shows how the file is read."
            }
            Self::Unwritable(_) => {
                "`convert --solve --to FORMAT` writes the pack anew, with found solutions."
            }
            Self::Changed => "Run `fix` again.",
        };
        codes::NOT_WRITTEN
            .says(format!("the file was not mended: {self}"))
            .with_help(help)
    }
}

/// The format of a pack that comes from a file.
fn format_of<'a>(pack: &Pack, registry: &'a Registry) -> Option<&'a dyn Format> {
    registry
        .format(pack.format.as_ref().filter(|_| !pack.source.is_empty())?)
        .ok()
}

fn has_par(pack: &Pack) -> bool {
    pack.game.is_some_and(|game| game.has_par)
}

/// `as_read`, with the values of `mended` that `fix` answers for. It takes on the rule that it was
/// played by if its values depend on that. Otherwise the file would pass only where the same option is
/// given.
fn with_values(as_read: &Level, played: &Level, mended: Option<&Level>) -> Level {
    let mut level = as_read.clone();
    let wins = |puzzle: &Option<Puzzle>| {
        let verdict = puzzle
            .as_ref()
            .zip(played.solution.as_ref())
            .map(|(puzzle, solution)| puzzle.replay(solution));
        matches!(verdict, Some(Verdict::Wins(_)))
    };
    if let Some(mended) = mended {
        puzzlepipe_api::Mend::between(played, mended, puzzlepipe_api::Field::ALL).apply(&mut level);
    }
    if mended.is_some() || wins(&played.puzzle) && !wins(&as_read.puzzle) {
        level.puzzle = played.puzzle.clone();
    }
    level
}

impl Fix {
    fn assignments(&self) -> Result<Vec<Assignment>, OptionError> {
        let parse = |text: &String| {
            let unlike = || {
                OptionError::new(
                    "set",
                    format!("{} is not like `KEY=EXPRESSION`", quoted(text)),
                )
            };
            let (key, expression) = text.split_once('=').ok_or_else(unlike)?;
            Assignment::new("set", key, expression)
        };
        self.set.iter().map(parse).collect()
    }

    /// Whether one of these values of `set` needs the stage `analyse` before it.
    pub fn needs_analysis(set: &serde_json::Value) -> bool {
        let fix = Self {
            set: one_or_many(set).unwrap_or_default(),
            ..Self::default()
        };
        fix.assignments()
            .unwrap_or_default()
            .iter()
            .any(|assignment| assignment.expression.uses_analysis())
    }

    /// The levels of `pack` that get new values, by their numbers.
    fn mended(
        &self,
        pack: &mut Pack,
        format: &dyn Format,
        memory: &MemoryPool,
        context: Context,
    ) -> Result<BTreeMap<u32, Level>, RunError> {
        let assignments = self.assignments()?;
        let mendable = goals::mendable(pack);
        let mut mended: Vec<(usize, Level)> = Vec::new();
        for (place, level) in pack
            .levels
            .iter()
            .enumerate()
            .filter(|(_, level)| mendable.contains(&level.index))
        {
            let mend = if has_par(pack) {
                self.mend(level, format)
            } else {
                Default::default()
            };
            if !mend.is_empty() || !assignments.is_empty() && !level.damaged {
                let mut level = level.clone();
                mend.apply(&mut level);
                mended.push((place, level));
            }
        }
        let seen: Vec<Seen> = mended
            .iter()
            .map(|(place, level)| Seen {
                previous: pack.levels[..*place].last(),
                level,
                number: level.index,
                overall: level.index,
            })
            .collect();
        let values = assignments::evaluate(&assignments, &seen, memory, context)?;
        for ((place, level), values) in mended.iter_mut().zip(values) {
            for error in assignments::apply(&assignments, values, pack, level) {
                pack.levels[*place].report(error);
            }
        }
        let is_changed = |(place, level): &(usize, Level)| {
            !puzzlepipe_api::Mend::between(&pack.levels[*place], level, puzzlepipe_api::Field::ALL)
                .is_empty()
        };
        Ok(mended
            .into_iter()
            .filter(is_changed)
            .map(|(_, level)| (level.index, level))
            .collect())
    }
}

/// Each file of `pack` that changes.
fn rewrite(
    pack: &Pack,
    mended: &BTreeMap<u32, Level>,
    context: Context,
) -> Result<Vec<Rewritten>, Unmended> {
    let parts = pack.source.parts().iter().map(|(_, file)| file);
    let files: Vec<&Arc<Source>> = if pack.source.parts().is_empty() {
        vec![&pack.source]
    } else {
        parts.collect()
    };
    let played: HashMap<u32, &Level> = pack
        .levels
        .iter()
        .map(|level| (level.index, level))
        .collect();
    let mut rewritten = Vec::new();
    let mut levels_before = 0;
    for file in files {
        let as_read = Reader::like(pack, context.registry).read(file.clone());
        let new = |(place, level): (usize, &Level)| {
            let index = levels_before + level.index;
            Some((
                place,
                with_values(level, played.get(&index)?, mended.get(&index)),
            ))
        };
        let new: Vec<(usize, Level)> = as_read.levels.iter().enumerate().filter_map(new).collect();
        levels_before += as_read.levels.len() as u32;
        if as_read.levels.is_empty() && !pack.levels.is_empty() && pack.source.parts().is_empty() {
            return Err(WriteBackError::from(puzzlepipe_api::EditError::no_place(
                "the new values",
            ))
            .into());
        }
        let new = new.iter().map(|(place, level)| (*place, level)).collect();
        let Some(changed) = Rewritten::new(as_read, &new, context.registry)? else {
            continue;
        };
        if matches!(context.host.kind(file.path()), Ok(PathKind::File(_)))
            && context.host.has_changed(file.path())
        {
            return Err(Unmended::Changed);
        }
        rewritten.push(changed);
    }
    Ok(rewritten)
}

impl Stage for Fix {
    const INFO: &'static StageInfo = &StageInfo::new(
        "fix",
        "Mend broken solutions and unreachable pars in place, and set keys",
    );
    const PROVIDES: &'static [Product] = &[Product::Outcomes, Product::Files];

    fn needs(&self, _: Context) -> Vec<Need> {
        let reason = "`fix` changes the inputs, so it must come before any stage that writes";
        let assignments = self.assignments().unwrap_or_default();
        let analysis = assignments::needs_of(
            "set",
            assignments.iter().map(|assignment| &assignment.expression),
        );
        [Need::NotAfter {
            key: "type",
            products: &[Product::Files],
            reason,
        }]
        .into_iter()
        .chain(analysis)
        .collect()
    }

    fn check(&self, _: Context) -> Result<(), OptionError> {
        self.assignments().map(drop)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let sets_results = self
            .assignments()?
            .iter()
            .any(|assignment| assignment.expression.uses_results());
        let mendable = |pack: &Pack| (pack.source.path().to_owned(), goals::mendable(pack));
        let mendable: HashMap<_, _> = run.packs.iter().map(mendable).collect();
        Solve::default().search_where(run, context, |pack, level| {
            let needs_search =
                |format| sets_results || has_par(pack) && self.needs_search(level, format);
            level.outcome.is_none()
                && mendable[pack.source.path()].contains(&level.index)
                && format_of(pack, context.registry).is_some_and(needs_search)
        })?;

        for pack in run
            .packs
            .iter_mut()
            .take_while(|_| !context.is_interrupted())
        {
            let Some(format) = format_of(pack, context.registry) else {
                continue;
            };
            // The file is read before and after the change, so its levels are there thrice.
            let mut room = run.memory.lease();
            let copies = 2 * pack.levels.iter().map(Level::footprint).sum::<usize>();
            room.resize(copies).map_err(|_| RunError::Memory {
                action: "mend",
                path: pack.source.path().to_owned(),
            })?;
            let mended = self.mended(pack, format, &run.memory, context)?;
            if mended.is_empty() {
                continue;
            }
            let files = match rewrite(pack, &mended, context) {
                Ok(files) => files,
                Err(cause) => {
                    pack.diagnostics.push(cause.diagnostic());
                    continue;
                }
            };
            for level in &mut pack.levels {
                if let Some(new) = mended.get(&level.index) {
                    puzzlepipe_api::Mend::between(level, new, puzzlepipe_api::Field::ALL)
                        .apply(level);
                    level.diagnostics.retain(|old| !old.is_about_answer());
                }
            }
            for file in files {
                if pack.source.parts().is_empty() {
                    file.pass_on_to(pack);
                }
                let path = file.before.source.path().to_owned();
                let edited = Edited {
                    before: file.before.source,
                    edits: file.after.edits,
                    log: file.log,
                };
                // What can be mended is, whatever else is wrong in the file.
                run.origins.insert(
                    path.clone(),
                    Origin {
                        edited: Some(edited),
                        allow_errors: true,
                        ..Origin::default()
                    },
                );
                run.files.push(PendingFile {
                    path,
                    bytes: file.after.bytes,
                    from: pack.source.clone(),
                });
            }
        }
        Ok(())
    }
}
