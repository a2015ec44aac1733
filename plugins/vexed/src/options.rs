//! The options of Vexed.

use puzzlepipe_api::PluginOption;

pub(crate) const STRATEGY: PluginOption = PluginOption::choice(
    "strategy",
    &["default", "bfs"],
    "bfs is plain breadth-first search",
);
