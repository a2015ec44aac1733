//! The `fix` stage. It repairs solutions and pars where they are, and changes no other byte.

mod files;
mod goals;
mod moves;

use std::sync::Arc;

use itertools::Itertools;
use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{
    Change, Context, Field, Level, Need, OptionError, Product, Run, RunError, Stage, StageInfo,
};
use puzzlepipe_jinja::Seen;
use schemars::JsonSchema;
use serde::Deserialize;

use self::files::{NewFile, new_file, relocate};
use self::moves::Move;
use crate::assignments::{self, Assignment};
use crate::options::{OneOrMany, one_or_many};

/// Repairs broken solutions and unreachable pars in place, searching where needed. It must come
/// before any stage that writes.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fix {
    /// Also replace solutions and pars with shorter ones.
    shorten: bool,
    /// Also add missing solutions and pars.
    fill: bool,
    /// Also set a key in each level from an expression, such as `maxMoves=2*length` or `id=number`.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    set: Vec<String>,
    /// Also write the order that a `sort` stage has given the levels.
    reorder: bool,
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

    /// The change for the level of each of `steps`.
    fn changes(
        &self,
        steps: &[&Move],
        run: &mut Run,
        context: Context,
    ) -> Result<Vec<Change>, RunError> {
        let lacks_its_rule = run.packs.iter().map(goals::lacks_its_rule).collect_vec();
        let mut changes = Vec::with_capacity(steps.len());
        for step in steps {
            let format = context
                .registry
                .format(step.from.file.format.as_deref().unwrap_or_default());
            let holds = format.map_or(Field::ALL, |format| format.info().holds);
            let level = &mut run.packs[step.level.0].levels[step.level.1];
            let change = if lacks_its_rule[step.level.0] {
                Ok(Change::default())
            } else {
                self.repair(level, holds, context.host)
            };
            changes.push(
                change
                    .map_err(|note| level.report(note))
                    .unwrap_or_default(),
            );
        }
        let assignments = self.assignments()?;
        let level_of = |step: &Move| &run.packs[step.level.0].levels[step.level.1];
        let repaired = |(at, change): (usize, &Change)| {
            let mut level = Some(level_of(steps[at]))
                .filter(|level| !assignments.is_empty() && !level.damaged)?
                .clone();
            change.apply(&mut level);
            Some((at, level))
        };
        let repaired: Vec<(usize, Level)> =
            changes.iter().enumerate().filter_map(repaired).collect();
        let seen = repaired.iter().map(|(at, level)| {
            let Move {
                level: (pack, place),
                number,
                ..
            } = *steps[*at];
            Seen {
                previous: run.packs[pack].levels[..place].last(),
                level,
                number,
                overall: number,
            }
        });
        let values =
            assignments::evaluate(&assignments, &seen.collect_vec(), &run.memory, context)?;
        for ((at, mut level), values) in repaired.into_iter().zip(values) {
            let errors = assignments::apply(&assignments, values, &steps[at].from.file, &mut level);
            let old = &mut run.packs[steps[at].level.0].levels[steps[at].level.1];
            errors.into_iter().for_each(|error| old.report(error));
            changes[at] = Change::between(old, &level, Field::ALL);
        }
        Ok(changes)
    }
}

/// Gives the levels of the run what `file` now holds, so that later stages report on the new text.
fn adopt(file: NewFile, steps: &[(&Move, &Change)], group: &[Move], run: &mut Run) {
    for (step, change) in steps {
        let level = &mut run.packs[step.level.0].levels[step.level.1];
        change.apply(level);
        level
            .diagnostics
            .retain(|old| change.is_empty() || !old.is_about_answer());
    }
    let (before, pack) = (&steps[0].0.from.file, &mut run.packs[steps[0].0.level.0]);
    // The text of a folder that is read as one pack stays as it was read.
    if pack.source.parts().is_empty() {
        pack.source = file.read_back.source.clone();
        for diagnostic in &mut pack.diagnostics {
            let again = file
                .read_back
                .diagnostics
                .iter()
                .find(|new| new.message == diagnostic.message);
            diagnostic.span = again.map_or(diagnostic.span, |new| new.span);
        }
        for step in group
            .iter()
            .filter(|step| Arc::ptr_eq(&step.from.file, before))
        {
            relocate(
                &mut pack.levels[step.level.1],
                &before.levels[step.from.place],
                &file.read_back.levels[step.to.place],
            );
        }
        pack.as_read = vec![Arc::new(file.read_back)];
    }
    run.files.push(file.pending);
}

/// Writes the files of one group, or none of them.
fn write_group(
    group: &[Move],
    changes: &[Change],
    run: &mut Run,
    context: Context,
) -> Result<(), RunError> {
    let changed = group
        .iter()
        .zip(changes)
        .filter(|(step, change)| !step.stays() || !change.is_empty())
        .collect_vec();
    let by_file = changed
        .chunk_by(|one, next| Arc::ptr_eq(&one.0.to.file, &next.0.to.file))
        .collect_vec();
    let mut files = Vec::new();
    for steps in &by_file {
        // The levels of a file are held as they are wanted, and as they are read back.
        let source = &steps[0].0.to.file.source;
        let mut room = run.memory.lease();
        let copies = 2 * steps[0]
            .0
            .from
            .file
            .levels
            .iter()
            .map(Level::footprint)
            .sum::<usize>();
        room.resize(copies).map_err(|_| RunError::Memory {
            action: "fix",
            path: source.path().to_owned(),
        })?;
        match new_file(steps, context)? {
            Ok(file) => files.push(file),
            Err(refusal) => {
                run.packs[steps[0].0.level.0].diagnostics.push(refusal);
                return Ok(());
            }
        }
    }
    files
        .into_iter()
        .zip(by_file)
        .for_each(|(file, steps)| adopt(file, steps, group, run));
    Ok(())
}

impl Stage for Fix {
    const INFO: &'static StageInfo = &StageInfo::new(
        "fix",
        "Repair broken solutions and unreachable pars in place, and set keys",
    );
    const PROVIDES: &'static [Product] = &[Product::Outcomes, Product::Files];

    fn needs(&self, _: Context) -> Vec<Need> {
        let assignments = self.assignments().unwrap_or_default();
        let expressions = || assignments.iter().map(|assignment| &assignment.expression);
        let searched = match self.fill {
            _ if self.shorten || expressions().any(|expression| expression.uses_results()) => {
                "unsolved"
            }
            true => "incomplete",
            false => "doubtful",
        };
        let reason = "`fix` changes the inputs, so it must come before any stage that writes";
        let first = Need::NotAfter {
            key: "type",
            products: &[Product::Files],
            reason,
        };
        [first, Need::PacksAsRead, Need::Solved(searched)]
            .into_iter()
            .chain(assignments::needs_of("set", expressions()))
            .collect()
    }

    fn check(&self, _: Context) -> Result<(), OptionError> {
        self.assignments().map(drop)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let groups = moves::groups(&run.packs, self.reorder);
        let changes = self.changes(&groups.iter().flatten().collect_vec(), run, context)?;
        let mut rest = &changes[..];
        for group in groups.iter().take_while(|_| !context.is_interrupted()) {
            let (own, later) = rest.split_at(group.len());
            rest = later;
            write_group(group, own, run, context)?;
        }
        Ok(())
    }
}
