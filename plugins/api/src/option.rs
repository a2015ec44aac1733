//! The options of games and formats. Each is declared once, and its flag, config key, schema entry,
//! help, route key and cache key follow from that.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The step of a run that an option affects. The scope decides which commands and stages accept the
/// option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// How a file is read. A format finds it in its [`ReadOptions`](crate::ReadOptions).
    Reading,
    /// The rules that a level is played by. A game applies it in
    /// [`Game::under`](crate::Game::under).
    Playing,
    /// How a level is solved. A game finds it in its [`Request`](crate::Request).
    Solving,
    /// How a file is written. A format finds it in its [`WriteOptions`](crate::WriteOptions).
    Writing,
    /// How levels are made. It is the scope of the options of every
    /// [`Generator`](crate::Generator).
    Generating,
}

impl Scope {
    /// The scopes whose options may be given for a whole run.
    pub const OF_A_RUN: &[Self] = &[Self::Reading, Self::Playing, Self::Solving, Self::Writing];
}

/// The values that an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionKind {
    /// On or off.
    Switch,
    /// One of these names.
    Choice(&'static [&'static str]),
    /// Any text.
    Text,
    /// A whole number between these bounds, inclusive.
    Number(u64, u64),
    /// Several whole numbers between these bounds, written `1,3-5` on the command line.
    Numbers(u64, u64),
}

/// An option of a game, a format, a generator or a game's command.
///
/// ```
/// use puzzlepipe_api::{OptionValues, Options, PluginOption, Scope};
///
/// const DEPTH: PluginOption = PluginOption::number("depth", 1, 9, "How far to look ahead").or(3).of(Scope::Solving);
///
/// assert_eq!(Options::new().number(&DEPTH), Some(3));
/// assert_eq!(Options::new().with("depth", 5).number(&DEPTH), Some(5));
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PluginOption {
    /// The flag without its `--`, and the config key. In kebab case.
    pub name: &'static str,
    /// One line of help, without a full stop.
    pub help: &'static str,
    /// The values that the option takes.
    pub kind: OptionKind,
    /// The step that the option affects. It is ignored for the options of a generator or a command.
    pub scope: Scope,
    /// The default value of a number.
    pub default: Option<u64>,
    /// Whether a generator or a command requires the option.
    pub is_required: bool,

    /// Other names for the flag.
    pub aliases: &'static [&'static str],
    /// Other spellings of the choices, each with the choice that it means.
    pub spellings: &'static [(&'static str, &'static str)],
}

impl PluginOption {
    const fn new(name: &'static str, kind: OptionKind, help: &'static str) -> Self {
        Self {
            name,
            help,
            kind,
            scope: Scope::Solving,
            default: None,
            is_required: false,

            aliases: &[],
            spellings: &[],
        }
    }

    /// An option that is on or off.
    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        Self::new(name, OptionKind::Switch, help)
    }

    /// An option that is one of `choices`. Plugins may share its name: each then sees only its own
    /// choices.
    pub const fn choice(
        name: &'static str,
        choices: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self::new(name, OptionKind::Choice(choices), help)
    }

    /// An option that is any text.
    pub const fn text(name: &'static str, help: &'static str) -> Self {
        Self::new(name, OptionKind::Text, help)
    }

    /// An option that is a whole number from `min` to `max`.
    pub const fn number(name: &'static str, min: u64, max: u64, help: &'static str) -> Self {
        Self::new(name, OptionKind::Number(min, max), help)
    }

    /// An option that is a list of whole numbers from `min` to `max`.
    pub const fn numbers(name: &'static str, min: u64, max: u64, help: &'static str) -> Self {
        Self::new(name, OptionKind::Numbers(min, max), help)
    }

    /// Sets the option's scope. The default is [`Scope::Solving`].
    pub const fn of(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Sets the default of a number.
    pub const fn or(self, default: u64) -> Self {
        Self {
            default: Some(default),
            ..self
        }
    }

    /// Makes the option required.
    pub const fn required(self) -> Self {
        Self {
            is_required: true,
            ..self
        }
    }

    /// Gives the flag other names.
    pub const fn also_named(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Sets other spellings for the choices.
    pub const fn also_spelled(self, spellings: &'static [(&'static str, &'static str)]) -> Self {
        Self { spellings, ..self }
    }

    /// The option's choices. The list is empty unless the option is a choice.
    pub fn choices(&self) -> &'static [&'static str] {
        if let OptionKind::Choice(choices) = self.kind {
            choices
        } else {
            &[]
        }
    }

    fn choice_for(&self, text: &str) -> Option<&'static str> {
        let spelled = self
            .spellings
            .iter()
            .find(|(other, _)| *other == text)
            .map(|(_, choice)| *choice);
        spelled.or(self
            .choices()
            .iter()
            .copied()
            .find(|choice| *choice == text))
    }

    /// Whether the option accepts `value`.
    pub fn accepts(&self, value: &OptionValue) -> bool {
        match (self.kind, value) {
            (OptionKind::Switch, OptionValue::Switch(_)) => true,
            (OptionKind::Text, OptionValue::Text(_) | OptionValue::Number(_)) => true,
            (OptionKind::Choice(_), OptionValue::Text(text)) => self.choice_for(text).is_some(),
            (
                OptionKind::Number(min, max) | OptionKind::Numbers(min, max),
                OptionValue::Number(number),
            ) => (min..=max).contains(number),
            (OptionKind::Numbers(min, max), OptionValue::Numbers(numbers)) => {
                numbers.iter().all(|number| (min..=max).contains(number))
            }
            _ => false,
        }
    }
}

