//! What a user can choose.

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
    "Count the empty tubes that a lost position needs too, and warn if the budget ends first",
);
