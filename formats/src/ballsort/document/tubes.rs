//! The tubes of a level in a document.

use std::borrow::Cow;

use puzzlepipe_api::text::has_word;
use puzzlepipe_api::{Diagnostic, Extra, codes};
use puzzlepipe_ballsort::{MAX_HEIGHT, MAX_TUBES};
use serde_json::{Map, Value, json};

use super::rules::RulePaths;
use crate::ballsort::listed::{Listed, Places, place};
use crate::ballsort::stated::{Fact, Stated};
use crate::document::{Kind, Node};
use crate::layout::{Path, Paths};

/// A tube's own keys are held as a tree, which takes many times the room of their text.
const MAX_TUBE_BYTES: usize = 64 << 10;

/// A tube in a document.
#[derive(Clone)]
pub(super) struct Tube<'a> {
    /// Its entry in the list of tubes.
    pub node: Node<'a>,
    /// Its balls: the same node, or a member of it. Some tools leave that out of an empty tube.
    pub balls: Option<Node<'a>>,
}

/// The tubes at one path.
pub(super) fn tubes_at<'a>(path: &Path, level: &Node<'a>) -> Vec<Tube<'a>> {
    let (to_tubes, to_balls) = path
        .split_after_wildcard()
        .unwrap_or((path.clone(), Path::default()));
    let tube = |node: Node<'a>| Tube {
        balls: if node.kind == Kind::Map {
            to_balls.first(&node)
        } else {
            Some(node.clone())
        },
        node,
    };
    to_tubes
        .select(level, MAX_TUBES + 1)
        .into_iter()
        .map(tube)
        .collect()
}

/// The one list of all places, tube after tube, if `paths` lead to that.
pub(super) fn flat_list<'a>(paths: &Paths, level: &Node<'a>) -> Option<Node<'a>> {
    let mut matches = paths
        .0
        .iter()
        .filter_map(|path| Some((path, path.first(level)?)));
    let (path, list) = matches.next()?;
    (path.split_after_wildcard().is_none() && matches.next().is_none()).then_some(list)
}

/// What stands between the channels in the name of a colour such as `[255, 0, 0]`.
pub(super) const BETWEEN_CHANNELS: &str = "/";

/// Whether a list or a map is one colour, as red, green, blue and perhaps opacity.
pub(super) fn is_channels(node: &Node) -> bool {
    let is_channel = |part: Node| {
        let is_named = ["r", "g", "b", "a", "red", "green", "blue", "alpha"]
            .iter()
            .any(|key| part.has_key(key));
        part.kind == Kind::Number && (node.kind == Kind::List || is_named)
    };
    node.is_container()
        && (3..=4).contains(&node.children().take(5).count())
        && node.children().all(is_channel)
}

/// Whether a member of a ball says how many places it fills.
pub(super) fn is_amount(member: &Node) -> bool {
    ["amount", "count", "units", "volume"]
        .iter()
        .any(|key| member.has_key(key))
        && member.as_number() > Some(0)
}

/// The value that is the colour of a ball: a scalar, or channels.
pub(super) fn colour_of<'a>(ball: &Node<'a>, colour: &Path) -> Option<Node<'a>> {
    if ball.kind != Kind::Map || is_channels(ball) {
        return Some(ball.clone());
    }
    if !colour.0.is_empty() {
        return colour.first(ball);
    }
    let [only] = ball
        .children()
        .filter(|member| !is_amount(member))
        .take(2)
        .collect::<Vec<_>>()
        .try_into()
        .ok()?;
    colour_of(&only, colour)
}

fn ball<'a>(node: &Node<'a>, colour: &Path) -> Result<Option<Cow<'a, str>>, Diagnostic> {
    let named = colour_of(node, colour)
        .ok_or_else(|| node.error("the ball is an object, and its colour can't be told"))?;
    if is_channels(&named) {
        let channels: Vec<&str> = named.children().map(|channel| channel.raw()).collect();
        return Ok(Some(channels.join(BETWEEN_CHANNELS).into()));
    }
    Ok(named.text("a ball")?.and_then(place))
}

/// What stands between the balls of a tube that is one string: `red, blue`, `red blue`, `10 2` or `rb`.
pub(super) fn separator_in(text: &str) -> &'static str {
    let mut words = text.split_whitespace();
    let is_name = |word: &str| word.chars().nth(2).is_some() || word.parse::<u8>().is_ok();
    match text.contains(',') {
        true if text.contains(", ") => ", ",
        true => ",",
        false if words.clone().nth(1).is_some() && words.any(is_name) => " ",
        false => "",
    }
}

