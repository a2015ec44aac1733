//! A level in Ball Sort JSON.

use puzzlepipe_api::text::unknown;
use puzzlepipe_api::{Diagnostic, Extra, Level, Puzzle, ReadOptions, codes};
use puzzlepipe_ballsort::{MAX_TUBES, Rule};
use serde_json::json;

use super::tubes::{Found, fit_as_flat_list, fit_as_list, likely_height};
use crate::ballsort::listed::Stated;
use crate::fit::Fit;
use crate::json::levels::{Shape, best_member};
use crate::json::{Members, Node};
use crate::plain::{duplicate_key, non_empty};

const KEYS: [&str; 7] = [
    "tubes", "bottles", "title", "rule", "capacity", "par", "solution",
];

/// Under this key, a 0 says that a puzzle really has no empty tube.
pub(super) const NO_EMPTY: &str = "empty";

pub(super) fn known_key(key: &str) -> Option<&'static str> {
    let known = KEYS
        .into_iter()
        .find(|known| known.eq_ignore_ascii_case(key.trim()))?;
    Some(if known == "bottles" { "tubes" } else { known })
}

/// Whether a member says that it holds the tubes. A number under that key only counts them.
fn names_tubes((key, value): &(String, Node)) -> bool {
    known_key(key) == Some("tubes") && !value.json.starts_with(|c: char| c.is_ascii_digit())
}

fn fit_as_tubes(node: Node) -> Fit {
    match fit_as_list(node) {
        Fit::Valid => Fit::Valid,
        fit => fit.max(fit_as_flat_list(node)),
    }
}

/// Each member that no format knows, and how well it fits as the tubes. Numbered members are levels
/// or single tubes.
fn candidates<'a, 'm>(
    members: &'m Members<'a>,
) -> impl Iterator<Item = (Fit, &'m (String, Node<'a>))> {
    let unknown = members.iter().filter(|(key, _)| {
        known_key(key).is_none() && !key.ends_with(|c: char| c.is_ascii_digit())
    });
    unknown.map(|member| (fit_as_tubes(member.1), member))
}

/// The tubes in a list of them, or else in a flat one.
fn find<'a>(
    list: Node<'a>,
    stated: Stated,
    is_named: bool,
    options: &ReadOptions,
) -> Result<Found<'a>, Diagnostic> {
    let found = Found::in_list(list, stated.clone(), is_named);
    if !list.is_array() || !list.elements(1)?.iter().all(Node::is_scalar) {
        return found;
    }
    // Strings may be whole tubes, or single balls.
    let is_flat = match &found {
        Ok(found) => found.listed.fit() != Fit::Valid && fit_as_flat_list(list) == Fit::Valid,
        Err(_) => likely_height(list).is_some(),
    };
    match stated.known_height(options) {
        _ if !is_flat => found,
        Some(height) => Found::in_flat_list(list, stated, height),
        None => Err(codes::AMBIGUOUS.says(
            "the tubes are one flat list, which does not say where each ends; pass `--capacity N`",
        )),
    }
}

/// Levels as this run's options read them.
pub(super) struct Puzzles<'a>(pub &'a ReadOptions);

