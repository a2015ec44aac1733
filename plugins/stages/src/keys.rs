//! Detects unknown keys that may change the rules of a level.

use puzzlepipe_api::keys::is_one_of;
use puzzlepipe_api::layout::PLAIN_KEYS;
use puzzlepipe_api::text::{has_word, quoted};
use puzzlepipe_api::{Diagnostic, Extra, GameEntry, OptionValues, Pack, Scope, codes};
use serde_json::Value;

/// Words that suggest different rules in any game, when they appear in the name of a key.
const RULE_WORDS: [&str; 13] = [
    "blocked",
    "bomb",
    "constraint",
    "frozen",
    "hidden",
    "ice",
    "joker",
    "lock",
    "locked",
    "mechanic",
    "modifier",
    "obstacle",
    "wildcard",
];

/// Names that suggest different rules only as the whole key. `darkMode` is about something else.
const RULE_KEYS: [&str; 9] = [
    "mode",
    "gameMode",
    "levelMode",
    "playMode",
    "rule",
    "rules",
    "ruleSet",
    "variant",
    "gameVariant",
];

/// Words that suggest different rules only in a part of a level, such as a tube. On a whole level
/// they are about menus.
const PART_WORDS: [&str; 3] = ["accept", "only", "unlock"];

/// Values that name the usual game, or only how hard it is.
const PLAIN_VALUES: [&str; 16] = [
    "", "0", "basic", "classic", "default", "easy", "expert", "false", "hard", "medium", "no",
    "none", "normal", "off", "regular", "standard",
];

/// Longer values are not inspected.
const MAX_BYTES: usize = 1 << 16;

fn is_set(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(is_on) => *is_on,
        Value::Number(number) => number.as_f64() > Some(0.0),
        Value::String(text) => !PLAIN_VALUES.contains(&&*text.trim().to_lowercase()),
        // `[0]` names the first of something, and `[0, 0]` is a flag for each.
        Value::Array(items) => matches!(items[..], [Value::Number(_)]) || items.iter().any(is_set),
        Value::Object(members) => members.values().any(is_set),
    }
}

/// Why a key may change the rules.
enum Reason {
    Name,
    FlagOnParts,
}

/// Finds the keys that suggest a rule.
struct RuleKeyFinder<'a> {
    game: &'a GameEntry,
    /// The keys that the user has declared not to affect play.
    plain_keys: Vec<&'a str>,
}

impl RuleKeyFinder<'_> {
    /// Whether a key is known not to affect play: the user says so, or it is one of Unity's own.
    fn clears(&self, key: &str) -> bool {
        key.starts_with("m_")
            || self
                .plain_keys
                .iter()
                .any(|plain| plain.eq_ignore_ascii_case(key))
    }

    fn has_name_of_rule(&self, key: &str, is_in_part: bool) -> bool {
        is_one_of(key, &RULE_KEYS)
            || has_word(key, &RULE_WORDS)
            || has_word(key, self.game.rule_words)
            || (is_in_part && has_word(key, &PART_WORDS))
    }

    /// Whether a value such as `water` names a rule that the game has.
    fn is_known_rule(&self, value: &Value) -> bool {
        let rules = self
            .game
            .options
            .iter()
            .filter(|option| option.scope == Scope::Playing);
        value.as_str().is_some_and(|name| {
            rules
                .flat_map(|option| option.choices())
                .any(|choice| choice.eq_ignore_ascii_case(name.trim()))
        })
    }

    /// The first key at or below `key` that is set and may change the rules. `is_on_parts` says
    /// that it belongs to the parts of the puzzle.
    fn find(
        &self,
        key: &str,
        value: &Value,
        is_in_list: bool,
        is_on_parts: bool,
    ) -> Option<(String, Reason)> {
        let below = |value: &Value, is_in_list| {
            value
                .as_object()?
                .iter()
                .find_map(|(key, value)| self.find(key, value, is_in_list, is_on_parts))
        };
        match value {
            _ if self.clears(key) || !is_set(value) || self.is_known_rule(value) => None,
            _ if self.has_name_of_rule(key, is_in_list) => Some((key.to_owned(), Reason::Name)),
            Value::Bool(_) if is_on_parts => Some((key.to_owned(), Reason::FlagOnParts)),
            Value::Array(items) => items.iter().find_map(|item| match item {
                Value::Object(_) => below(item, true),
                item => self.find(key, item, true, is_on_parts),
            }),
            value => below(value, is_in_list),
        }
    }

    /// The warning for the first of `extras` that may change the rules of a puzzle with this many parts.
    fn warning(&self, extras: &[Extra], parts: impl Fn() -> usize) -> Option<Diagnostic> {
        let (key, reason) = extras.iter().find_map(|extra| {
            let json = extra.value.get();
            let suggests = self.has_name_of_rule(&extra.key, false) && !self.clears(&extra.key);
            if json.len() > MAX_BYTES || (!suggests && !json.starts_with(['{', '['])) {
                return suggests.then(|| (extra.key.clone(), Reason::Name));
            }
            let value: Value = serde_json::from_str(json).ok()?;
            // A reader keeps the keys of a puzzle's parts under a name that ends in `_keys`.
            let is_flag_for_each = |items: &Vec<Value>| {
                items
                    .iter()
                    .all(|item| item.is_boolean() || item.is_array())
                    && json.contains("true")
                    && items.len() == parts()
            };
            let is_on_parts =
                extra.key.ends_with("_keys") || value.as_array().is_some_and(is_flag_for_each);
            self.find(&extra.key, &value, false, is_on_parts)
        })?;
        let reason = match reason {
            Reason::Name => "is set, and its name suggests another rule",
            Reason::FlagOnParts => {
                "is `true` for some parts of the puzzle, which may change how they play"
            }
        };
        Some(codes::UNKNOWN_RULE.says(format!(
            "{} {reason}, so nothing is proved; map it to a rule (see `puzzlepipe describe`), or clear it with `--plain-keys`",
            quoted(&key)
        )))
    }
}

