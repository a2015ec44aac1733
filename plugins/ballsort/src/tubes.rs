//! A Ball Sort position, and its constructors.

use std::sync::Arc;

use puzzlepipe_api::text::count;
use puzzlepipe_api::{Diagnostic, codes};
use puzzlepipe_search::Rng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The name of a ball whose colour the player does not know.
pub const HIDDEN: &str = "?";

/// The most tubes in a puzzle.
pub const MAX_TUBES: usize = 128;
/// The most balls in a tube.
pub const MAX_HEIGHT: usize = 32;
/// The most colours in a puzzle.
pub const MAX_COLOURS: usize = 100;

/// How much one move takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// The top ball.
    #[default]
    Ball,
    /// The whole top run of one colour, or as much of it as fits.
    Water,
}

impl Rule {
    /// The rule of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Ball, Self::Water]
            .into_iter()
            .find(|rule| rule.name().eq_ignore_ascii_case(name.trim()))
    }

    /// `ball` or `water`.
    pub fn name(self) -> &'static str {
        if self == Self::Ball { "ball" } else { "water" }
    }
}

/// A Ball Sort position. It takes three allocations for any number of tubes, since packs can be
/// huge.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "crate::written::Written")]
pub struct Tubes {
    /// Colour numbers, `stride` to a tube from the bottom, with [`NO_BALL`] above the top ball.
    cells: Box<[u8]>,
    stride: u8,
    height: u8,
    /// The names of the colours, joined, and where each ends.
    names: Box<str>,
    name_ends: Box<[u32]>,
    capacity: Option<u8>,
    /// The height of each tube, if they differ.
    heights: Option<Arc<[u8]>>,
    /// The colour that is named [`HIDDEN`].
    hidden: Option<u8>,
    pub(crate) rule: Option<Rule>,
    pub(crate) rules: Option<Arc<crate::Rules>>,
    pub(crate) shown_as: crate::draw::ShownAs,
}

const NO_BALL: u8 = u8::MAX;

fn over(limit: usize, what: &str) -> Diagnostic {
    codes::LIMIT_EXCEEDED.says(format!(
        "the puzzle has more {what} than the limit of {limit}"
    ))
}

impl Tubes {
    /// A position from its tubes, each listed from the bottom. Counts are checked later, by
    /// `Game::fault`.
    pub fn new<S: AsRef<str>>(
        tubes: &[Vec<S>],
        capacity: Option<usize>,
        rule: Option<Rule>,
    ) -> Result<Self, Diagnostic> {
        let longest = tubes
            .iter()
            .map(Vec::len)
            .max()
            .ok_or_else(|| codes::SYNTAX.says("the puzzle has no tubes"))?;
        if tubes.len() > MAX_TUBES {
            return Err(over(MAX_TUBES, "tubes"));
        }
        let mut names: Vec<&str> = Vec::new();
        let mut counts = [0; MAX_COLOURS];
        let mut colours = Vec::new();
        for name in tubes
            .iter()
            .flat_map(|tube| tube.iter().take(MAX_HEIGHT))
            .map(AsRef::as_ref)
        {
            let colour = names
                .iter()
                .position(|&known| known == name)
                .unwrap_or(names.len());
            *counts
                .get_mut(colour)
                .ok_or_else(|| over(MAX_COLOURS, "colours"))? += 1;
            names.extend((colour == names.len()).then_some(name));
            colours.push(colour as u8);
        }
        let hidden = names.iter().position(|&name| name == HIDDEN);
        let height = capacity.unwrap_or_else(|| {
            crate::counts::likely_height(&counts[..names.len()], hidden, longest)
        });
        let stride = height.max(longest).max(1);
        if stride > MAX_HEIGHT {
            return Err(over(MAX_HEIGHT, "balls to a tube"));
        }
        let mut cells = vec![NO_BALL; tubes.len() * stride];
        let places = tubes
            .iter()
            .zip(cells.chunks_mut(stride))
            .flat_map(|(tube, cells)| &mut cells[..tube.len()]);
        places
            .zip(colours)
            .for_each(|(place, colour)| *place = colour);
        let ends = names.iter().scan(0, |end, name| {
            *end += name.len() as u32;
            Some(*end)
        });
        Ok(Self {
            cells: cells.into(),
            stride: stride as u8,
            height: height as u8,
            names: names.concat().into(),
            name_ends: ends.collect(),
            capacity: capacity.map(|capacity| capacity as u8),
            heights: None,
            hidden: hidden.map(|colour| colour as u8),
            rule,
            rules: None,
            shown_as: Default::default(),
        })
    }

