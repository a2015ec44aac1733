//! Giving new levels the shape of their neighbours.

use itertools::Itertools;
use puzzlepipe_api::keys::is_one_of;
use puzzlepipe_api::text::{list, quoted};
use puzzlepipe_api::{EditError, Editor, Extra, Field, Format, Level, Output, Severity, codes};
use rustc_hash::FxHashSet;

use super::text::Wanted;
use super::{Base, WriteError};

/// A key with one of these names numbers the levels, if each level has another whole number under it.
const ID_KEYS: [&str; 16] = [
    "id",
    "index",
    "level",
    "no",
    "num",
    "number",
    "order",
    "stage",
    "levelId",
    "levelIndex",
    "levelNo",
    "levelNum",
    "levelNumber",
    "stageId",
    "stageIndex",
    "stageNumber",
];

/// The key under which a reader keeps the name of a level that is a member of a map, and has a title too.
const MEMBER_NAME: &str = "key";

/// The level that new ones are copies of.
#[derive(Default)]
pub(super) struct Model {
    pub place: usize,
    /// The model's keys whose values are derived from the puzzle.
    pub derived_keys: Vec<String>,
}

/// Where a new level gets the value for one key of the model.
enum Value {
    /// The model's value stays. The editor corrects it if it follows the puzzle.
    Same,
    /// The key numbers the levels, from the first number to the second.
    Numbered(i64, i64),
    /// The value differs between levels, so the user must give it.
    Unknown,
}

fn value_for(extra: &Extra, base: &Base, derived: &[String]) -> Value {
    let key = &extra.key;
    let values = || {
        base.existing
            .iter()
            .filter(|level| !level.damaged)
            .map(|level| level.key(key).map(Extra::to_text))
    };
    let numbers: Option<Vec<i64>> = values().map(|value| value?.parse().ok()).collect();
    let numbers = numbers.filter(|numbers| is_one_of(key, &ID_KEYS) && numbers.iter().all_unique());
    match numbers.and_then(|numbers| numbers.into_iter().minmax().into_option()) {
        _ if derived.contains(key) || key.starts_with("m_") => Value::Same,
        Some((first, last)) => Value::Numbered(first, last),
        None if values().nth(1).is_some() && values().all_equal() => Value::Same,
        None => Value::Unknown,
    }
}

/// What the existing levels have in common, and new ones must follow.
pub(crate) struct Conventions {
    palette: Vec<String>,
    /// For each other key of the model, where its value comes from.
    values: Vec<Value>,
    /// The text before the number in a title, such as `Level `.
    title_stem: String,
    last_title_number: usize,
}

impl Conventions {
    fn of(base: &Base, like: &Level, derived: &[String], editor: &dyn Editor) -> Self {
        let stem = |title: &str| title.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let numbered = like
            .title
            .as_deref()
            .filter(|title| stem(title) < title.len());
        let title_stem = numbered.map_or("Level ", |title| &title[..stem(title)]);
        let number = |level: &Level| level.title.as_ref()?.strip_prefix(title_stem)?.parse().ok();
        Self {
            palette: editor.palette(base.existing),
            values: like
                .extra
                .iter()
                .map(|extra| value_for(extra, base, derived))
                .collect(),
            title_stem: title_stem.to_owned(),
            last_title_number: base.existing.iter().filter_map(number).max().unwrap_or(0),
        }
    }

    /// The title for the `nth` new level of all files, such as `Level 8` after `Level 7`. If the titles are not
    /// numbered, it is `Level` and the level's position.
    fn title(&self, base: &Base, nth: usize) -> String {
        let last = if base.continues_numbers {
            self.last_title_number.max(base.existing.len())
        } else {
            0
        };
        format!("{}{}", self.title_stem, last.saturating_add(nth + 1))
    }
}

/// Gives `level` just the title, the solution and the par that `like` has a place for.
fn take_fields(level: &mut Level, like: &Level) -> Result<(), EditError> {
    for field in [Field::Title, Field::Par] {
        let under_its_key = like
            .key_name(field)
            .and_then(|key| level.key(key))
            .map(Extra::to_text);
        under_its_key.inspect(|text| level.set_text(field, text));
    }
    if like.par.is_some() && level.par.is_none() {
        let message = format!(
            "its levels have `{}`, and this one has no length; `--solve` finds one",
            like.key_name(Field::Par).unwrap_or("par")
        );
        level.par = Some(level.length().ok_or(EditError::Misfit(message.into()))?);
    }
    for field in [Field::Title, Field::Solution, Field::Shorter, Field::Par] {
        if like.spans.of(field).is_none() {
            level.set_text(field, "");
        }
    }
    Ok(())
}

