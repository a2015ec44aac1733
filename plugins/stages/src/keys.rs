//! What the keys that no format knows may say about a level.

use puzzlepipe_api::text::{has_word, quoted, words};
use puzzlepipe_api::{Diagnostic, Extra, GameEntry, Layout, OptionValues, Pack, Scope, codes};
use serde_json::Value;

/// In the name of a key, these suggest other rules in any game.
const RULE_WORDS: [&str; 16] = [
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
    "mode",
    "modifier",
    "obstacle",
    "rule",
    "variant",
    "wildcard",
];

/// These do so only in a part of a level, such as a tube. Of a whole level they are about menus.
const PART_WORDS: [&str; 3] = ["accept", "only", "unlock"];

/// Values that name the usual game, or only how hard it is.
const PLAIN_VALUES: [&str; 16] = [
    "", "0", "basic", "classic", "default", "easy", "expert", "false", "hard", "medium", "no",
    "none", "normal", "off", "regular", "standard",
];

/// A value is looked into only up to this length.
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

/// Tells the keys that suggest a rule.
struct Suspicion<'a> {
    game: &'a GameEntry,
    /// Those that the user has cleared.
    plain_keys: Vec<&'a str>,
}

impl Suspicion<'_> {
    fn falls_on(&self, key: &str, is_in_part: bool) -> bool {
        let suggests = has_word(key, &RULE_WORDS)
            || has_word(key, self.game.rule_words)
            || is_in_part && has_word(key, &PART_WORDS);
        suggests && !self.clears(key)
    }

    fn clears(&self, key: &str) -> bool {
        self.plain_keys
            .iter()
            .any(|plain| plain.eq_ignore_ascii_case(key))
    }

    /// The first key in or under `value` that suggests a rule and is set.
    fn rule_within<'v>(&self, value: &'v Value, is_in_part: bool) -> Option<&'v str> {
        match value {
            Value::Array(items) => items.iter().find_map(|item| self.rule_within(item, true)),
            Value::Object(members) => members
                .iter()
                .filter(|(key, _)| !self.clears(key))
                .find_map(|(key, value)| {
                    if self.falls_on(key, is_in_part) && is_set(value) {
                        Some(&**key)
                    } else {
                        self.rule_within(value, is_in_part)
                    }
                }),
            _ => None,
        }
    }
}

/// Whether a value such as `water` or `WaterSort` names a rule that the game has, and its reader heeds.
fn names_known_rule(extra: &Extra, game: &GameEntry) -> bool {
    let mut choices = game
        .options
        .iter()
        .filter(|option| option.scope == Scope::Playing)
        .flat_map(|option| option.choices());
    let named = words(&extra.to_text()).concat();
    choices.any(|choice| {
        named
            .strip_prefix(choice)
            .is_some_and(|rest| rest.is_empty() || game.info.name.ends_with(rest))
    })
}

fn unknown_rule(extras: &[Extra], suspicion: &Suspicion) -> Option<Diagnostic> {
    let key = extras
        .iter()
        .filter(|extra| !suspicion.clears(&extra.key))
        .find_map(|extra| {
            let json = extra.value.get();
            let suggests =
                suspicion.falls_on(&extra.key, false) && !names_known_rule(extra, suspicion.game);
            if json.len() > MAX_BYTES || !suggests && !json.contains('{') {
                return suggests.then(|| extra.key.clone());
            }
            let value = serde_json::from_str(json).ok()?;
            if suggests && is_set(&value) {
                Some(extra.key.clone())
            } else {
                suspicion.rule_within(&value, false).map(String::from)
            }
        })?;
    let message = format!(
        "{} is set, and looks as if it changes the rules, so nothing is proved; map it to a rule (see `puzzlepipe describe`), or clear it with `--plain-keys`",
        quoted(&key)
    );
    Some(codes::UNKNOWN_RULE.says(message))
}

/// Marks and reports the levels that a key of their own, or of the pack, may put under other rules.
pub(crate) fn mark_unknown_rules(pack: &mut Pack, game: &GameEntry) {
    let plain_keys = pack
        .read_options
        .text(&Layout::PLAIN_KEYS)
        .unwrap_or_default();
    let suspicion = Suspicion {
        game,
        plain_keys: plain_keys.split([',', '|']).map(str::trim).collect(),
    };
    let of_pack = unknown_rule(&pack.metadata.extra, &suspicion);
    for level in &mut pack.levels {
        let own = unknown_rule(&level.extra, &suspicion);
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
        unknown_rule(
            &[extra],
            &Suspicion {
                game: &game,
                plain_keys: vec!["lockIcon"],
            },
        )
        .is_some()
    }

    #[test]
    fn a_rule_key_counts_only_when_it_is_set() {
        for (key, json) in [
            ("lockedTubes", "[0]"),
            ("game_mode", r#""drain""#),
            ("Drains", "2"),
            ("more", r#"[{"unlockAfter": 2}]"#),
            ("more", r#"[{"locked": true}]"#),
        ] {
            assert!(warns(key, json), "{key}");
        }
        for (key, json) in [
            ("lockedTubes", "[]"),
            ("locks", "[0, 0]"),
            ("mode", r#""Classic""#),
            ("unlocked", "true"),
            ("model", "1"),
            ("lockIcon", "1"),
            ("unlockAfter", "2"),
            ("more", r#"[{"onlyColour": -1}]"#),
        ] {
            assert!(!warns(key, json), "{key}");
        }
    }
}