/// What the user gave for an option.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected `true`, `false`, a name, or one or more whole numbers"
)]
#[non_exhaustive]
pub enum OptionValue {
    /// The value of a switch.
    Switch(bool),
    /// The value of a number.
    Number(u64),
    /// The value of a choice or a text.
    Text(String),
    /// The value of a list of numbers.
    Numbers(Vec<u64>),
}

impl From<bool> for OptionValue {
    fn from(is_on: bool) -> Self {
        Self::Switch(is_on)
    }
}

impl From<u64> for OptionValue {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<String> for OptionValue {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for OptionValue {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// The values that were given, by the names of their options.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Options(BTreeMap<String, OptionValue>);

/// A name may have `_` for `-`, and `null` is no value.
impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let given = BTreeMap::<String, Option<OptionValue>>::deserialize(deserializer)?;
        let values = given
            .into_iter()
            .filter_map(|(name, value)| Some((name.replace('_', "-"), value?)));
        Ok(Self(values.collect()))
    }
}

impl Options {
    /// Creates an empty set of values.
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Sets the value for `name`.
    pub fn with(mut self, name: &str, value: impl Into<OptionValue>) -> Self {
        self.0.insert(name.to_owned(), value.into());
        self
    }

    /// These values, with any missing ones taken from `fallback`.
    pub fn over(&self, fallback: &Self) -> Self {
        fallback.iter().chain(self.iter()).collect()
    }

    /// Only the values that one of the `declared` options with this `scope` accepts.
    pub fn taken_by(&self, declared: &[PluginOption], scope: Scope) -> Self {
        let is_taken = |name, value| {
            declared
                .iter()
                .any(|option| option.scope == scope && option.name == name && option.accepts(value))
        };
        self.iter()
            .filter(|&(name, value)| is_taken(name, value))
            .collect()
    }

    /// Each name and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &OptionValue)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

impl<'a> FromIterator<(&'a str, &'a OptionValue)> for Options {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a OptionValue)>>(values: I) -> Self {
        Self(
            values
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value.clone()))
                .collect(),
        )
    }
}

/// A source of values for a plugin's options. A value that the option does not accept counts as
/// missing.
///
/// # Example
///
/// A plugin declares an option once, and reads its value through that declaration.
///
/// ```
/// use puzzlepipe_api::{OptionValues, Options, PluginOption};
///
/// const PACE: PluginOption = PluginOption::choice("pace", &["slow", "fast"], "How fast to play");
///
/// assert_eq!(Options::new().with("pace", "fast").choice(&PACE), Some("fast"));
/// assert_eq!(Options::new().with("pace", "warp").choice(&PACE), None);
/// ```
pub trait OptionValues {
    /// What was given under `name`.
    fn given(&self, name: &str) -> Option<OptionValue>;

    /// Whether a switch is on.
    fn is_on(&self, option: &PluginOption) -> bool {
        self.given(option.name) == Some(OptionValue::Switch(true))
    }

    /// The choice that was made.
    fn choice(&self, option: &PluginOption) -> Option<&'static str> {
        let OptionValue::Text(text) = self.given(option.name)? else {
            return None;
        };
        option.choice_for(&text)
    }

    /// The text that was given. In a config it may be written as a number.
    fn text(&self, option: &PluginOption) -> Option<String> {
        match self.given(option.name)? {
            OptionValue::Text(text) => Some(text),
            OptionValue::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// The number that was given, or else the default.
    fn number(&self, option: &PluginOption) -> Option<u64> {
        self.numbers(option).first().copied()
    }

    /// The numbers that were given, or else the default.
    fn numbers(&self, option: &PluginOption) -> Vec<u64> {
        match self
            .given(option.name)
            .filter(|value| option.accepts(value))
        {
            Some(OptionValue::Number(number)) => vec![number],
            Some(OptionValue::Numbers(numbers)) => numbers,
            _ => Vec::from_iter(option.default),
        }
    }
}

impl OptionValues for Options {
    fn given(&self, name: &str) -> Option<OptionValue> {
        self.0.get(name).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHADE: PluginOption =
        PluginOption::choice("shade", &["grey"], "").also_spelled(&[("gray", "grey")]);
    const SIZE: PluginOption = PluginOption::number("size", 1, 9, "")
        .or(4)
        .of(Scope::Reading);

    #[test]
    fn a_plugin_sees_only_the_values_that_it_takes() {
        assert_eq!(
            Options::new().with("shade", "gray").choice(&SHADE),
            Some("grey")
        );
        assert_eq!(Options::new().with("shade", "blue").choice(&SHADE), None);
        assert_eq!(Options::new().with("size", 10).number(&SIZE), Some(4));
        let given = Options::new()
            .with("shade", "grey")
            .with("size", 2)
            .with("other", true);
        assert_eq!(
            given.taken_by(&[SHADE, SIZE], Scope::Reading),
            Options::new().with("size", 2)
        );
    }

    #[test]
    fn the_upper_values_win() {
        let lower = Options::new().with("a", 1).with("b", 1);
        assert_eq!(
            Options::new().with("a", 2).over(&lower),
            Options::new().with("a", 2).with("b", 1)
        );
    }
}
