//! The options of Voltorb Flip.

use puzzlepipe_api::PluginOption;

pub(crate) const OBJECTIVES: &[&str] = &["safest", "win", "coins", "keep-level", "eight"];

pub(crate) const OBJECTIVE: PluginOption = PluginOption::choice(
    "objective",
    OBJECTIVES,
    "What advice maximises [default: win where a level is given, else safest]",
);

/// The budget for one piece of advice when the user names none.
pub(crate) const DEFAULT_STATES: u64 = 20_000_000;
