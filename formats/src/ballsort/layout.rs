//! The layout of a Ball Sort file, and the flags that set its keys.

use puzzlepipe_api::layout::PLAIN_KEYS;
use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{AnyLayout, OptionValue, OptionValues, PluginOption, ReadOptions, Scope};
use puzzlepipe_ballsort::{MAX_HEIGHT, MAX_TUBES, RULE, Rule};
use puzzlepipe_document::layout::question::Answer;
use puzzlepipe_document::{LevelPaths, Paths, Setting};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const TOP_FIRST: PluginOption =
    PluginOption::switch("top-first", "Tubes list their balls from the top").of(Scope::Reading);
const BOTTOM_FIRST: PluginOption =
    PluginOption::switch("bottom-first", "Tubes list their balls from the bottom")
        .of(Scope::Reading);
const UPRIGHT: PluginOption =
    PluginOption::switch("upright", "The columns are the tubes, as in a drawing")
        .of(Scope::Reading);
const ZERO: PluginOption =
    PluginOption::choice("zero", &["padding", "colour"], "What 0 means in a tube")
        .also_spelled(&[("color", "colour")])
        .of(Scope::Reading);
const PADDING: PluginOption =
    PluginOption::text("padding", "The symbol that marks a free place in a tube")
        .of(Scope::Reading);
pub(super) const EMPTY: PluginOption = PluginOption::number(
    "empty",
    0,
    MAX_TUBES as u64,
    "How many empty tubes each puzzle leaves out",
)
.of(Scope::Reading);
pub(super) const CAPACITY: PluginOption = PluginOption::number(
    "capacity",
    1,
    MAX_HEIGHT as u64,
    "The balls in a full tube, where a puzzle does not say",
)
.of(Scope::Reading);
const COUNT_FROM: PluginOption = PluginOption::number(
    "count-from",
    0,
    1,
    "The number of the first tube in stored moves",
)
.of(Scope::Reading);
const WHOLE_RUN: PluginOption =
    PluginOption::switch("whole-run", "A pour is made only if all of its run fits")
        .of(Scope::Reading);

pub(super) const OPTIONS: &[PluginOption] = &[
    TOP_FIRST,
    BOTTOM_FIRST,
    UPRIGHT,
    ZERO,
    PADDING,
    EMPTY,
    CAPACITY,
    COUNT_FROM,
    WHOLE_RUN,
    PLAIN_KEYS,
];

/// How a file holds Ball Sort levels.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct TubesLayout {
    /// The path from a level to its tubes. Each match is one tube. A path with no `*` leads to one
    /// flat list of all places.
    pub(super) tubes: Option<Paths>,
    #[serde(flatten)]
    pub(super) paths: LevelPaths,
    /// The path from a ball that is an object to its colour.
    pub(super) colour: Option<Paths>,
    /// In a Unity asset, the hex digits of each ball: 8 for an int, 4 for a short, 2 for a byte.
    pub(super) hex_width: Option<usize>,
    /// Whether a gap in the numbers of the tubes is an empty tube.
    pub(super) fill_gaps: Option<bool>,
    /// Whether the columns are the tubes, as in a drawing.
    #[serde(skip_deserializing)]
    pub(super) upright: Option<bool>,
    /// The symbol of a free place. If it is empty, every symbol is a ball.
    pub(super) padding: Option<String>,
    /// The number of balls in a full tube.
    pub(super) capacity: Option<Setting<u32>>,
    /// As a number, how many empty tubes each level leaves out. As a path, where a level states how
    /// many empty tubes it has.
    pub(super) empty: Option<Setting<u32>>,
    /// Whether each tube is listed from the top.
    pub(super) top_first: Option<Setting<bool>>,
    /// With `ball` a move takes one ball. With `water` it pours the whole run of a colour.
    pub(super) rule: Option<Setting<Rule>>,
    /// The number of the first tube in stored moves.
    pub(super) count_from: Option<u32>,
    /// The path from a level to its covered balls.
    pub(super) covered: Option<Paths>,
    /// The path from a level to the tubes that cost coins or an advert.
    pub(super) bought: Option<Paths>,
    /// The path from a level to how many finished tubes open each lock.
    pub(super) opens_after: Option<Paths>,
    /// The path from a level to the only colour that each tube accepts.
    pub(super) only: Option<Paths>,
    /// Whether a pour is made only if all of its run fits.
    pub(super) whole_run: Option<Setting<bool>>,
    /// Keys that look like rules or moves, but don't affect play.
    pub(super) plain_keys: Option<String>,

    /// The number of the first tube in a rule's list of tubes. Stored moves may count differently,
    /// so they are not used to infer it.
    #[serde(skip)]
    pub(super) first_in_rules: u32,
    #[serde(skip)]
    pub(super) is_zero_a_colour: bool,
    /// The keys for which some level states its own value. One value in a config would override that.
    #[serde(skip)]
    pub(super) stated_otherwise: Vec<&'static str>,
}