    /// A position from its tubes, each listed from the bottom and with a height of its own.
    pub fn with_heights<S: AsRef<str>>(
        tubes: &[Vec<S>],
        heights: &[usize],
        rule: Option<Rule>,
    ) -> Result<Self, Diagnostic> {
        if heights.len() != tubes.len() {
            let message = format!(
                "`capacity` lists {}, but the puzzle has {}",
                count(heights.len(), "height"),
                count(tubes.len(), "tube")
            );
            return Err(codes::INVALID_PUZZLE.says(message));
        }
        if let Some(flat) = heights.iter().position(|&height| height == 0) {
            return Err(
                codes::INVALID_PUZZLE.says(format!("tube {} has a capacity of 0", flat + 1))
            );
        }
        let mut position = Self::new(tubes, heights.iter().copied().max(), rule)?;
        if heights.iter().any(|&height| height != position.height()) {
            position.heights = Some(heights.iter().map(|&height| height as u8).collect());
        }
        Ok(position)
    }

    /// A uniformly shuffled puzzle with full tubes and `empty` empty ones. It may have no solution.
    pub fn shuffled(
        colours: usize,
        height: usize,
        empty: usize,
        rng: &mut Rng,
    ) -> Result<Self, Diagnostic> {
        Self::new(&shuffled_tubes(colours, 0, height, empty, rng), None, None)
    }

    /// The number of balls in a full tube, or in the tallest tube if the heights differ.
    pub fn height(&self) -> usize {
        self.height.into()
    }

    /// The capacity of each tube.
    pub fn heights(&self) -> Vec<usize> {
        (0..self.tubes().len())
            .map(|tube| self.height_of(tube))
            .collect()
    }

    pub(crate) fn height_of(&self, tube: usize) -> usize {
        self.heights
            .as_ref()
            .map_or(self.height, |heights| heights[tube])
            .into()
    }

    /// Whether the tubes differ in height.
    pub fn is_uneven(&self) -> bool {
        self.heights.is_some()
    }

    /// Whether the tubes differ in height, or some colour fills several tubes.
    pub fn is_odd(&self) -> bool {
        let is_several =
            |(colour, count): (u8, usize)| Some(colour) != self.hidden && count > self.height();
        self.is_uneven() || (0..).zip(self.counts()).any(is_several)
    }

    /// Whether the puzzle [`is_odd`](Self::is_odd), or has special rules that the fast searches
    /// don't support.
    pub(crate) fn needs_plain_search(&self) -> bool {
        self.is_odd() || self.has_other_moves()
    }

    /// Whether a tube is full of one colour.
    pub(crate) fn is_finished(&self, tube: usize) -> bool {
        let balls = self.tube(tube).unwrap_or_default();
        balls.len() == self.height_of(tube)
            && balls.first().is_some_and(|&first| {
                Some(first) != self.hidden && balls.iter().all(|&ball| ball == first)
            })
    }

    pub(crate) fn colour_named(&self, name: &str) -> Option<u8> {
        (0..self.colours() as u8).find(|&colour| self.name(colour) == name)
    }

    /// The colour number that represents hidden balls.
    pub(crate) fn hidden_colour(&self) -> Option<u8> {
        self.hidden
    }

