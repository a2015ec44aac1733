//! The rules that a game may have besides the usual ones.

use std::sync::Arc;

use puzzlepipe_api::text::{count, quoted};
use puzzlepipe_api::{Diagnostic, codes};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Rule, Tubes};

/// A game's own rules. A list has one value for each tube, or is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "BallSortRules")]
#[non_exhaustive]
pub struct Rules {
    /// How many balls, from the bottom, are covered. A ball is uncovered once it is on top, and a
    /// pour takes only uncovered balls.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covered: Vec<usize>,
    /// Whether the tube costs coins or an advert. No solution uses it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bought: Vec<bool>,
    /// The tube neither gives nor takes until this many tubes are finished at once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub opens_after: Vec<usize>,
    /// The one colour that the tube takes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<Option<String>>,
    /// Whether a pour is made only if all of its run fits.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub whole_run: bool,
}

/// The special rules of one tube.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TubeRules<'a> {
    pub covered: usize,
    pub is_bought: bool,
    pub opens_after: usize,
    pub only: Option<&'a str>,
}

/// A tube with its balls, its height and its special rules.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct WholeTube<'a> {
    pub balls: Vec<&'a str>,
    pub height: usize,
    pub rules: TubeRules<'a>,
}

fn clear_if_plain<T: Default + PartialEq>(list: &mut Vec<T>) {
    if list.iter().all(|value| *value == T::default()) {
        list.clear();
    }
}

fn extend_to<T: Clone + Default>(list: &mut Vec<T>, from: usize, to: usize) {
    if list.len() == from && from > 0 {
        list.resize(to, T::default());
    }
}

impl Rules {
    /// Whether no special rule is set.
    pub fn are_plain(&self) -> bool {
        *self == Self::default()
    }

    /// Extends rules for `from` tubes to `to` tubes. The added tubes have no special rule.
    pub fn extended(mut self, from: usize, to: usize) -> Self {
        extend_to(&mut self.covered, from, to);
        extend_to(&mut self.bought, from, to);
        extend_to(&mut self.opens_after, from, to);
        extend_to(&mut self.only, from, to);
        self
    }

    fn of_tube(&self, at: usize) -> TubeRules<'_> {
        TubeRules {
            covered: self.covered.get(at).copied().unwrap_or(0),
            is_bought: self.bought.get(at) == Some(&true),
            opens_after: self.opens_after.get(at).copied().unwrap_or(0),
            only: self.only.get(at).and_then(Option::as_deref),
        }
    }

    /// Explains why these rules don't fit `position`, if they don't.
    fn misfit(&self, position: &Tubes) -> Option<String> {
        let tubes = position.tubes().len();
        let lengths = [
            ("covered", self.covered.len()),
            ("bought", self.bought.len()),
            ("opens-after", self.opens_after.len()),
            ("only", self.only.len()),
        ];
        if let Some((key, length)) = lengths
            .into_iter()
            .find(|(_, length)| ![0, tubes].contains(length))
        {
            return Some(format!(
                "`{key}` lists {}, but the puzzle has {}",
                count(length, "value"),
                count(tubes, "tube")
            ));
        }
        position.tubes().zip(1..).find_map(|(balls, number)| {
            let rules = self.of_tube(number - 1);
            if rules.is_bought && !balls.is_empty() {
                return Some(format!("tube {number} is `bought`, but is not empty"));
            }
            let unknown = rules
                .only
                .filter(|name| position.colour_named(name).is_none())?;
            Some(format!(
                "tube {number} takes only {}, and no ball has that colour",
                quoted(unknown)
            ))
        })
    }
}

impl Tubes {
    /// The same position under `rules`.
    pub fn with_rules(mut self, rules: Rules) -> Result<Self, Diagnostic> {
        if let Some(message) = rules.misfit(&self) {
            return Err(codes::INVALID_PUZZLE.says(message));
        }
        self.rules = (!rules.are_plain()).then(|| Arc::new(rules));
        self.settle();
        self.keep_room_for_notes();
        Ok(self)
    }