impl TubesLayout {
    /// Adds the flags of a run to this layout. `--rule` and `--capacity` apply only to levels that
    /// don't state their own.
    pub(super) fn and_flags(self, flags: &ReadOptions) -> Self {
        let switch = |option: &PluginOption| match flags.given(option.name)? {
            OptionValue::Switch(is_on) => Some(is_on),
            _ => None,
        };
        let number = |option| flags.number(option).map(|number| number as u32);
        let top_first = flags
            .is_on(&BOTTOM_FIRST)
            .then_some(false)
            .or(switch(&TOP_FIRST));
        let zero = flags.choice(&ZERO);
        let count_from = number(&COUNT_FROM).or(self.count_from);
        Self {
            top_first: top_first.map(Setting::Fixed).or(self.top_first),
            upright: switch(&UPRIGHT),
            padding: (zero == Some("padding"))
                .then(|| "0".to_owned())
                .or(flags.text(&PADDING))
                .or(self.padding),
            is_zero_a_colour: zero == Some("colour"),
            empty: number(&EMPTY).map(Setting::Fixed).or(self.empty),
            capacity: self.capacity.or(number(&CAPACITY).map(Setting::Fallback)),
            rule: self.rule.or(flags
                .choice(&RULE)
                .and_then(Rule::named)
                .map(Setting::Fallback)),
            count_from,
            first_in_rules: count_from.unwrap_or(0),
            whole_run: switch(&WHOLE_RUN).map(Setting::Fixed).or(self.whole_run),
            plain_keys: flags.text(&PLAIN_KEYS).or(self.plain_keys),
            ..self
        }
    }

    /// This layout as a config table that reads the file in the same way.
    pub(super) fn to_any(&self) -> AnyLayout {
        let mut any = AnyLayout::new(self.clone());
        any.incidental_keys = &["padding", "solution", "count-from", "hex-width", "colour"];
        if self.paths.is_native {
            any.table.entry(TOP_FIRST.name).or_insert(false.into());
            any.table
                .entry(RULE.name)
                .or_insert(Rule::Ball.name().into());
        }
        any.table
            .retain(|key, _| !self.stated_otherwise.contains(&&**key));
        any
    }
}

/// Explains one value of a key that a flag can set.
pub(super) fn explain(key: &str, value: &Value) -> Option<Answer> {
    const ORDER: &str = "which end of a tube comes first";
    const MOVE: &str = "how much a move takes";
    const AXIS: &str = "whether its rows or its columns are the tubes";
    const FREE: &str = "which symbol is a free place";
    let answer = |topic, about: &str, option: &PluginOption, value| {
        Some(Answer {
            topic,
            about: about.to_owned(),
            option: (option.name, value),
        })
    };
    match (key, value) {
        ("top-first", Value::Bool(true)) => answer(
            ORDER,
            "Each tube is listed from the top",
            &TOP_FIRST,
            true.into(),
        ),
        ("top-first", _) => answer(
            ORDER,
            "Each tube is listed from the bottom",
            &BOTTOM_FIRST,
            true.into(),
        ),
        ("rule", _) if value == "water" => answer(
            MOVE,
            "A move pours the whole run of a colour",
            &RULE,
            "water".into(),
        ),
        ("rule", _) => answer(MOVE, "A move takes one ball", &RULE, "ball".into()),
        ("upright", Value::Bool(true)) => {
            answer(AXIS, "The columns are the tubes", &UPRIGHT, true.into())
        }
        ("upright", _) => answer(
            AXIS,
            "The rows are the tubes, from the bottom",
            &BOTTOM_FIRST,
            true.into(),
        ),
        ("padding", Value::String(symbol)) if !symbol.is_empty() => answer(
            FREE,
            &format!("{} is a free place", quoted(symbol)),
            &PADDING,
            (**symbol).into(),
        ),
        ("padding", _) => answer(FREE, "Every symbol is a ball", &PADDING, "".into()),
        ("capacity", _) => answer(
            "how much a tube holds",
            &format!("Each tube holds {value}"),
            &CAPACITY,
            value.as_u64()?.into(),
        ),
        ("count-from", _) => answer(
            "how its moves number the tubes",
            &format!("The first tube is {value}"),
            &COUNT_FROM,
            value.as_u64()?.into(),
        ),
        _ => None,
    }
}
