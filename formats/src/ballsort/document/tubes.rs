//! The tubes of a level in a document.

use std::borrow::Cow;

use itertools::Itertools;
use puzzlepipe_api::keys::is_one_of;
use puzzlepipe_api::{Diagnostic, Extra, Meaning, Options, codes};
use puzzlepipe_ballsort::{MAX_HEIGHT, MAX_TUBES};
use puzzlepipe_document::{Kind, Node, Path, Step};
use serde_json::{Map, Value, json};

use crate::ballsort::layout::TubesLayout;
use crate::ballsort::listed::{Listed, Places, place};
use crate::ballsort::stated::{Fact, Stated};

/// A tube's own keys are held as a JSON tree, which takes many times the memory of their text.
const MAX_TUBE_BYTES: usize = 64 << 10;

/// The separator between the channels in the name of a colour such as `[255, 0, 0]`.
pub(super) const BETWEEN_CHANNELS: &str = "/";

/// A tube in a document.
#[derive(Clone, Copy)]
pub(super) struct Tube<'a> {
    /// The tube's entry in the list of tubes.
    pub node: Node<'a>,
    /// The tube's balls: `node` itself, or a member of it. Some tools omit that member from an
    /// empty tube.
    pub balls: Option<Node<'a>>,
    /// The tube's number, if the tubes are members with numbered keys.
    number: Option<usize>,
}

/// Unpacks `node` if it is a hex scalar of a Unity asset that can't be a decimal number. A known
/// `length` determines the width of the elements. Otherwise they are 32-bit integers.
pub(super) fn hex_list(node: Node, length: Option<usize>) -> Node {
    let digits = node.hex_digits().filter(|_| {
        node.raw().starts_with('0') || node.raw().len() > 10 || node.kind() == Kind::Text
    });
    let width = digits.map(|digits| {
        length
            .filter(|&length| length > 0 && digits % length == 0)
            .map_or(8, |length| digits / length)
    });
    width.map_or(node, |width| node.unpacked(width))
}

/// The flat list of all places, tube after tube, if the layout's path leads to one.
pub(super) fn flat_list<'a>(layout: &TubesLayout, level: &Node<'a>) -> Option<Node<'a>> {
    let paths = layout.paths_to_tubes();
    let is_flat = |path: &Path| !path.0.iter().any(Step::is_wildcard);
    let matches = paths
        .iter()
        .filter(|_| paths.iter().any(is_flat))
        .filter_map(|path| Some((path, path.first(level)?)));
    let (path, list) = matches.exactly_one().ok()?;
    is_flat(path).then(|| layout.unpacked(list))
}

/// Whether a list or a map is one colour, as red, green, blue and perhaps opacity.
pub(super) fn is_channels(node: &Node) -> bool {
    let is_channel = |part: Node| {
        part.kind() == Kind::Number
            && (node.kind() == Kind::List
                || is_one_of(
                    &part.key(),
                    &["r", "g", "b", "a", "red", "green", "blue", "alpha"],
                ))
    };
    (3..=4).contains(&node.child_count()) && node.children().all(is_channel)
}

/// Whether a member of a ball says how many places it fills.
pub(super) fn is_amount(member: &Node) -> bool {
    is_one_of(&member.key(), &["amount", "count", "units", "volume"])
        && member.as_number() > Some(0)
}

/// The separator between the balls of a tube that is one string: `red, blue`, `red blue`, `10 2` or
/// `rb`.
fn separator_in(text: &str) -> &'static str {
    let mut words = text.split_whitespace();
    let is_name = |word: &str| word.chars().nth(2).is_some() || word.parse::<u8>().is_ok();
    match text.contains(',') {
        true if text.contains(", ") => ", ",
        true => ",",
        false if words.clone().nth(1).is_some() && words.any(is_name) => " ",
        false => "",
    }
}

/// The separator of a level's tubes. A tube with one ball doesn't show it.
pub(super) fn separator_among<'a>(tubes: impl Iterator<Item = Node<'a>>) -> &'static str {
    let separators = tubes.filter_map(|balls| Some(separator_in(&balls.as_text()?)));
    separators
        .max_by_key(|separator| (separator.contains(','), separator.len()))
        .unwrap_or_default()
}

/// The symbols of a tube that is one string, in a level with `separator`.
pub(super) fn symbols_in<'t>(
    text: &'t str,
    separator: &str,
) -> Box<dyn Iterator<Item = &'t str> + 't> {
    match Some(separator_in(text))
        .filter(|own| !own.is_empty())
        .unwrap_or(separator)
    {
        "" => Box::new(
            text.split_whitespace()
                .flat_map(|word| word.split_inclusive(|_| true)),
        ),
        " " => Box::new(text.split_whitespace()),
        _ => Box::new(text.split(',').map(str::trim)),
    }
}