/// The places of a list or a string, at most `max`.
pub(super) fn places<'a>(
    balls: &Node<'a>,
    colour: &Path,
    max: usize,
) -> Result<Places<'a>, Diagnostic> {
    balls.check()?;
    let text = balls.as_text().and_then(place);
    match (balls.kind, text) {
        (Kind::List, _) => balls
            .children()
            .flat_map(|node| {
                let members = node.children().take_while(|_| node.kind == Kind::Map);
                let amount = members
                    .filter(is_amount)
                    .find_map(|amount| amount.as_number());
                std::iter::repeat_n(node, amount.unwrap_or(1) as usize)
            })
            .take(max)
            .map(|node| ball(&node, colour))
            .collect(),
        (Kind::Null | Kind::Text | Kind::Name, None) => Ok(Vec::new()),
        (Kind::Text, Some(text)) => {
            let names: Vec<&str> = match separator_in(&text) {
                "" => text
                    .split_whitespace()
                    .flat_map(|word| word.split_inclusive(|_| true))
                    .take(max)
                    .collect(),
                " " => text.split_whitespace().take(max).collect(),
                _ => text.split(',').map(str::trim).take(max).collect(),
            };
            Ok(names
                .into_iter()
                .map(|name| place(name.to_owned().into()))
                .collect())
        }
        _ => Err(balls.error(
            "a tube must be a list of balls, a string of letters, or an object with those in it",
        )),
    }
}

impl<'a> Tube<'a> {
    /// Its members besides the balls.
    pub fn others(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let balls = self.balls.as_ref().map(|balls| balls.span.range());
        let holds_balls = move |member: &Node| {
            balls.as_ref().is_some_and(|balls| {
                member.entry().start <= balls.start && balls.end <= member.entry().end
            })
        };
        let members = (self.node.kind == Kind::Map).then(|| self.node.children());
        members
            .into_iter()
            .flatten()
            .filter(move |member| !holds_balls(member))
    }

    pub fn capacity(&self) -> Option<Node<'a>> {
        let is_capacity = |key: &str| {
            Fact::of_key(key) == Some(Fact::Height) && !has_word(key, &["height", "depth"])
        };
        self.others().find(|member| is_capacity(&member.key()))
    }

    /// Its other keys, with those of its balls. One of them may change the rules.
    fn keys(&self) -> Result<Map<String, Value>, Diagnostic> {
        let has_keys = |ball: &Node| {
            !is_channels(ball)
                && ball
                    .children()
                    .filter(|member| !is_amount(member))
                    .nth(1)
                    .is_some()
        };
        let balls = self
            .balls
            .iter()
            .filter(|balls| balls.children().any(|ball| has_keys(&ball)));
        let capacity = self.capacity().map(|capacity| capacity.span);
        let mut keys = Map::new();
        for member in self
            .others()
            .filter(|member| Some(member.span) != capacity)
            .chain(balls.cloned())
        {
            if self.node.raw().len() > MAX_TUBE_BYTES {
                return Err(codes::LIMIT_EXCEEDED
                    .says("a tube with keys of its own is longer than the limit of 64 KiB")
                    .at(self.node.span));
            }
            keys.insert(
                member.key().into(),
                serde_json::from_str(&member.to_json()).unwrap_or_default(),
            );
        }
        Ok(keys)
    }
}

/// The keys of the tubes, unless they have only an `id` that counts them.
pub(super) fn tube_keys(tubes: &[Tube], rules: &RulePaths) -> Result<Option<Extra>, Diagnostic> {
    let mut all: Vec<_> = tubes.iter().map(Tube::keys).collect::<Result<_, _>>()?;
    all.iter_mut()
        .for_each(|keys| keys.retain(|key, _| !rules.maps(key)));
    let counts_from = |first: usize| {
        all.iter()
            .zip(first..)
            .all(|(keys, id)| keys.is_empty() || json!(keys) == json!({"id": id}))
    };
    Ok((!counts_from(0) && !counts_from(1)).then(|| Extra::new("tube_keys", &all)))
}

/// What `tubes` list, with the capacities that they state.
pub(super) fn listed<'a>(
    tubes: &[Tube<'a>],
    colour: &Path,
    mut stated: Stated,
) -> Result<Listed<'a>, Diagnostic> {
    let mut all = Vec::new();
    let mut capacities = Vec::new();
    for tube in tubes {
        if tube.node.kind == Kind::Map {
            tube.node.members("a tube")?;
        }
        all.push(tube.balls.as_ref().map_or(Ok(Vec::new()), |balls| {
            places(balls, colour, MAX_HEIGHT + 1)
        })?);
        capacities.push(
            tube.capacity()
                .map(|capacity| capacity.number("capacity"))
                .transpose()?
                .flatten(),
        );
    }
    stated.capacity = stated
        .capacity
        .or(capacities.iter().copied().max().flatten());
    if let Some(usual) = stated
        .capacity
        .filter(|&usual| capacities.iter().flatten().any(|&own| own != usual))
    {
        stated.heights = capacities.iter().map(|own| own.unwrap_or(usual)).collect();
    }
    Ok(Listed::new(all, stated))
}

/// What a flat list holds, as tubes of `height`.
pub(super) fn chunked<'a>(
    list: &Node<'a>,
    height: usize,
    stated: Stated,
) -> Result<Listed<'a>, Diagnostic> {
    let all = places(list, &Path::default(), MAX_TUBES * MAX_HEIGHT + 1)?;
    if !all.len().is_multiple_of(height) {
        return Err(list.error(format!(
            "the list has {} places, which is not a number of tubes of {height}",
            all.len()
        )));
    }
    Ok(Listed::new(
        all.chunks(height.max(1)).map(<[_]>::to_vec).collect(),
        stated,
    ))
}