    /// The special rules that still apply. A lock that has opened, for example, is no longer
    /// listed.
    pub fn rules(&self) -> Option<&Rules> {
        self.rules.as_deref()
    }

    pub(crate) fn rules_of(&self, tube: usize) -> TubeRules<'_> {
        self.rules()
            .map(|rules| rules.of_tube(tube))
            .unwrap_or_default()
    }

    pub(crate) fn pours_only_whole_runs(&self) -> bool {
        self.rules().is_some_and(|rules| rules.whole_run)
    }

    /// Whether the special rules forbid or shorten any move between tubes that need not be bought.
    /// Covered balls and `whole_run` have no effect under the ball rule.
    pub(crate) fn has_other_moves(&self) -> bool {
        self.rules().is_some_and(|rules| {
            let limits_pours = rules.whole_run || !rules.covered.is_empty();
            !rules.opens_after.is_empty()
                || !rules.only.is_empty()
                || (limits_pours && self.rule == Some(Rule::Water))
        })
    }

    /// Uncovers the top balls, and opens each lock for which enough tubes are finished.
    pub(crate) fn settle(&mut self) {
        let Some(mut rules) = self.rules.take().map(Arc::unwrap_or_clone) else {
            return;
        };
        let finished = (0..self.tubes().len())
            .filter(|&at| self.is_finished(at))
            .count();
        for (covered, balls) in rules.covered.iter_mut().zip(self.tubes()) {
            *covered = balls.len().saturating_sub(1).min(*covered);
        }
        rules
            .opens_after
            .iter_mut()
            .filter(|after| **after <= finished)
            .for_each(|after| *after = 0);
        clear_if_plain(&mut rules.covered);
        clear_if_plain(&mut rules.bought);
        clear_if_plain(&mut rules.opens_after);
        clear_if_plain(&mut rules.only);
        self.rules = (!rules.are_plain()).then(|| Arc::new(rules));
    }

    pub(crate) fn whole_tubes(&self) -> Vec<WholeTube<'_>> {
        let whole = |(at, balls)| WholeTube {
            balls,
            height: self.height_of(at),
            rules: self.rules_of(at),
        };
        self.named().into_iter().enumerate().map(whole).collect()
    }

    /// A position with other tubes, and the same rule and special rules.
    pub(crate) fn remade(&self, tubes: Vec<WholeTube>) -> Result<Self, Diagnostic> {
        let all = || tubes.iter().map(|tube| tube.rules);
        let rules = self.rules().map(|own| Rules {
            covered: all().map(|rules| rules.covered).collect(),
            bought: all().map(|rules| rules.is_bought).collect(),
            opens_after: all().map(|rules| rules.opens_after).collect(),
            only: all().map(|rules| rules.only.map(String::from)).collect(),
            whole_run: own.whole_run,
        });
        let (balls, heights): (Vec<_>, Vec<_>) = tubes
            .into_iter()
            .map(|tube| (tube.balls, tube.height))
            .unzip();
        Self::with_heights(&balls, &heights, self.rule)?.with_rules(rules.unwrap_or_default())
    }

    /// The tubes of this position, with the colours renamed.
    pub(crate) fn renamed_tubes<'a>(
        &'a self,
        rename: impl Fn(&'a str) -> &'a str,
    ) -> Vec<WholeTube<'a>> {
        let mut tubes = self.whole_tubes();
        for tube in &mut tubes {
            for name in tube.balls.iter_mut().chain(&mut tube.rules.only) {
                *name = rename(name);
            }
        }
        tubes
    }

    /// The same puzzle with other names for the colours.
    pub fn recoloured<'a>(
        &'a self,
        rename: impl Fn(&'a str) -> &'a str,
    ) -> Result<Self, Diagnostic> {
        self.remade(self.renamed_tubes(rename))
    }
}