impl<'a> Tube<'a> {
    /// A tube that is only its list of balls.
    pub fn bare(balls: Node<'a>) -> Self {
        Self {
            node: balls,
            balls: Some(balls),
            number: None,
        }
    }

    /// The tube's members other than its balls.
    pub fn others(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let balls = self.balls.map(|balls| balls.entry());
        let holds_balls = move |member: &Node| {
            balls.as_ref().is_some_and(|balls| {
                member.entry().start <= balls.start && balls.end <= member.entry().end
            })
        };
        let members = (self.node.kind() == Kind::Map).then(|| self.node.children());
        members
            .into_iter()
            .flatten()
            .filter(move |member| !holds_balls(member))
    }

    pub fn capacity(&self) -> Option<Node<'a>> {
        let states_it = |member: &Node| {
            member.has_key("capacity") || Stated::default().take(Fact::Capacity, member.raw())
        };
        self.others()
            .find(|member| Fact::of_key(&member.key()) == Some(Fact::Capacity) && states_it(member))
    }

    /// The other keys of the tube and of its balls. They are kept because one of them may change
    /// the rules.
    fn keys(&self) -> Result<Map<String, Value>, Diagnostic> {
        let has_keys = |ball: Node| {
            ball.kind() == Kind::Map
                && !is_channels(&ball)
                && ball
                    .children()
                    .filter(|member| !is_amount(member))
                    .nth(1)
                    .is_some()
        };
        let balls = self
            .balls
            .filter(|balls| balls.raw().contains(':') && balls.children().any(has_keys));
        let capacity = self.capacity();
        let mut keys = Map::new();
        for member in self
            .others()
            .filter(|member| capacity.is_none_or(|capacity| !capacity.is(member)))
            .chain(balls)
        {
            if self.node.raw().len() > MAX_TUBE_BYTES {
                return Err(codes::LIMIT_EXCEEDED
                    .says("a tube with keys of its own is longer than the limit of 64 KiB")
                    .at(self.node.span()));
            }
            keys.insert(
                member
                    .key_span()
                    .map_or("balls".into(), |_| member.key().into()),
                serde_json::from_str(&member.to_json()).unwrap_or_default(),
            );
        }
        Ok(keys)
    }
}