/// Changes each level of `wanted` that is new, or has a new puzzle, into what the file will hold.
pub(super) fn adapt(
    wanted: &mut [Wanted],
    base: &Base,
    format: &dyn Format,
    out: &mut Output,
) -> Result<Model, WriteError> {
    let file = base.file;
    let has_new_puzzle = |wanted: &Wanted| {
        let old = wanted.home.map(|home| file.levels[home].puzzle.as_ref());
        old.is_none_or(|old| {
            old.zip(wanted.level.puzzle.as_ref())
                .is_some_and(|(old, new)| !old.plays_like(new))
        })
    };
    let places = wanted.iter().positions(has_new_puzzle).collect_vec();
    if places.is_empty() {
        return Ok(Model::default());
    }
    let readable = file
        .levels
        .iter()
        .enumerate()
        .filter(|(_, level)| !level.damaged && level.puzzle.is_some());
    // A copy of a level with locks would have those locks.
    let plainest = readable.max_by_key(|(_, level)| !level.has_unknown_rule);
    let (place, like) = plainest
        .ok_or_else(|| EditError::no_place("a new level, since it has no sound one to go by"))?;
    let editor = format.editor(file);
    let mut model = Model {
        place,
        derived_keys: editor.derived_keys(like),
    };
    let is_named = file.levels.iter().any(|level| {
        level.spans.title.is_some_and(|title| {
            Some(title.range().start) == level.spans.level.map(|own| own.range().start)
        })
    });
    model.derived_keys.extend(
        like.key(MEMBER_NAME)
            .filter(|_| file.layout.is_foreign)
            .map(|name| name.key.clone()),
    );
    let conventions = base
        .conventions
        .get_or_init(|| Conventions::of(base, like, &model.derived_keys, &*editor));
    let has_fixed_shape = file.layout.is_foreign || !format.info().holds.contains(&Field::Solution);
    let mut titles: FxHashSet<String> = wanted
        .iter()
        .filter(|wanted| wanted.home.is_some())
        .filter_map(|wanted| wanted.level.title.clone())
        .collect();
    let mut unknown = Vec::new();

    let mut nth = base.new_before;
    for place in places {
        let at_level = |cause| WriteError::Level { place, cause };
        let (home, level) = (wanted[place].home, wanted[place].level.to_mut());
        editor
            .adapt(
                level,
                home.map_or(like, |home| &file.levels[home]),
                &conventions.palette,
            )
            .map_err(at_level)?;
        if home.is_some() {
            continue;
        }
        if has_fixed_shape {
            take_fields(level, like).map_err(at_level)?;
        }
        let is_taken = is_named
            && file.layout.is_foreign
            && level
                .title
                .as_ref()
                .is_some_and(|title| !titles.insert(title.clone()));
        if (like.title.is_some() && like.spans.title.is_some() && level.title.is_none()) || is_taken
        {
            level.title = Some(conventions.title(base, nth));
        }
        let mut keys = Vec::new();
        for (own, value) in like.extra.iter().zip(&conventions.values) {
            keys.push(match (level.key(&own.key), value) {
                _ if model.derived_keys.contains(&own.key) => own.clone(),
                (_, &Value::Numbered(first, last))
                    if base.continues_numbers || level.key(&own.key).is_none() =>
                {
                    let first = if base.continues_numbers {
                        last.saturating_add(1)
                    } else {
                        first
                    };
                    Extra::new(&*own.key, &first.saturating_add(nth as i64))
                }
                (Some(given), _) => given.clone(),
                (None, Value::Unknown) => {
                    unknown.extend((!unknown.contains(&&own.key)).then_some(&own.key));
                    own.clone()
                }
                (None, _) => own.clone(),
            });
        }
        keys.extend(
            level
                .extra
                .iter()
                .filter(|extra| !has_fixed_shape && like.key(&extra.key).is_none())
                .cloned(),
        );
        level.extra = keys;
        nth += 1;
    }

    let keys = list(unknown.iter().map(|key| quoted(key)), 8);
    if !unknown.is_empty() && !base.copies_keys {
        return Err(WriteError::NeedsValues(keys));
    }
    let copied = format!(
        "the new levels have the same {keys} as level {}; `fix --set` sets their own",
        like.index
    );
    out.diagnostics.extend((!unknown.is_empty()).then(|| {
        (
            None,
            codes::ASSUMED.says(copied).with_severity(Severity::Warning),
        )
    }));
    Ok(model)
}
