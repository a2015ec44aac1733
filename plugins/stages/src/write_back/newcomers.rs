//! Giving new levels the shape of their neighbours.

use puzzlepipe_api::text::{has_word, list, quoted};
use puzzlepipe_api::{Assumption, Claim, EditError, Extra, Field, Format, Level, Pack};

use super::{Wanted, WriteBackError};

/// Keys that readers make up for what stands elsewhere in a level.
const MADE_UP_KEYS: [&str; 3] = ["tube_keys", "other_solution", "key"];

#[derive(Default)]
pub(super) struct Newcomers {
    /// The place of the level that they are copies of.
    pub like: usize,
    /// Its keys that they have no value of their own for.
    copied_keys: Vec<String>,
}

fn number(extra: &Extra) -> Option<i64> {
    extra.to_text().parse().ok()
}

/// The number for the first new level, if `key` counts the levels of `mould`. It follows those that stay.
fn next_number(key: &str, mould: &Pack, wanted: &[Wanted]) -> Option<i64> {
    let numbers = mould.levels.iter().map(|level| number(level.key(key)?));
    let mut numbers: Vec<i64> = numbers.collect::<Option<_>>().filter(|_| {
        has_word(
            key,
            &[
                "id", "index", "level", "no", "num", "number", "order", "stage",
            ],
        )
    })?;
    numbers.sort_unstable();
    let counts = numbers.windows(2).all(|pair| pair[0] < pair[1])
        && (numbers.len() > 1
            || !has_word(key, &["num", "number"])
            || puzzlepipe_api::text::words(key).len() == 1
            || has_word(key, &["level"]));
    let kept = wanted
        .iter()
        .filter(|wanted| wanted.home.is_some())
        .filter_map(|wanted| number(wanted.level.key(key)?));
    kept.max()
        .map(|last| last.saturating_add(1))
        .or(numbers.first().copied())
        .filter(|_| counts)
}

/// Gives `level` just the fields and keys that `like` has.
fn take_shape(
    level: &mut Level,
    like: &Level,
    numbers: &[Option<i64>],
    nth: i64,
    copied_keys: &mut Vec<String>,
) -> Result<(), EditError> {
    let length = level.length();
    let needed_length = |what: &str| {
        length.ok_or_else(|| {
            EditError::Misfit(
                format!("its levels have {what}, and this one has no length; `--solve` finds one")
                    .into(),
            )
        })
    };
    if like.par.is_some() {
        level.par = Some(level.par.map_or_else(|| needed_length("a par"), Ok)?);
    }
    for field in [Field::Title, Field::Solution, Field::Shorter, Field::Par] {
        if like.spans.of(field).is_none() {
            level.set_text(field, "");
        }
    }
    let mut keys = Vec::new();
    for (model, next_number) in like.extra.iter().zip(numbers) {
        let key = &*model.key;
        keys.push(match (level.key(key), next_number) {
            _ if MADE_UP_KEYS.contains(&key) => model.clone(),
            (Some(own), _) => own.clone(),
            (None, Some(next)) => Extra::new(key, &next.saturating_add(nth)),
            _ if Claim::of_key(key) == Some(Claim::Fewest) => {
                Extra::new(key, &needed_length(&quoted(key))?)
            }
            _ => {
                copied_keys.extend((!copied_keys.contains(&model.key)).then(|| model.key.clone()));
                model.clone()
            }
        });
    }
    level.extra = keys;
    Ok(())
}

/// Changes the levels of `wanted` that `mould` does not have yet into what it will hold.
pub(super) fn adapt(
    wanted: &mut [Wanted],
    mould: &Pack,
    format: &dyn Format,
) -> Result<Newcomers, WriteBackError> {
    if wanted.iter().all(|wanted| wanted.home.is_some()) {
        return Ok(Newcomers::default());
    }
    let readable = mould
        .levels
        .iter()
        .enumerate()
        .filter(|(_, level)| !level.damaged && level.puzzle.is_some());
    // A copy of a level with locks would have those locks.
    let plainest = readable.max_by_key(|(_, level)| !level.has_unknown_rule);
    let (place_of_like, like) = plainest
        .ok_or_else(|| EditError::no_place("a new level, since it has no sound one to go by"))?;
    let numbers: Vec<Option<i64>> = like
        .extra
        .iter()
        .map(|extra| next_number(&extra.key, mould, wanted))
        .collect();
    let holds_solutions = format.info().holds.contains(&Field::Solution);
    let editor = format.editor(mould);

    let mut newcomers = Newcomers {
        like: place_of_like,
        copied_keys: Vec::new(),
    };
    for ((place, wanted), nth) in wanted
        .iter_mut()
        .enumerate()
        .filter(|(_, wanted)| wanted.home.is_none())
        .zip(0..)
    {
        let level = wanted.level.to_mut();
        let adapted = editor.adapt(level, like).and_then(|()| {
            match mould.layout.is_foreign || !holds_solutions {
                true => take_shape(level, like, &numbers, nth, &mut newcomers.copied_keys),
                false => Ok(()),
            }
        });
        adapted.map_err(|cause| WriteBackError::Level { place, cause })?;
    }
    Ok(newcomers)
}

impl Newcomers {
    /// What the user should know about them, now that they stand in `written`.
    pub fn remarks(&self, wanted: &[Wanted], mould: &Pack, written: &Pack) -> Vec<String> {
        let is_new = |(wanted, _): &(&Wanted, &Level)| wanted.home.is_none();
        let new: Vec<&Level> = wanted
            .iter()
            .zip(&written.levels)
            .filter(is_new)
            .map(|(_, level)| level)
            .collect();
        let Some(like) = mould.levels.get(self.like).filter(|_| !new.is_empty()) else {
            return Vec::new();
        };
        let is_as_in_like = |level: &Level, key: &str| {
            level.key(key).map(Extra::to_text) == like.key(key).map(Extra::to_text)
        };
        let is_of_one_level = |key: &str| {
            Claim::of_key(key).is_some()
                || !mould.levels.iter().all(|level| is_as_in_like(level, key))
        };
        let doubtful = self.copied_keys.iter().filter(|key| {
            is_of_one_level(key) && new.iter().all(|level| is_as_in_like(level, key))
        });
        let keys = list(doubtful.map(|key| quoted(key)), 8);
        let copied = (!keys.is_empty()).then(|| {
            format!(
                "the new levels have the same {keys} as level {}; `fix --set` sets their own",
                like.index
            )
        });
        let untold = Assumption::explain(&like.assumptions())
            .map(|untold| format!("the new levels may play otherwise in the game, since {untold}"));
        copied.into_iter().chain(untold).collect()
    }
}