impl TubesLayout {
    /// `node` as a list, if it is a hex scalar and the layout has a width for those.
    pub(super) fn unpacked<'a>(&self, node: Node<'a>) -> Node<'a> {
        self.hex_width.map_or(node, |width| node.unpacked(width))
    }

    /// The tubes at one path.
    pub(super) fn tubes_at<'a>(&self, path: &Path, level: &Node<'a>) -> Vec<Tube<'a>> {
        let (to_tubes, to_balls) = path
            .split_after_wildcard()
            .unwrap_or((path.clone(), Path::default()));
        let tube = |node: Node<'a>| Tube {
            node,
            balls: if node.kind() == Kind::Map {
                to_balls.first(&node)
            } else {
                Some(node)
            }
            .map(|balls| self.unpacked(balls)),
            number: match to_tubes.0.last() {
                Some(Step::Numbered(stem)) => node
                    .key()
                    .get(stem.len()..)
                    .and_then(|digits| digits.parse().ok()),
                _ => None,
            },
        };
        let mut tubes = to_tubes
            .select(level, MAX_TUBES + 1)
            .into_iter()
            .map(tube)
            .collect_vec();
        tubes.sort_by_key(|tube| tube.number);
        tubes
    }

    /// The value that is the colour of a ball: a scalar, or channels.
    pub(super) fn colour_of<'a>(&self, ball: &Node<'a>) -> Option<Node<'a>> {
        match &self.colour {
            _ if ball.kind() != Kind::Map || is_channels(ball) => Some(*ball),
            Some(colour) => colour.first(ball),
            None => self.colour_of(
                &ball
                    .children()
                    .filter(|member| !is_amount(member))
                    .exactly_one()
                    .ok()?,
            ),
        }
    }

    fn ball<'a>(&self, node: &Node<'a>) -> Result<Option<Cow<'a, str>>, Diagnostic> {
        let colour = self.colour_of(node).ok_or_else(|| {
            node.error("the ball is an object, and the layout's `colour` finds nothing in it")
        })?;
        if is_channels(&colour) {
            return Ok(Some(
                colour
                    .children()
                    .map(|channel| channel.raw())
                    .join(BETWEEN_CHANNELS)
                    .into(),
            ));
        }
        Ok(colour.text("a ball")?.and_then(place))
    }

    /// The places of a list or a string, at most `max`.
    pub(super) fn places<'a>(
        &self,
        balls: &Node<'a>,
        separator: &str,
        max: usize,
    ) -> Result<Places<'a>, Diagnostic> {
        balls.check()?;
        let repeated = |ball: Node<'a>| {
            let amount = ball
                .children()
                .filter(|_| ball.kind() == Kind::Map)
                .find(is_amount);
            std::iter::repeat_n(
                ball,
                amount.and_then(|amount| amount.as_number()).unwrap_or(1) as usize,
            )
        };
        match (balls.kind(), balls.as_text().and_then(place)) {
            (Kind::List, _) => balls.children().flat_map(repeated).take(max).map(|ball| self.ball(&ball)).collect(),
            (Kind::Null | Kind::Text | Kind::Name, None) => Ok(Vec::new()),
            (Kind::Text, Some(text)) if balls.hex_digits().is_none() || self.hex_width.is_none() => {
                Ok(symbols_in(&text, separator).take(max).map(|name| place(name.to_owned().into())).collect())
            }
            _ => Err(balls.error("a tube must be a list of balls, a string of letters, or an object with those in it")),
        }
    }

    /// The keys of the tubes, unless they have only an `id` that counts them.
    pub(super) fn tube_keys(&self, tubes: &[Tube]) -> Result<Option<Extra>, Diagnostic> {
        let mut all: Vec<_> = tubes.iter().map(Tube::keys).try_collect()?;
        let rules = self.rule_paths();
        all.iter_mut()
            .for_each(|keys| keys.retain(|key, _| !rules.maps(key)));
        let counts_from = |first: usize| {
            all.iter()
                .zip(first..)
                .all(|(keys, id)| keys.is_empty() || json!(keys) == json!({"id": id}))
        };
        Ok((!counts_from(0) && !counts_from(1)).then(|| Extra::new("tube_keys", &all)))
    }

    /// How many empty tubes are implied by a gap in the numbers before `tube`.
    fn gap(&self, previous: Option<&Tube>, tube: &Tube) -> Result<usize, Diagnostic> {
        let expected = previous
            .and_then(|previous| previous.number)
            .map(|number| number.saturating_add(1));
        match (
            expected
                .zip(tube.number)
                .filter(|(expected, number)| expected < number),
            self.fill_gaps,
        ) {
            (None, _) | (_, Some(false)) => Ok(0),
            (Some((expected, number)), Some(true)) => Ok((number - expected).min(MAX_TUBES)),
            (Some((expected, _)), None) => {
                let meaning = |about, fills: bool| {
                    Meaning::new(about, Options::new().with("fill-gaps", fills))
                };
                let message = format!(
                    "there is no tube {expected}; if it is an empty tube, put `fill-gaps = true` into a layout, and otherwise `false`"
                );
                let meanings = [
                    meaning("A missing number is an empty tube", true),
                    meaning("A missing number is no tube", false),
                ];
                Err(codes::AMBIGUOUS
                    .says(message)
                    .at(tube.node.key_span())
                    .with_meanings(meanings))
            }
        }
    }

    /// Reads the balls of `tubes`, and the capacities that they state.
    pub(super) fn listed_tubes_of<'a>(
        &self,
        tubes: &[Tube<'a>],
        mut stated: Stated,
    ) -> Result<Listed<'a>, Diagnostic> {
        let mut all = Vec::with_capacity(tubes.len());
        let mut capacities = Vec::new();
        let texts = tubes.iter().flat_map(|tube| tube.balls);
        let separator = separator_among(texts.filter(|balls| balls.kind() == Kind::Text));
        for (place, tube) in tubes.iter().enumerate() {
            all.resize(
                (all.len() + self.gap(tubes[..place].last(), tube)?).min(MAX_TUBES + 1),
                Vec::new(),
            );
            if tube.node.kind() == Kind::Map {
                tube.node.members("a tube")?;
            }
            if let Some(capacity) = tube.capacity() {
                capacities.resize(all.len(), None);
                capacities.push(capacity.number("capacity")?);
            }
            all.push(tube.balls.map_or(Ok(Vec::new()), |balls| {
                self.places(&balls, separator, MAX_HEIGHT + 1)
            })?);
        }
        stated.capacity = stated
            .capacity
            .or(capacities.iter().copied().max().flatten());
        if let Some(usual) = stated
            .capacity
            .filter(|&usual| capacities.iter().flatten().any(|&own| own != usual))
        {
            capacities.resize(all.len(), None);
            stated.heights = capacities.iter().map(|own| own.unwrap_or(usual)).collect();
        }
        Ok(Listed::new(all, stated))
    }

    /// Splits a flat list into tubes of `height`.
    pub(super) fn chunked<'a>(
        &self,
        list: &Node<'a>,
        height: usize,
        stated: Stated,
    ) -> Result<Listed<'a>, Diagnostic> {
        let all = self.places(list, "", MAX_TUBES * MAX_HEIGHT + 1)?;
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
}
