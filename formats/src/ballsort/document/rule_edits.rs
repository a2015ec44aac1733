//! Writes a game's own rules back to the paths in a layout.

use puzzlepipe_api::Edit;
use puzzlepipe_ballsort::Rules;
use puzzlepipe_document::{Kind, Node, Path, Step};
use serde_json::Value;

use super::rules::{Key, RulePaths, tube_numbers, without_last_wildcard};
use super::tubes::hex_list;
use crate::ballsort::listed::looks_blank;

impl Key {
    /// The value of this rule for one tube, or `null` if the rule does not apply to it.
    fn value(self, rules: Option<&Rules>, tube: usize) -> Value {
        let count = |list: &[usize]| list.get(tube).copied().filter(|&count| count > 0).into();
        match (self, rules) {
            (_, None) => Value::Null,
            (Self::Covered, Some(rules)) => count(&rules.covered),
            (Self::OpensAfter, Some(rules)) => count(&rules.opens_after),
            (Self::Bought, Some(rules)) => {
                (rules.bought.get(tube) == Some(&true)).then_some(1).into()
            }
            (Self::Only, Some(rules)) => rules.only.get(tube).cloned().flatten().into(),
            (Self::WholeRun, Some(rules)) => rules.whole_run.then_some(1).into(),
        }
    }
}

/// Spells the `value` of a rule in the style of `model`.
fn spelled_like(model: &Node, key: Key, value: Value) -> String {
    match value {
        _ if model.kind() == Kind::Bool
            && (value.is_null() || key == Key::Bought || key == Key::WholeRun) =>
        {
            model.spell(&(!value.is_null()).into())
        }
        Value::String(name) => model.spell_text(&name),
        Value::Null if key != Key::Only => model.spell(&0.into()),
        Value::Null if model.as_text().is_none_or(|name| looks_blank(&name)) => {
            model.raw().to_owned()
        }
        value => model.spell(&value),
    }
}

impl RulePaths<'_> {
    /// The edits that give a copy of the tube `model` the rules of the tube at index `place`.
    pub fn edits_of_tube(&self, model: &Node, place: usize, rules: Option<&Rules>) -> Vec<Edit> {
        let edit = |key: Key, path: &Path| {
            let member = Path(self.within_tube(path)?.to_vec())
                .first(model)
                .filter(|_| path.0.last().is_some_and(|step| !step.is_wildcard()))?;
            let is_of_tube = self
                .within_tube(path)?
                .iter()
                .all(|step| !step.is_wildcard())
                && !member.is_container();
            is_of_tube.then(|| member.replace(&spelled_like(&member, key, key.value(rules, place))))
        };
        self.mapped
            .iter()
            .filter_map(|(key, paths)| paths.0.iter().find_map(|path| edit(*key, path)))
            .collect()
    }

    /// The edits for the rules that a level stores outside its tubes. The level now has `tubes`
    /// tubes, and had `old_tubes`.
    pub fn edits_of_level(
        &self,
        level: &Node,
        tubes: usize,
        old_tubes: usize,
        rules: Option<&Rules>,
    ) -> Vec<Edit> {
        let edit = |key: Key, path: &Path| {
            let to_list = without_last_wildcard(path);
            let length = (to_list != *path).then_some(old_tubes);
            let found = to_list
                .first(level)
                .map(|found| hex_list(found, length))
                .filter(|_| {
                    !to_list.0.iter().any(Step::is_wildcard) && self.within_tube(path).is_none()
                })?;
            let values = || (0..tubes).map(|tube| key.value(rules, tube));
            let text = match found.children().next() {
                _ if found.kind() != Kind::List && key == Key::Bought => {
                    found.spell(&values().filter(|value| !value.is_null()).count().into())
                }
                _ if found.kind() != Kind::List => spelled_like(&found, key, key.value(rules, 0)),
                Some(model)
                    if to_list != *path || tube_numbers(&found, key, old_tubes).is_none() =>
                {
                    found.relisted(
                        &values()
                            .map(|value| spelled_like(&model, key, value))
                            .collect::<Vec<_>>(),
                    )?
                }
                _ => found.spell(
                    &values()
                        .zip(self.count_from..)
                        .filter(|(value, _)| !value.is_null())
                        .map(|(_, number)| number)
                        .collect(),
                ),
            };
            Some(found.replace(&text))
        };
        self.mapped
            .iter()
            .filter_map(|(key, paths)| paths.0.iter().find_map(|path| edit(*key, path)))
            .collect()
    }
}
