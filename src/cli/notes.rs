//! Notes on flags that have no effect, and on a path that was meant as a flag.

use std::io::ErrorKind;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    OptionValue, OptionValues, Owner, Pack, Product, Registry, Run, RunError, Scope,
};
use puzzlepipe_engine::Job;
use puzzlepipe_stages::{Fix, Numbers, Validate};

use super::app::App;

fn spelled(name: &str, value: &OptionValue) -> String {
    match value {
        OptionValue::Text(choice) => format!("--{name} {choice}"),
        _ => format!("--{name}"),
    }
}

/// Whether an option of `owner` can affect one of `packs`. A layout in the config has its own name,
/// and takes the options of its game's formats.
fn has_pack_of(owner: Owner, packs: &[Pack], registry: &Registry) -> bool {
    let game = match owner {
        Owner::Game(name) => Some(name),
        Owner::Format(name) => registry.format(name).ok().and_then(|format| format.game()),
    };
    packs.iter().any(|pack| {
        pack.format.as_deref() == Some(owner.name())
            || pack.game.is_none_or(|own| Some(own.name) == game)
    })
}

/// A note for a path that is missing because it was meant as the number of a level.
fn about_level(failure: &RunError) -> Option<String> {
    let RunError::Io { path, source, .. } = failure else {
        return None;
    };
    let text = (source.kind() == ErrorKind::NotFound).then(|| path.portable())?;
    let is_numbers = text.split(',').all(|item| item.parse::<Numbers>().is_ok());
    is_numbers.then(|| format!("note: to choose levels by number, write `--level {text}`"))
}

/// A note if `--target` names the device of a game that no input is of.
fn about_target(packs: &[Pack], app: &App) -> Option<String> {
    let validate = app.stage::<Validate>();
    let target = validate.keys.get("target")?.as_str()?;
    let format = app
        .registry
        .formats()
        .find(|format| format.device() == Some(target))?;
    let applies =
        packs.is_empty() || has_pack_of(Owner::Game(format.game()?), packs, &app.registry);
    (!applies).then(|| format!("note: `--target {target}` applies to none of the inputs"))
}

pub(super) fn about_flags(job: &Job, run: &Run, registry: &Registry, app: &App) -> Vec<String> {
    let decides = job
        .stages
        .iter()
        .any(|stage| stage.is::<puzzlepipe_stages::Decide>());
    let solves = job.provides(Product::Solutions, &app.registry)
        || job.stages.iter().any(|stage| stage.is::<Fix>());
    let flags = &job.flags;
    let limits = [
        ("--max-states", flags.max_states.is_some() && !decides),
        ("--time-limit", flags.time_limit.is_some() && !decides),
        ("--cache", flags.cache.is_some()),
    ];
    let unsolved = |flag: &str| format!("note: `{flag}` has no effect, since nothing is solved");
    let idle = limits
        .into_iter()
        .filter(|(_, is_given)| *is_given && !solves);
    let mut notes: Vec<String> = idle.map(|(flag, _)| unsolved(flag)).collect();
    for option in app.registry.options(Scope::OF_A_RUN) {
        let Some(value) = flags.options.given(option.first.name) else {
            continue;
        };
        let flag = spelled(option.first.name, &value);
        let accepting = option
            .declarations
            .iter()
            .filter(|(_, declared)| declared.accepts(&value));
        let mut owners = accepting.map(|(owner, _)| *owner);
        let is_written =
            |owner: Owner| run.planned.iter().any(|(_, format)| format == owner.name());
        notes.extend(match option.first.scope {
            Scope::Solving if !solves => Some(unsolved(&flag)),
            Scope::Writing => {
                let written = run.planned.iter().map(|(_, format)| format).min();
                written.filter(|_| !owners.any(is_written)).map(|format| {
                    format!("note: `{flag}` is not an option of the `{format}` format")
                })
            }
            _ if run.packs.is_empty()
                || owners.any(|owner| has_pack_of(owner, &run.packs, registry)) =>
            {
                None
            }
            _ => Some(format!("note: `{flag}` applies to none of the inputs")),
        });
    }
    notes.extend(about_target(&run.packs, app));
    notes.extend(run.failures.iter().filter_map(about_level));
    notes
}
