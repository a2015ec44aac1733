//! Spells new tubes and balls in the style of those that a level already has.

use itertools::Itertools;
use puzzlepipe_api::Edit;
use puzzlepipe_ballsort::Rules;
use puzzlepipe_document::layout::renumbered;
use puzzlepipe_document::{Kind, Node};
use serde_json::json;

use super::tubes::{BETWEEN_CHANNELS, Tube, is_amount, is_channels, separator_among, symbols_in};
use crate::ballsort::layout::TubesLayout;
use crate::ballsort::listed::place;

type Row<'t> = [Option<&'t str>];

/// The tubes of a level, as models for new ones.
pub(super) struct Models<'a, 's> {
    pub tubes: Vec<Tube<'a>>,
    pub layout: &'s TubesLayout,
    /// The rules of the new puzzle.
    pub rules: Option<&'s Rules>,
}

impl<'a> Models<'a, '_> {
    fn lists(&self) -> impl Iterator<Item = &Node<'a>> {
        self.tubes.iter().flat_map(|tube| &tube.balls)
    }

    fn is_free(&self, ball: &Node) -> bool {
        let colour = self.layout.colour_of(ball);
        let name = colour.as_ref().and_then(Node::as_text);
        !colour.as_ref().is_some_and(is_channels)
            && name.is_none_or(|name| self.layout.is_padding(&name))
    }

    /// The text of each list element for `row`.
    pub fn balls(&self, row: &Row) -> Option<Vec<String>> {
        let model = |is_free: bool| {
            self.lists()
                .flat_map(Node::children)
                .find(|ball| self.is_free(ball) == is_free)
        };
        let (ball, free) = (model(false)?, model(true));
        let colour = self.layout.colour_of(&ball)?;
        let amount = ball
            .children()
            .filter(|_| ball.kind() == Kind::Map)
            .find(is_amount);
        let edits = |name: &str, count: &str| {
            let parts: Vec<(Node, &str)> = match is_channels(&colour) {
                true => colour
                    .children()
                    .zip(name.split(BETWEEN_CHANNELS))
                    .collect(),
                false => vec![(colour, name)],
            };
            let amounts = amount.map(|amount| (amount, count));
            parts
                .into_iter()
                .chain(amounts)
                .map(|(node, text)| node.replace(&node.spell_text(text)))
                .collect()
        };
        let entry = |(count, place): (usize, &Option<&str>)| match place {
            Some(name) => ball.entry_with(edits(name, &count.to_string())),
            None => Some(free.as_ref()?.raw().to_owned()),
        };
        // A game whose layers have amounts pours each layer by itself, so a run must be one layer.
        row.iter()
            .dedup_by_with_count(|one, next| amount.is_some() && one.is_some() && one == next)
            .map(entry)
            .collect()
    }

    /// `row` as one string.
    fn text(&self, row: &Row) -> Option<String> {
        let texts: Vec<_> = self
            .lists()
            .filter_map(Node::as_text)
            .filter_map(place)
            .collect();
        let separator = separator_among(self.lists().copied());
        let free = texts
            .iter()
            .flat_map(|text| symbols_in(text, separator))
            .find(|symbol| self.layout.is_padding(symbol));
        let names: Option<Vec<&str>> = row.iter().map(|place| place.or(free)).collect();
        Some(names?.join(separator)).filter(|_| !texts.is_empty())
    }

    /// The text of the list of balls for `row`. `key` is its key, if the tubes are numbered members
    /// of a map.
    fn entry_of_balls(&self, row: &Row, key: Option<&str>) -> Option<String> {
        let is_empty = |balls: &&Node| {
            balls.children().next().is_none() && balls.as_text().and_then(place).is_none()
        };
        let filled = self.lists().find(|balls| !is_empty(balls))?;
        let (model, edit) = match self.lists().find(is_empty) {
            Some(empty) if row.is_empty() => (empty, None),
            _ if filled.kind() == Kind::Text => (
                filled,
                Some(filled.replace(&filled.spell_text(&self.text(row)?))),
            ),
            _ if row.is_empty() => (filled, Some(filled.replace(&filled.spell(&json!([]))))),
            _ => (
                filled,
                Some(Edit::replace(
                    filled.span().range(),
                    filled.relisted(&self.balls(row)?)?,
                )),
            ),
        };
        model.entry_with(
            edit.into_iter()
                .chain(key.and_then(|key| model.rename(key)))
                .collect(),
        )
    }

    /// The text of the tube at index `place` in a list whose old tubes are `own`. Earlier lists
    /// hold `before` tubes.
    pub fn entry(
        &self,
        own: &[Tube],
        before: usize,
        place: usize,
        row: &Row,
        height: usize,
    ) -> Option<String> {
        let model_place = own
            .iter()
            .take(place + 1)
            .rposition(|tube| tube.balls.is_some())?;
        let model = &own[model_place];
        let beyond = (place - model_place) as isize;
        let key = renumbered(&model.node.key(), beyond);
        let balls = model.balls.as_ref()?;
        if balls.span() == model.node.span() {
            return self.entry_of_balls(row, key.as_deref());
        }
        let mut edits = vec![Edit::replace(
            balls.entry(),
            self.entry_of_balls(row, None)?,
        )];
        edits.extend(key.and_then(|key| model.node.rename(&key)));
        let rules = self.layout.rule_paths();
        edits.extend(rules.edits_of_tube(&model.node, before + place, self.rules));
        let capacity = model.capacity();
        edits.extend(
            capacity
                .iter()
                .map(|capacity| capacity.replace(&capacity.spell(&height.into()))),
        );
        // A member that numbers the tubes, such as `id`, continues its sequence.
        for member in model.others().filter(|member| {
            capacity
                .as_ref()
                .is_none_or(|capacity| capacity.span() != member.span())
                && !rules.maps(&member.key())
        }) {
            let first = own[0]
                .node
                .get(&member.key())
                .and_then(|first| first.as_number());
            let number = member.as_number().filter(|&number| {
                model_place > 0
                    && first.map(|first| first as usize + model_place) == Some(number as usize)
            });
            edits.extend(
                number.map(|number| {
                    member.replace(&member.spell(&(number as isize + beyond).into()))
                }),
            );
        }
        model.node.entry_with(edits)
    }
}
