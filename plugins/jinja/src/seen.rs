//! What templates and expressions see of a level.

use std::collections::BTreeMap;

use puzzlepipe_api::Level;
use serde_json::{Map, Value, json};

/// A level and its position in the run.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    /// The level.
    pub level: &'a Level,
    /// The level's position in its pack, from 1.
    pub number: u32,
    /// The level's position among the levels of all packs, from 1.
    pub overall: u32,
    /// The previous level in the pack.
    pub previous: Option<&'a Level>,
}

pub(crate) const LEVEL_NAMES: [&str; 14] = [
    "title",
    "puzzle",
    "solution",
    "shorter",
    "par",
    "extra",
    "number",
    "overall",
    "moves",
    "cells",
    "outcome",
    "length",
    "difficulty",
    "analysis",
];

/// The name under which an expression sees the previous level.
pub(crate) const PREVIOUS: &str = "previous";

impl<'a> Seen<'a> {
    /// The levels of a single pack.
    pub fn all(levels: &'a [Level]) -> impl Iterator<Item = Self> {
        let earlier = std::iter::once(None).chain(levels.iter().map(Some));
        levels
            .iter()
            .zip(earlier)
            .zip(1..)
            .map(|((level, previous), number)| Self {
                level,
                number,
                overall: number,
                previous,
            })
    }

    /// The previous level, without a previous level of its own.
    pub(crate) fn before(self) -> Option<Self> {
        Some(Self {
            level: self.previous?,
            number: self.number.saturating_sub(1),
            overall: self.overall.saturating_sub(1),
            previous: None,
        })
    }

    fn get(self, name: &str) -> Option<Value> {
        let level = self.level;
        let puzzle = level.puzzle.as_ref();
        Some(match name {
            "title" => json!(level.title.as_ref()?),
            "puzzle" => puzzle?.to_json(),
            "solution" => json!(level.solution.as_ref()?),
            "shorter" => json!(level.shorter.as_ref()?),
            "par" => json!(level.effective_par()?),
            "extra" => {
                let others = level
                    .extra
                    .iter()
                    .map(|extra| (extra.key.clone(), json!(extra.value)));
                // A par under a key such as `minMoves` can also be reached by that name.
                let par = level
                    .key_name(puzzlepipe_api::Field::Par)
                    .zip(level.par)
                    .map(|(key, par)| (key.to_owned(), par.into()));
                Value::Object(others.chain(par).collect())
            }
            "number" => json!(self.number),
            "overall" => json!(self.overall),
            "moves" => json!(
                puzzle
                    .zip(level.solution.as_ref())
                    .map(|(puzzle, solution)| puzzle.split_moves(solution))
                    .unwrap_or_default()
            ),
            "cells" => json!(puzzle.map(|puzzle| puzzle.cells()).unwrap_or_default()),
            "outcome" => json!(level.outcome),
            "length" => json!(level.length()?),
            "difficulty" => json!(level.difficulty()?),
            "analysis" => json!(level.analysis.as_ref()?),
            _ => return None,
        })
    }

    /// The value of each of `names` that has one.
    pub(crate) fn values<'n>(self, names: impl IntoIterator<Item = &'n str>) -> Map<String, Value> {
        names
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), self.get(name)?)))
            .collect()
    }
}

/// The names that each map may have, by the map's own name. `true` means that the map can have no
/// others.
pub(crate) fn known_names() -> BTreeMap<&'static str, (&'static [&'static str], bool)> {
    const PACK: [&str; 10] = [
        "version",
        "game",
        "origin",
        "name",
        "author",
        "url",
        "description",
        "extra",
        "private",
        "levels",
    ];
    const OUTCOME: [&str; 9] = [
        "status",
        "length",
        "lower_bound",
        "solution",
        "explanation",
        "stopped_by",
        "moves",
        "hint",
        "instead",
    ];
    const ANALYSIS: [&str; 10] = [
        "positions",
        "dead_positions",
        "shortest_solutions",
        "first_moves",
        "exact",
        "shortest_solutions_exact",
        "stopped_by",
        "spare",
        "difficulty",
        "win_chance",
    ];
    // A game adds keys of its own to an outcome.
    BTreeMap::from([
        ("$.pack", (&PACK[..], true)),
        ("level", (&LEVEL_NAMES[..], true)),
        ("outcome", (&OUTCOME[..], false)),
        ("analysis", (&ANALYSIS[..], true)),
    ])
}
