//! Tubes in the shapes that other tools write them.

use std::borrow::Cow;

use puzzlepipe_api::{Diagnostic, Game, OptionValues, PluginOption, ReadOptions, Scope, codes};
use puzzlepipe_ballsort::{MAX_HEIGHT, MAX_TUBES, Rule, Tubes};

use crate::json::Node;

pub(super) const TOP_FIRST: PluginOption =
    PluginOption::switch("top-first", "Tubes list their balls from the top").of(Scope::Reading);

pub(super) const ZERO: PluginOption =
    PluginOption::choice("zero", &["padding", "colour"], "What 0 means in a tube")
        .also_spelled(&[("color", "colour")])
        .of(Scope::Reading);

/// A tube's own keys are held as a tree, which takes many times the room of their text.
const MOST_TUBE_BYTES: usize = 64 << 10;

/// The places of a tube; `None` is padding.
type Places<'a> = Vec<Option<Cow<'a, str>>>;

/// What is stated besides the balls.
#[derive(Default)]
pub(super) struct Stated {
    pub capacity: Option<u32>,
    pub rule: Option<Rule>,
    /// For each tube written as an object, its keys that mean nothing here.
    pub tube_keys: Vec<serde_json::Map<String, serde_json::Value>>,
}

fn place(ball: Node<'_>) -> Result<Option<Cow<'_, str>>, Diagnostic> {
    Ok(ball
        .text("a ball")?
        .filter(|name| !name.trim().is_empty() && !name.eq_ignore_ascii_case("empty")))
}

fn places<'a>(tube: Node<'a>) -> Result<Places<'a>, Diagnostic> {
    if tube.is_array() {
        return tube
            .elements(MAX_HEIGHT + 1)?
            .into_iter()
            .map(place)
            .collect();
    }
    if !tube.is_string() && !tube.is_null() {
        return Err(tube.error(
            "a tube must be a list of balls, a string of letters, or an object with `balls`",
        ));
    }
    let letters = place(tube)?.unwrap_or_default();
    let letters = letters
        .chars()
        .filter(|letter| !letter.is_whitespace())
        .take(MAX_HEIGHT + 1);
    Ok(letters
        .map(|letter| Some(letter.to_string().into()))
        .collect())
}

fn tube<'a>(node: Node<'a>, stated: &mut Stated) -> Result<Places<'a>, Diagnostic> {
    if !node.is_object() {
        return places(node);
    }
    let mut balls = None;
    let mut others = serde_json::Map::new();
    for (key, value) in node.members("a tube")? {
        match key.to_lowercase().as_str() {
            "balls" => balls = Some(places(value)?),
            "capacity" => {
                let capacity = value.number("capacity")?.or(stated.capacity);
                if std::mem::replace(&mut stated.capacity, capacity)
                    .is_some_and(|earlier| Some(earlier) != capacity)
                {
                    return Err(codes::INVALID_PUZZLE
                        .says("the tubes must all have one capacity")
                        .at(value.span()));
                }
            }
            _ if node.json.len() > MOST_TUBE_BYTES => {
                let message = "a tube with keys of its own is longer than the limit of 64 KiB";
                return Err(codes::LIMIT_EXCEEDED.says(message).at(node.span()));
            }
            _ => _ = others.insert(key, serde_json::from_str(value.json).unwrap_or_default()),
        }
    }
    stated.tube_keys.push(others);
    balls.ok_or_else(|| node.error("the tube has no `balls`"))
}

/// The puzzle with these places as padding. All padding must lie above the balls.
fn build(
    tubes: &[Places],
    stated: &Stated,
    is_padding: impl Fn(&str) -> bool,
) -> Result<Tubes, Diagnostic> {
    let balls = |(places, number): (&Places, usize)| {
        let is_ball =
            |place: &&Option<Cow<str>>| place.as_deref().is_some_and(|name| !is_padding(name));
        let balls: Vec<String> = places
            .iter()
            .take_while(is_ball)
            .flatten()
            .map(|name| name.to_string())
            .collect();
        if places[balls.len()..].iter().any(|place| is_ball(&place)) {
            let message = format!(
                "tube {number} has a ball above an empty place; if the tubes are listed from the top, pass `--top-first`"
            );
            return Err(codes::SYNTAX.says(message));
        }
        Ok(balls)
    };
    let tubes = tubes
        .iter()
        .zip(1..)
        .map(balls)
        .collect::<Result<Vec<_>, _>>()?;
    Tubes::new(
        &tubes,
        stated.capacity.map(|capacity| capacity as usize),
        stated.rule,
    )
}

pub(super) fn read(
    list: Node,
    stated: &mut Stated,
    options: &ReadOptions,
) -> Result<Tubes, Diagnostic> {
    if !list.is_array() {
        return Err(list.error("the tubes must be a list"));
    }
    let mut tubes = list
        .elements(MAX_TUBES + 1)?
        .into_iter()
        .map(|node| tube(node, stated))
        .collect::<Result<Vec<_>, _>>()?;
    if options.is_on(&TOP_FIRST) {
        tubes.iter_mut().for_each(|tube| tube.reverse());
    }
    let as_colour = || build(&tubes, stated, |_| false);
    let as_padding = || build(&tubes, stated, |name| name == "0");
    let zeros = tubes
        .iter()
        .flatten()
        .filter(|place| place.as_deref() == Some("0"))
        .count();
    // A file pads in one way, and pads every tube.
    let may_pad = tubes.iter().flatten().all(Option::is_some)
        && tubes.iter().all(|tube| tube.len() == tubes[0].len());
    match options.choice(&ZERO) {
        Some("padding") => return as_padding(),
        None if zeros > 0 => {}
        _ => return as_colour(),
    }
    let fits = |reading: &Result<Tubes, Diagnostic>| {
        reading.as_ref().is_ok_and(|tubes| tubes.fault().is_none())
    };
    let colour = as_colour();
    let padding = as_padding();
    match (fits(&colour), fits(&padding)) {
        (true, true) if may_pad => {
            let message = "`0` fits both as padding and as a colour; pass `--zero padding` or `--zero colour`";
            Err(codes::AMBIGUOUS.says(message))
        }
        (true, _) => colour,
        (false, true) => padding,
        (false, false) if may_pad => padding,
        (false, false) => colour,
    }
}
