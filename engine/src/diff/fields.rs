//! What differs between two levels or two packs. Only what both formats can hold is compared.

use std::collections::BTreeMap;

use puzzlepipe_api::{Extra, Field, Level, Pack, Puzzle, Registry};

/// The fields that the formats of both packs hold.
pub(super) struct Comparable {
    fields: Vec<Field>,
    is_one_format: bool,
}

fn keys(extras: &[Extra]) -> BTreeMap<&str, String> {
    extras
        .iter()
        .map(|extra| (&*extra.key, extra.to_text()))
        .collect()
}

/// Whether two solutions make the same moves. Formats frame a board differently, which changes how
/// a move is written.
fn is_same_play(old: (&Puzzle, &str), new: (&Puzzle, &str), is_reframed: bool) -> bool {
    let positions = |(puzzle, moves): (&Puzzle, &str)| -> Vec<_> {
        let trail = puzzle.trail(moves).into_iter();
        trail
            .map(|position| {
                position
                    .ok()
                    .map(|position| position.normalized().fingerprint())
            })
            .collect()
    };
    if is_reframed {
        return positions(old) == positions(new);
    }
    let moves = old.0.split_moves(old.1);
    old.1 == new.1 || (!moves.is_empty() && moves == new.0.split_moves(new.1))
}

impl Comparable {
    pub fn of(old: &Pack, new: &Pack, registry: &Registry) -> Self {
        let holds = |pack: &Pack, field: &Field| {
            let format = pack
                .format
                .as_ref()
                .and_then(|name| registry.format(name).ok());
            format.is_some_and(|format| format.info().holds.contains(field))
        };
        let fields = Field::ALL
            .iter()
            .filter(|field| holds(old, field) && holds(new, field));
        Self {
            fields: fields.copied().collect(),
            is_one_format: old.format == new.format,
        }
    }

    /// Whether a field differs. A value that one format can't hold is still compared if it is
    /// known, from an index or a solution.
    fn differ<T: PartialEq>(&self, field: Field, old: Option<T>, new: Option<T>) -> bool {
        old != new && (self.fields.contains(&field) || (old.is_some() && new.is_some()))
    }

    /// The names of the fields that differ between two levels.
    pub fn of_levels(
        &self,
        (old, old_pack): (&Level, &Pack),
        (new, new_pack): (&Level, &Pack),
    ) -> Vec<&'static str> {
        let puzzles = old.puzzle.as_ref().zip(new.puzzle.as_ref());
        let is_identical = puzzles.is_some_and(|(old, new)| old.fingerprint() == new.fingerprint());
        let is_alike = |(old, new): (&Puzzle, &Puzzle)| {
            old.normalized().fingerprint() == new.normalized().fingerprint()
        };
        let is_reframed = !is_identical && puzzles.is_some_and(is_alike);
        let text = |level: &Level, pack: &'_ Pack| {
            Some(
                pack.source
                    .text()
                    .get(level.spans.level?.range())?
                    .to_owned(),
            )
        };
        let has_other_puzzle = match puzzles {
            Some(_) => !is_identical && (self.is_one_format || !is_reframed),
            None => text(old, old_pack) != text(new, new_pack),
        };
        let has_other_moves =
            |field, old: Option<&str>, new: Option<&str>| match (puzzles, old.zip(new)) {
                (Some(puzzles), Some((old, new))) => {
                    !is_same_play((puzzles.0, old), (puzzles.1, new), is_reframed)
                }
                _ => self.differ(field, old, new),
            };
        let differences = [
            ("number", old.index != new.index),
            (
                "title",
                self.differ(Field::Title, old.title.as_ref(), new.title.as_ref()),
            ),
            ("puzzle", has_other_puzzle),
            (
                "par",
                self.differ(Field::Par, old.effective_par(), new.effective_par()),
            ),
            (
                "solution",
                has_other_moves(
                    Field::Solution,
                    old.solution.as_deref(),
                    new.solution.as_deref(),
                ),
            ),
            (
                "shorter",
                has_other_moves(
                    Field::Shorter,
                    old.shorter.as_deref(),
                    new.shorter.as_deref(),
                ),
            ),
            (
                "keys",
                self.fields.contains(&Field::LevelExtra) && keys(&old.extra) != keys(&new.extra),
            ),
        ];
        differences
            .into_iter()
            .filter_map(|(name, differs)| differs.then_some(name))
            .collect()
    }

    /// The names of the fields that differ between two packs themselves.
    pub fn of_packs(&self, old: &Pack, new: &Pack) -> Vec<&'static str> {
        let (old, new) = (&old.metadata, &new.metadata);
        let differ = |field, old: &Option<String>, new: &Option<String>| {
            self.differ(field, old.as_ref(), new.as_ref()) || (self.is_one_format && old != new)
        };
        let differences = [
            ("name", differ(Field::Name, &old.name, &new.name)),
            ("author", differ(Field::Author, &old.author, &new.author)),
            ("url", differ(Field::Url, &old.url, &new.url)),
            (
                "description",
                differ(Field::Description, &old.description, &new.description),
            ),
            (
                "keys",
                self.fields.contains(&Field::PackExtra) && keys(&old.extra) != keys(&new.extra),
            ),
        ];
        differences
            .into_iter()
            .filter_map(|(name, differs)| differs.then_some(name))
            .collect()
    }
}
