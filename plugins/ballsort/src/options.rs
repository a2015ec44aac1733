//! The options of Ball Sort.

use puzzlepipe_api::{PluginOption, Scope};

/// The rule for levels that name none.
pub const RULE: PluginOption = PluginOption::choice(
    "rule",
    &["ball", "water"],
    "The rule for levels that name none",
)
.of(Scope::Playing);

pub(crate) const STRATEGY: PluginOption = PluginOption::choice(
    "strategy",
    &["default", "dfs"],
    "dfs gives the first solution that it finds",
);

pub(crate) const EXTRA_TUBES: PluginOption = PluginOption::switch(
    "extra-tubes",
    "Use the whole budget to count the empty tubes that an unsolvable level needs, and warn if it is not enough",
);
