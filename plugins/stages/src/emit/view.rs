//! The copy of a pack that is given to a writer, and the fields that its format drops.

use puzzlepipe_api::{Field, Format, Level, Metadata, Output, Pack, Verdict};
use schemars::JsonSchema;
use serde::Deserialize;

/// Which solutions and pars are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Solutions {
    /// The solutions and pars of the input.
    #[default]
    Stored,
    /// The solutions that `solve` found, or the stored ones where it found none.
    Found,
    /// The solutions of the input, and found ones where it has none.
    Missing,
}

/// The solution that `solve` found, and its length.
pub(super) fn found(level: &Level) -> Option<(&str, u32)> {
    // Under unknown rules, the found solution may not work.
    let outcome = level.outcome.as_ref().filter(|_| !level.has_unknown_rule)?;
    outcome.solution.as_deref().zip(outcome.length)
}

/// A copy of `level` with the chosen solution, numbered `index`.
pub(super) fn level(
    level: &Level,
    index: u32,
    solutions: Solutions,
    format: &dyn Format,
    wants_second: bool,
) -> Level {
    let mut view = Level::default();
    view.index = index;
    // A picture shows the number that the level has in its file.
    view.rank = level.index;
    view.spans = level.spans;
    view.title = level.title.clone();
    view.puzzle = level.puzzle.clone();
    view.solution = level.solution.clone();
    view.shorter = level.shorter.clone();
    view.par = level.par;
    view.extra = level.extra.clone();
    view.key_names = level.key_names.clone();
    view.damaged = level.damaged;
    view.outcome = level.outcome.clone();
    view.analysis = level.analysis.clone();
    let Some((found, length)) = found(level) else {
        return view;
    };
    let found = found.to_owned();
    // A format without solutions takes the length as its par, and nothing of the input is lost by
    // that.
    let holds = |field| format.info().holds.contains(&field);
    let is_beaten = |solution: &str| {
        let verdict = level.puzzle.as_ref().map(|puzzle| puzzle.replay(solution));
        !matches!(verdict, Some(Verdict::Wins(moves)) if moves <= length)
    };
    match (solutions, &level.solution) {
        (Solutions::Found, _) => {
            view.par = (holds(Field::Par) || level.par.is_some()).then_some(length);
            view.solution = (holds(Field::Solution) || level.solution.is_some()).then_some(found);
            view.shorter = None;
        }
        (Solutions::Missing, None) => {
            view.par = level.par.or(holds(Field::Par).then_some(length));
            view.solution = holds(Field::Solution).then_some(found);
        }
        (Solutions::Missing, Some(stored))
            if wants_second && level.shorter.is_none() && is_beaten(stored) =>
        {
            view.shorter = Some(found.into())
        }
        _ => {}
    }
    view
}

/// The metadata that all of `packs` agree on.
pub(super) fn shared_metadata(packs: &[&Pack], out: &mut Output) -> Metadata {
    let mut shared = Metadata::default();
    let mut agreed = |field: Field, get: fn(&Metadata) -> &Option<String>| {
        let first = get(&packs.first()?.metadata);
        if packs.iter().any(|pack| get(&pack.metadata) != first) {
            out.dropped(format!(
                "{field} differs between the joined packs, and was left out"
            ));
            return None;
        }
        first.clone()
    };
    shared.author = agreed(Field::Author, |metadata| &metadata.author);
    shared.url = agreed(Field::Url, |metadata| &metadata.url);
    shared.description = agreed(Field::Description, |metadata| &metadata.description);
    shared.name = agreed(Field::Name, |metadata| &metadata.name);
    if packs
        .iter()
        .any(|pack| !pack.metadata.extra.is_empty() || !pack.metadata.private.is_empty())
    {
        out.dropped("the other keys of the joined packs were left out");
    }
    shared
}

/// Reports the fields of `pack` that neither the format, nor its index if one is written, nor the
/// file's name holds.
pub(super) fn report_dropped(
    pack: &Pack,
    format: &dyn Format,
    indexed: bool,
    stem: &str,
    out: &mut Output,
) {
    let info = format.info();
    let metadata = &pack.metadata;
    let any = |has: fn(&Level) -> bool| pack.levels.iter().any(has);
    let present = [
        (
            Field::Name,
            !indexed && metadata.name.as_ref().is_some_and(|name| name != stem),
        ),
        (Field::Author, !indexed && metadata.author.is_some()),
        (Field::Url, !indexed && metadata.url.is_some()),
        (
            Field::Description,
            !indexed && metadata.description.is_some(),
        ),
        (Field::PackExtra, !metadata.extra.is_empty()),
        (Field::Title, any(|level| level.title.is_some())),
        (Field::Solution, any(|level| level.solution.is_some())),
        (Field::Shorter, any(|level| level.shorter.is_some())),
        (
            Field::Par,
            any(|level| level.par.is_some() && level.par != level.solution_length()),
        ),
        (Field::LevelExtra, any(|level| !level.extra.is_empty())),
    ];
    for (field, _) in present
        .into_iter()
        .filter(|(field, present)| *present && !info.holds.contains(field))
    {
        out.dropped(format!("`{}` can't hold {field}", format.name()));
    }
    for private in metadata
        .private
        .iter()
        .filter(|private| private.key != format.name() && format.game().is_some())
    {
        out.dropped(format!(
            "`{}` can't hold the header of the `{}` file, such as its dates",
            format.name(),
            private.key
        ));
    }
}