impl Puzzles<'_> {
    /// Reads a member other than the tubes.
    fn read_member(
        key: String,
        value: Node,
        stated: &mut Stated,
        level: &mut Level,
    ) -> Result<(), Diagnostic> {
        let span = Some(value.inner_span());
        match known_key(&key) {
            Some("title") => {
                level.title = value.string("a title")?;
                level.spans.title = span;
            }
            Some("capacity") if value.is_array() => {
                let heights = value.elements(MAX_TUBES + 1)?.into_iter();
                stated.heights = heights
                    .map(|height| Ok(height.number("capacity")?.unwrap_or(0)))
                    .collect::<Result<_, Diagnostic>>()?;
            }
            Some("capacity") => stated.capacity = value.number("capacity")?,
            Some("par") => {
                level.par = value.number("par")?;
                level.spans.par = span;
            }
            // Tools count tubes from 0 or from 1, and a list does not say which.
            Some("solution") if value.is_array() => {
                let message = "the solution is a list, not text such as `1>3 2>4`, so it is kept as `other_solution` and not checked";
                level
                    .diagnostics
                    .push(codes::ASSUMED.says(message).at(span));
                level
                    .extra
                    .push(value.to_extra("other_solution".to_owned()));
            }
            Some("solution") => {
                level.solution = value.text("a solution")?.and_then(|text| non_empty(&text));
                level.spans.solution = span;
            }
            Some("rule") => {
                let named = |name: String| {
                    Rule::named(&name)
                        .ok_or_else(|| value.error(unknown("rule", &name, ["ball", "water"])))
                };
                stated.rule = value.string("a rule")?.map(named).transpose()?;
            }
            _ => {
                if let Ok(number) = value.json.parse() {
                    stated.note(&key, number);
                }
                if known_key(&key).is_none() && (key != NO_EMPTY || value.json != "0") {
                    level.extra.push(value.to_extra(key));
                }
            }
        }
        Ok(())
    }

    /// Reads the members of an object, and gives its tubes and whether their key says what they
    /// are.
    fn read_object<'a>(
        node: Node<'a>,
        stated: &mut Stated,
        level: &mut Level,
    ) -> Result<(Node<'a>, bool), Diagnostic> {
        let members = node.members("a puzzle")?;
        let named = members.iter().find(|member| names_tubes(member));
        let chosen = if named.is_some() {
            named
        } else {
            best_member(candidates(&members))?
        };
        let Some(list) = chosen.map(|(_, list)| *list) else {
            return if fit_as_list(node) > Fit::No {
                Ok((node, false))
            } else {
                Err(node.error("the puzzle has no `tubes`, and no list that reads as tubes"))
            };
        };
        let is_named = named.is_some();
        let mut seen = Vec::new();
        for member in members {
            let known =
                known_key(&member.0).filter(|known| *known != "tubes" || names_tubes(&member));
            let (key, value) = member;
            if known.is_some_and(|known| seen.contains(&known)) {
                return Err(duplicate_key(&key).at(value.inner_span()));
            }
            seen.extend(known);
            if value.span() != list.span() {
                Self::read_member(key, value, stated, level)?;
            }
        }
        Ok((list, is_named))
    }
}

impl Shape for Puzzles<'_> {
    fn is_named_level(&self, node: Node) -> bool {
        node.is_object()
            && node
                .members("")
                .map_or(true, |members| members.iter().any(names_tubes))
    }

    fn fit(&self, node: Node) -> Fit {
        if !node.is_object() {
            return fit_as_tubes(node);
        }
        let Ok(members) = node.members("") else {
            return Fit::Near;
        };
        if members.iter().any(names_tubes) {
            return Fit::Valid;
        }
        let fits: Vec<Fit> = candidates(&members).map(|(fit, _)| fit).collect();
        // With several, it is a pack that is keyed by names.
        if fits.iter().filter(|fit| **fit == Fit::Valid).count() > 1 {
            return Fit::Near;
        }
        fits.into_iter().fold(fit_as_list(node), Fit::max)
    }

    fn read(
        &self,
        node: Node,
        shared: &[(String, Node)],
        level: &mut Level,
    ) -> Result<(), Diagnostic> {
        let mut stated = Stated::default();
        for (key, value) in shared {
            if let Ok(number) = value.json.parse() {
                stated.note(key, number);
            }
        }
        let (list, is_named) = if node.is_array() {
            (node, true)
        } else {
            Self::read_object(node, &mut stated, level)?
        };
        level.spans.puzzle = Some(list.span());
        let Found {
            listed, tube_keys, ..
        } = find(list, stated, is_named, self.0)?;
        let reading = listed.read(self.0)?;
        level.puzzle = Some(Puzzle::new(reading.tubes));
        if let Some(note) = reading.assumed {
            level.report(note);
        }
        // An `id` that only counts the tubes says nothing. Anything else is kept.
        let counts_from = |first: usize| {
            tube_keys
                .iter()
                .zip(first..)
                .all(|(keys, id)| keys.is_empty() || json!(keys) == json!({"id": id}))
        };
        if !counts_from(0)
            && !counts_from(1)
            && level.extra.iter().all(|extra| extra.key != "tube_keys")
        {
            let value = serde_json::value::to_raw_value(&tube_keys).unwrap_or_default();
            level.extra.push(Extra {
                key: "tube_keys".to_owned(),
                value,
            });
        }
        Ok(())
    }
}
