//! Tubes in the shapes that other tools give them in JSON.

use puzzlepipe_api::text::has_word;
use puzzlepipe_api::{Diagnostic, codes};
use puzzlepipe_ballsort::{MAX_HEIGHT, MAX_TUBES};
use serde_json::{Map, Value};

use crate::ballsort::listed::{Listed, Places, Stated, looks_blank, place};
use crate::fit::Fit;
use crate::json::{Members, Node};

/// A tube's own keys are held as a tree, which takes many times the room of their text.
const MAX_TUBE_BYTES: usize = 64 << 10;

/// A ball's name. A ball may be an object that holds only that.
fn ball(node: Node<'_>) -> Result<Option<std::borrow::Cow<'_, str>>, Diagnostic> {
    let mut named = node;
    if node.is_object()
        && let [(key, only)] = &node.members("")?[..]
        && has_word(key, &["color", "colour", "type", "value"])
    {
        named = *only;
    }
    Ok(named.text("a ball")?.and_then(place))
}

fn places(tube: Node<'_>) -> Result<Places<'_>, Diagnostic> {
    if tube.is_array() {
        return tube
            .elements(MAX_HEIGHT + 1)?
            .into_iter()
            .map(ball)
            .collect();
    }
    if !tube.is_string() && !tube.is_null() {
        return Err(tube.error(
            "a tube must be a list of balls, a string of letters, or an object with one list in it",
        ));
    }
    let text = ball(tube)?.unwrap_or_default();
    let names = names_in(&text).take(MAX_HEIGHT + 1);
    Ok(names.map(|name| place(name.to_owned().into())).collect())
}

/// The balls of a tube that is one string: `red, blue`, `red blue`, `10 2` or `rb`.
fn names_in(text: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    let words = text.split_whitespace();
    let is_name = |word: &str| word.chars().nth(2).is_some() || word.parse::<u8>().is_ok();
    if text.contains(',') {
        Box::new(text.split(',').map(str::trim))
    } else if words.clone().nth(1).is_some() && words.clone().any(is_name) {
        Box::new(words)
    } else {
        Box::new(words.flat_map(|word| word.split_inclusive(|_| true)))
    }
}

/// The place among a tube's members of its balls: `balls`, or else its only list, or the only one
/// that is not named for a position.
fn place_of_balls(members: &Members) -> Option<usize> {
    let named = members
        .iter()
        .position(|(key, _)| key.eq_ignore_ascii_case("balls"));
    let is_balls = |(key, value): &(String, Node)| {
        value.is_array() && !has_word(key, &["pos", "position", "location", "hidden"])
    };
    let first = members.iter().position(is_balls);
    named.or(first.filter(|_| first == members.iter().rposition(is_balls)))
}

/// Tubes, and the keys of each that mean nothing here.
pub(super) struct Found<'a> {
    pub listed: Listed<'a>,
    pub tube_keys: Vec<Map<String, Value>>,
    /// The tubes that state their own capacity, with that.
    capacities: Vec<(usize, u32)>,
}

impl<'a> Found<'a> {
    fn add_object(&mut self, node: Node<'a>) -> Result<(), Diagnostic> {
        let mut members = node.members("a tube")?;
        let at = place_of_balls(&members)
            .ok_or_else(|| node.error("the tube has no `balls`, and not just one list"))?;
        self.listed.tubes.push(places(members.remove(at).1)?);
        let mut others = Map::new();
        for (key, value) in members {
            if key.eq_ignore_ascii_case("capacity") {
                let tube = self.listed.tubes.len() - 1;
                self.capacities
                    .extend(value.number("capacity")?.map(|height| (tube, height)));
                continue;
            }
            if node.json.len() > MAX_TUBE_BYTES {
                return Err(codes::LIMIT_EXCEEDED
                    .says("a tube with keys of its own is longer than the limit of 64 KiB")
                    .at(node.span()));
            }
            others.insert(key, serde_json::from_str(value.json).unwrap_or_default());
        }
        self.tube_keys.push(others);
        Ok(())
    }

    /// A list of tubes, or an object with a tube under each number.
    pub fn in_list(list: Node<'a>, stated: Stated, is_named: bool) -> Result<Self, Diagnostic> {
        if list.is_scalar() {
            return Err(list.error("the tubes must be a list"));
        }
        let mut found = Self {
            listed: Listed {
                tubes: Vec::new(),
                stated,
                is_named,
            },
            tube_keys: Vec::new(),
            capacities: Vec::new(),
        };
        let mut result = Ok(());
        list.each(|key, tube| {
            result = if key.is_some_and(|key| !key.ends_with(|c: char| c.is_ascii_digit())) {
                Err(list.error("the tubes must be a list, or be keyed by number"))
            } else if tube.is_object() {
                found.add_object(tube)
            } else {
                places(tube).map(|places| found.listed.tubes.push(places))
            };
            result.is_ok() && found.listed.tubes.len() <= MAX_TUBES
        })?;
        let stated = &mut found.listed.stated;
        stated.capacity =
            stated
                .capacity
                .or(found.capacities.iter().map(|(_, height)| *height).max());
        if let Some(usual) = stated
            .capacity
            .filter(|usual| found.capacities.iter().any(|(_, height)| height != usual))
        {
            stated.heights = vec![usual; found.listed.tubes.len()];
            found
                .capacities
                .iter()
                .for_each(|&(tube, height)| stated.heights[tube] = height);
        }
        result.map(|()| found)
    }

    /// One list of all places, tube after tube.
    pub fn in_flat_list(list: Node<'a>, stated: Stated, height: usize) -> Result<Self, Diagnostic> {
        let all = flat_places(list).ok_or_else(|| list.error("the tubes must be a list"))?;
        if all.len() % height.max(1) != 0 {
            return Err(list.error(format!(
                "the list has {} places, which is not a number of tubes of {height}",
                all.len()
            )));
        }
        let tubes = all.chunks(height.max(1)).map(<[_]>::to_vec).collect();
        Ok(Self {
            listed: Listed {
                tubes,
                stated,
                is_named: false,
            },
            tube_keys: Vec::new(),
            capacities: Vec::new(),
        })
    }
}

fn flat_places(list: Node<'_>) -> Option<Places<'_>> {
    let mut all = Vec::new();
    let mut is_flat = list.is_array();
    if is_flat {
        _ = list.each(|_, node| {
            is_flat = node.is_scalar()
                && all.len() < MAX_TUBES * MAX_HEIGHT
                && ball(node).map(|ball| all.push(ball)).is_ok();
            is_flat
        });
    }
    is_flat.then_some(all)
}

/// How often the colours of a flat list stand, if it could be one of tubes of that height.
pub(super) fn likely_height(list: Node) -> Option<usize> {
    let all = flat_places(list)?;
    let first = all.iter().flatten().find(|name| !looks_blank(name))?;
    Some(all.iter().flatten().filter(|name| *name == first).count()).filter(|&height| height >= 2)
}

/// How well `node` fits as a list of tubes.
pub(super) fn fit_as_list(node: Node) -> Fit {
    let is_small = !node.is_scalar() && node.json.len() < 1 << 20;
    is_small
        .then(|| Found::in_list(node, Stated::default(), false).ok())
        .flatten()
        .map_or(Fit::No, |found| found.listed.fit())
}

/// How well it fits as a flat list. Any list of numbers comes near, so it fits wholly or not at
/// all.
pub(super) fn fit_as_flat_list(node: Node) -> Fit {
    // Any row of a Vexed board might pass for tubes of two.
    let found = likely_height(node)
        .filter(|&height| height >= 3)
        .and_then(|height| Found::in_flat_list(node, Stated::default(), height).ok());
    if found.is_some_and(|found| found.listed.fit() == Fit::Valid) {
        Fit::Valid
    } else {
        Fit::No
    }
}
