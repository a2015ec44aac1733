//! The position, and ways to make one.

use std::borrow::Cow;

use puzzlepipe_api::{Diagnostic, codes};
use puzzlepipe_search::Rng;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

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

/// A Ball Sort position. It takes three allocations however many tubes it has, since packs can be
/// huge.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "Written")]
pub struct Tubes {
    /// Colour numbers, `stride` to a tube from the bottom, with [`NO_BALL`] above the top ball.
    cells: Box<[u8]>,
    stride: u8,
    height: u8,
    /// The names of the colours, joined, and where each ends.
    names: Box<str>,
    name_ends: Box<[u32]>,
    capacity: Option<u8>,
    pub(crate) rule: Option<Rule>,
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
        let height = capacity
            .unwrap_or_else(|| crate::counts::likely_height(&counts[..names.len()], longest));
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
            rule,
        })
    }

    /// A uniformly shuffled puzzle with full tubes and `empty` empty ones. It may have no solution.
    pub fn shuffled(
        colours: usize,
        height: usize,
        empty: usize,
        rng: &mut Rng,
    ) -> Result<Self, Diagnostic> {
        let [colours, height, empty] =
            [colours, height, empty].map(|number| number.min(MAX_TUBES + 1));
        let mut balls: Vec<String> = (0..colours * height)
            .map(|ball| short_name(ball / height))
            .collect();
        rng.shuffle(&mut balls);
        let mut tubes: Vec<_> = balls.chunks(height.max(1)).map(<[_]>::to_vec).collect();
        tubes.resize(colours + empty, Vec::new());
        Self::new(&tubes, None, None)
    }

    /// The balls in a full tube.
    pub fn height(&self) -> usize {
        self.height.into()
    }

    /// How many more balls its tubes could hold.
    pub fn free_places(&self) -> usize {
        self.tubes()
            .map(|tube| self.height().saturating_sub(tube.len()))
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

    /// The names of the balls in each tube, from the bottom.
    pub fn named(&self) -> Vec<Vec<&str>> {
        self.tubes()
            .map(|tube| tube.iter().map(|&colour| self.name(colour)).collect())
            .collect()
    }

    /// How many colours it has.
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

/// `a` to `z`, `A` to `Z`, then `aa`, `ab` and so on.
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

/// A Ball Sort position.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Written {
    /// Each tube's balls, from the bottom.
    tubes: Vec<Vec<String>>,
    /// The balls in a full tube.
    #[serde(skip_serializing_if = "Option::is_none")]
    capacity: Option<usize>,
    /// How much one move takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<Rule>,
}

impl Written {
    pub fn into_tubes(self) -> Result<Tubes, Diagnostic> {
        Tubes::new(&self.tubes, self.capacity, self.rule)
    }
}

impl From<Tubes> for Written {
    fn from(position: Tubes) -> Self {
        let tubes = position
            .named()
            .into_iter()
            .map(|tube| tube.into_iter().map(String::from).collect())
            .collect();
        Self {
            tubes,
            capacity: position.capacity(),
            rule: position.rule,
        }
    }
}

impl<'de> Deserialize<'de> for Tubes {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Written::deserialize(deserializer)?
            .into_tubes()
            .map_err(|error| serde::de::Error::custom(error.message))
    }
}

impl JsonSchema for Tubes {
    fn schema_name() -> Cow<'static, str> {
        "BallSortTubes".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Written::json_schema(generator)
    }
}