/// Marks and reports each level whose rules may be changed by one of its own keys, or by a key of
/// the pack.
pub(crate) fn mark_unknown_rules(pack: &mut Pack, game: &GameEntry) {
    let of_layout = || {
        Some(
            pack.layout
                .used
                .as_ref()?
                .table
                .get(PLAIN_KEYS.name)?
                .as_str()?
                .to_owned(),
        )
    };
    let plain_keys = pack
        .read_options
        .text(&PLAIN_KEYS)
        .or_else(of_layout)
        .unwrap_or_default();
    let finder = RuleKeyFinder {
        game,
        plain_keys: plain_keys
            .split([',', '|'])
            .map(str::trim)
            .filter(|key| !key.is_empty())
            .collect(),
    };
    let of_pack = finder.warning(&pack.metadata.extra, || 0);
    for level in &mut pack.levels {
        let own = finder.warning(&level.extra, || {
            level
                .puzzle
                .as_ref()
                .map_or(0, |puzzle| puzzle.cells().len())
        });
        level.has_unknown_rule = own.is_some() || of_pack.is_some();
        if let Some(warning) = own {
            level.report(warning);
        }
    }
    pack.diagnostics.extend(of_pack);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warns(key: &str, json: &str) -> bool {
        let extra = Extra {
            key: key.to_owned(),
            value: serde_json::from_str(json).unwrap(),
        };
        let mut game = puzzlepipe_api::Registry::default()
            .with_game::<puzzlepipe_vexed::Board>()
            .games()[0]
            .clone();
        game.rule_words = &["drain"];
        let finder = RuleKeyFinder {
            game: &game,
            plain_keys: vec!["lockIcon"],
        };
        finder.warning(&[extra], || 3).is_some()
    }

    #[test]
    fn a_rule_key_counts_only_when_it_is_set() {
        for (key, json) in [
            ("lockedTubes", "[0]"),
            ("game_mode", r#""drain""#),
            ("Drains", "2"),
            ("more", r#"[{"unlockAfter": 2}]"#),
            ("more", r#"[{"locked": true}]"#),
            ("tube_keys", r#"[{"sticky": true}, {}, {}]"#),
            ("sticky", "[false, true, false]"),
        ] {
            assert!(warns(key, json), "{key}");
        }
        for (key, json) in [
            ("lockedTubes", "[]"),
            ("locks", "[0, 0]"),
            ("mode", r#""Classic""#),
            ("unlocked", "true"),
            ("model", "1"),
            ("darkMode", "true"),
            ("m_Locked", "1"),
            ("starsWon", "[true, false]"),
            ("lockIcon", "1"),
            ("unlockAfter", "2"),
            ("more", r#"[{"onlyColour": -1}]"#),
        ] {
            assert!(!warns(key, json), "{key}");
        }
    }
}
