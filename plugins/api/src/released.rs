//! What keeps released names alive.
//!
//! A few options have public fields of their own: `top_first`, `zero`, `kvexed`, `rule`,
//! `strategy`, `objective` and `remedy`. Programs may set and read those fields, so this module
//! mirrors each of them to the option of its name, in both directions. No new option belongs here.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Game, GameInfo, OptionValue, OptionValues, Options, PluginOption, Product, ReadOptions,
    Request, Scope, Settings, WriteOptions,
};

const TOP_FIRST: &str = "top-first";
const ZERO: &str = "zero";
const KVEXED: &str = "kvexed";
const RULE: &str = "rule";
const STRATEGY: &str = "strategy";
const OBJECTIVE: &str = "objective";
const REMEDY: &str = "extra-tubes";

/// The value of the option `zero`: what `0` means in a tube.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Zero {
    /// An empty place.
    Padding,
    /// A ball.
    #[serde(alias = "color")]
    Colour,
}

fn text<'a>(values: &'a Options, wanted: &str) -> Option<&'a str> {
    match values.iter().find(|(name, _)| *name == wanted)? {
        (_, OptionValue::Text(text)) => Some(text),
        _ => None,
    }
}

fn is_on(values: &Options, name: &str) -> bool {
    values.given(name) == Some(true.into())
}

impl ReadOptions {
    /// The options for reading with these values.
    pub fn new(values: Options) -> Self {
        let zero = text(&values, ZERO).and_then(|name| serde_json::from_value(name.into()).ok());
        Self {
            top_first: is_on(&values, TOP_FIRST),
            zero,
            values,
        }
    }
}

impl OptionValues for ReadOptions {
    fn given(&self, name: &str) -> Option<OptionValue> {
        match (name, self.zero) {
            (TOP_FIRST, _) => Some(self.top_first.into()),
            (ZERO, Some(Zero::Padding)) => Some("padding".into()),
            (ZERO, Some(Zero::Colour)) => Some("colour".into()),
            _ => self.values.given(name),
        }
    }
}

impl WriteOptions {
    /// The options for writing with these values, in UTF-8 with LF.
    pub fn new(values: Options) -> Self {
        Self {
            kvexed: is_on(&values, KVEXED),
            values,
            ..Self::default()
        }
    }
}

impl OptionValues for WriteOptions {
    fn given(&self, name: &str) -> Option<OptionValue> {
        if name == KVEXED {
            Some(self.kvexed.into())
        } else {
            self.values.given(name)
        }
    }
}

impl<'a> Request<'a> {
    /// A request with these values for the game's options.
    pub fn new(values: &'a Options) -> Self {
        Self {
            strategy: text(values, STRATEGY).filter(|name| *name != "default"),
            objective: text(values, OBJECTIVE),
            remedy: is_on(values, REMEDY),
            values: Some(values),
            ..Self::default()
        }
    }
}

impl OptionValues for Request<'_> {
    fn given(&self, name: &str) -> Option<OptionValue> {
        let in_field = match name {
            STRATEGY => self.strategy.map(OptionValue::from),
            OBJECTIVE => self.objective.map(OptionValue::from),
            REMEDY => Some(self.remedy.into()),
            _ => None,
        };
        in_field.or_else(|| self.values?.given(name))
    }
}

impl Settings {
    /// The values for the options of games and formats.
    pub fn options(&self) -> Options {
        let fields = [
            (RULE, &self.rule),
            (STRATEGY, &self.strategy),
            (OBJECTIVE, &self.objective),
        ];
        let set = fields
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.as_deref()?)));
        set.fold(self.values.clone(), |values, (name, value)| {
            values.with(name, value)
        })
    }

    /// Sets them.
    pub fn set_options(&mut self, values: Options) {
        self.rule = text(&values, RULE).map(String::from);
        self.strategy = text(&values, STRATEGY).map(String::from);
        self.objective = text(&values, OBJECTIVE).map(String::from);
        self.values = values;
    }
}

/// The options of a game, with those that it lists in its [`GameInfo`] without declaring them.
pub(crate) fn options_of<G: Game>() -> Vec<PluginOption> {
    let GameInfo {
        rules,
        strategies,
        objectives,
        ..
    } = *G::INFO;
    let listed = [
        PluginOption::choice(RULE, rules, "The rule for levels that name none").of(Scope::Playing),
        PluginOption::choice(STRATEGY, strategies, "How to search"),
        PluginOption::choice(OBJECTIVE, objectives, "What advice should aim for"),
    ];
    let is_needed = |listed: &PluginOption| {
        !listed.choices().is_empty() && G::OPTIONS.iter().all(|own| own.name != listed.name)
    };
    G::OPTIONS
        .iter()
        .copied()
        .chain(listed.into_iter().filter(is_needed))
        .collect()
}

/// The values of a request to a game. One that declares no option may still read `remedy`.
pub(crate) fn solving_values(
    given: &Options,
    declared: &[PluginOption],
    declares_any: bool,
) -> Options {
    let values = given.taken_by(declared, Scope::Solving);
    if !declares_any && is_on(given, REMEDY) {
        values.with(REMEDY, true)
    } else {
        values
    }
}

/// [`Game::under`] for a game that only has [`Game::under_rule`].
pub(crate) fn under<G: Game>(position: &G, option: &PluginOption, values: &Options) -> Option<G> {
    match values.choice(option).filter(|_| option.name == RULE) {
        Some(rule) => position.under_rule(rule),
        None => Some(position.clone()),
    }
}

/// What a stage provides that does not say so, but has taken the place of a built-in one.
pub(crate) const fn products_of(stage: &str) -> &'static [Product] {
    match stage.as_bytes() {
        b"parse" => &[Product::Levels],
        b"prune-check" => &[Product::Outcomes],
        b"solve" => &[Product::Outcomes, Product::Solutions],
        b"select" => &[Product::Selection],
        b"exec" => &[Product::ForeignCodes],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_shows_in_its_released_field() {
        let values = Options::new()
            .with("top-first", true)
            .with("zero", "color")
            .with("strategy", "bfs");
        let reading = ReadOptions::new(values.clone());
        assert_eq!(
            (reading.top_first, reading.zero),
            (true, Some(Zero::Colour))
        );
        assert_eq!(Request::new(&values).strategy, Some("bfs"));
    }

    #[test]
    fn a_released_field_shows_as_its_option() {
        let writing = WriteOptions {
            kvexed: true,
            ..WriteOptions::default()
        };
        assert_eq!(writing.given("kvexed"), Some(true.into()));
        let settings = Settings {
            rule: Some("water".to_owned()),
            ..Settings::default()
        };
        assert_eq!(settings.options(), Options::new().with("rule", "water"));
    }
}