    /// The number of balls of each colour.
    pub(crate) fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.colours()];
        self.tubes()
            .flatten()
            .for_each(|&colour| counts[usize::from(colour)] += 1);
        counts
    }

    /// Gives every hidden ball `colour`.
    pub(crate) fn reveal_all(&mut self, colour: u8) {
        let hidden = self.hidden.take();
        self.cells
            .iter_mut()
            .filter(|cell| Some(**cell) == hidden)
            .for_each(|cell| *cell = colour);
        self.settle();
    }

    /// How many more balls the tubes could hold.
    pub fn free_places(&self) -> usize {
        self.tubes()
            .enumerate()
            .map(|(at, tube)| self.height_of(at).saturating_sub(tube.len()))
            .sum()
    }

    /// The capacity, where the puzzle states one.
    pub fn capacity(&self) -> Option<usize> {
        self.capacity.map(usize::from)
    }

    /// The rule, where the puzzle names one.
    pub fn rule(&self) -> Option<Rule> {
        self.rule
    }

    /// The position under `rule`, whatever rule it names.
    pub fn with_rule(mut self, rule: Option<Rule>) -> Self {
        self.rule = rule;
        self
    }

    /// The position under `rule`, or `None` if the position names another rule.
    pub fn played_by(&self, rule: Rule) -> Option<Self> {
        let mut position = self.clone();
        (*position.rule.get_or_insert(rule) == rule).then_some(position)
    }

    /// The names of the balls in each tube, from the bottom.
    pub fn named(&self) -> Vec<Vec<&str>> {
        self.tubes()
            .map(|tube| tube.iter().map(|&colour| self.name(colour)).collect())
            .collect()
    }

    /// The number of colours.
    pub fn colours(&self) -> usize {
        self.name_ends.len()
    }

    pub(crate) fn name(&self, colour: u8) -> &str {
        let start = colour
            .checked_sub(1)
            .map_or(0, |previous| self.name_ends[usize::from(previous)]);
        &self.names[start as usize..self.name_ends[usize::from(colour)] as usize]
    }

    pub(crate) fn tubes(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        self.cells
            .chunks(self.stride.into())
            .map(|cells| &cells[..cells.partition_point(|&cell| cell != NO_BALL)])
    }

    pub(crate) fn tube(&self, index: usize) -> Option<&[u8]> {
        self.cells
            .chunks(self.stride.into())
            .nth(index)?
            .split(|&cell| cell == NO_BALL)
            .next()
    }

    /// Moves the top ball of tube `from`, which must have one, to tube `to`, which must have room.
    pub(crate) fn shift_ball(&mut self, from: usize, to: usize) {
        let above_top =
            |tube: usize| tube * usize::from(self.stride) + self.tube(tube).map_or(0, <[u8]>::len);
        let source = above_top(from) - 1;
        let target = above_top(to);
        self.cells.swap(source, target);
    }
}

/// A short name for a colour number: `a` to `z`, `A` to `Z`, then `aa`, `ab` and so on.
pub(crate) fn short_name(colour: usize) -> String {
    let letter = |index: usize| {
        char::from(if index < 26 {
            b'a' + index as u8
        } else {
            b'A' + (index - 26) as u8
        })
    };
    (colour / 52)
        .checked_sub(1)
        .map(letter)
        .into_iter()
        .chain([letter(colour % 52)])
        .collect()
}

/// Full tubes and then empty ones. The first `doubled` colours fill two tubes.
pub(crate) fn shuffled_tubes(
    colours: usize,
    doubled: usize,
    height: usize,
    empty: usize,
    rng: &mut Rng,
) -> Vec<Vec<String>> {
    let [colours, doubled, height, empty] =
        [colours, doubled, height, empty].map(|number| number.min(MAX_TUBES + 1));
    let full = colours + doubled;
    let mut balls: Vec<String> = (0..full * height)
        .map(|ball| short_name(ball / height % colours.max(1)))
        .collect();
    rng.shuffle(&mut balls);
    let mut tubes: Vec<_> = balls.chunks(height.max(1)).map(<[_]>::to_vec).collect();
    tubes.resize(full + empty, Vec::new());
    tubes
}
