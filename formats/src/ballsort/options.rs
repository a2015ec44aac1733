//! What a Ball Sort file may be unable to say about itself.

use puzzlepipe_api::{Layout, OptionValue, OptionValues, PluginOption, ReadOptions, Scope};
use puzzlepipe_ballsort::{MAX_HEIGHT, MAX_TUBES, RULE, Rule};

pub(super) const TOP_FIRST: PluginOption =
    PluginOption::switch("top-first", "Tubes list their balls from the top").of(Scope::Reading);

pub(super) const ZERO: PluginOption =
    PluginOption::choice("zero", &["padding", "colour"], "What 0 means in a tube")
        .also_spelled(&[("color", "colour")])
        .of(Scope::Reading);

pub(super) const PADDING: PluginOption =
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

pub(super) const BOTTOM_FIRST: PluginOption =
    PluginOption::switch("bottom-first", "Tubes list their balls from the bottom")
        .of(Scope::Reading);
pub(super) const UPRIGHT: PluginOption =
    PluginOption::switch("upright", "The columns are the tubes, as in a drawing")
        .of(Scope::Reading);
pub(super) const COUNT_FROM: PluginOption = PluginOption::number(
    "count-from",
    0,
    1,
    "The number of the first tube in stored moves",
)
.of(Scope::Reading);
pub(super) const WHOLE_RUN: PluginOption =
    PluginOption::switch("whole-run", "A pour is made only if all of its run fits")
        .of(Scope::Reading);
pub(super) const ALL: &[PluginOption] = &[
    TOP_FIRST,
    BOTTOM_FIRST,
    UPRIGHT,
    ZERO,
    PADDING,
    EMPTY,
    CAPACITY,
    COUNT_FROM,
    WHOLE_RUN,
    Layout::PLAIN_KEYS,
];

/// What the user has said of a file.
#[derive(Clone, Default)]
pub(super) struct Given {
    pub is_top_first: Option<bool>,
    pub is_upright: Option<bool>,
    /// Empty if no symbol is padding.
    pub padding: Option<String>,
    pub is_zero_a_colour: bool,
    pub empty: Option<usize>,
    pub capacity: Option<usize>,
    pub count_from: Option<u32>,
    pub rule: Option<Rule>,
    pub pours_only_whole_runs: bool,
}

impl Given {
    pub fn of(options: &ReadOptions) -> Self {
        let switch = |option: &PluginOption| match options.given(option.name)? {
            OptionValue::Switch(is_on) => Some(is_on),
            _ => None,
        };
        let number = |option| options.number(option).map(|number| number as usize);
        let zero = options.choice(&ZERO);
        Self {
            is_top_first: options
                .is_on(&BOTTOM_FIRST)
                .then_some(false)
                .or(switch(&TOP_FIRST)),
            is_upright: switch(&UPRIGHT),
            padding: (zero == Some("padding"))
                .then(|| "0".to_owned())
                .or(options.text(&PADDING)),
            is_zero_a_colour: zero == Some("colour"),
            empty: number(&EMPTY),
            capacity: number(&CAPACITY),
            count_from: number(&COUNT_FROM).map(|number| number as u32),
            rule: options.choice(&RULE).and_then(Rule::named),
            pours_only_whole_runs: switch(&WHOLE_RUN) == Some(true),
        }
    }
}
