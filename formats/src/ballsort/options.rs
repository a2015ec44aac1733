//! What a Ball Sort file may be unable to say about itself.

use puzzlepipe_api::{PluginOption, Scope};
use puzzlepipe_ballsort::{MAX_HEIGHT, MAX_TUBES};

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

pub(super) const ALL: &[PluginOption] = &[TOP_FIRST, ZERO, PADDING, EMPTY, CAPACITY];
