//! Notes on flags that have no effect.

use puzzlepipe_api::{GameInfo, Pack};

use super::flags::{Inputs, Searching};

type Test = Box<dyn Fn(&Pack) -> bool + Sync>;

/// The flags that were given and that only some packs heed.
#[derive(Default)]
pub(super) struct Notes {
    flags: Vec<(String, Test)>,
    certain: Vec<String>,
}

impl Notes {
    /// For the flags of a command that searches if `searches`.
    pub fn new(searching: &Searching, searches: bool) -> Self {
        let mut notes = Self::default();
        notes.choice("rule", searching.rule.as_deref(), |game| game.rules);
        if searches {
            notes.choice("objective", searching.objective.as_deref(), |game| game.objectives);
            let strategy = searching.strategy.as_deref().filter(|name| *name != "default");
            notes.choice("strategy", strategy, |game| game.strategies);
            return notes;
        }
        let given = [
            ("max-states", searching.limits.max_states.is_some()),
            ("time-limit", searching.limits.time_limit.is_some()),
            ("cache", searching.cache.is_some()),
            ("objective", searching.objective.is_some()),
            ("strategy", searching.strategy.is_some()),
        ];
        for (flag, _) in given.into_iter().filter(|(_, is_given)| *is_given) {
            notes.certain.push(format!("note: `--{flag}` has no effect, since nothing is solved"));
        }
        notes
    }

    fn choice(&mut self, flag: &str, value: Option<&str>, values_of: fn(&GameInfo) -> &[&str]) {
        if let Some(value) = value.map(String::from) {
            self.add(format!("{flag} {value}"), move |pack| {
                pack.game.is_some_and(|game| values_of(game).contains(&&*value))
            });
        }
    }

    pub fn reading(mut self, inputs: &Inputs) -> Self {
        for (flag, is_given) in [("top-first", inputs.top_first), ("zero", inputs.zero.is_some())] {
            if is_given {
                self.add(flag, |pack| pack.format.as_deref() == Some("ballsort"));
            }
        }
        self
    }

    /// Adds a flag, and the test for a pack that heeds it.
    pub fn add(&mut self, flag: impl Into<String>, applies_to: impl Fn(&Pack) -> bool + Sync + 'static) {
        self.flags.push((flag.into(), Box::new(applies_to)));
    }

    pub fn for_packs(&self, packs: &[Pack]) -> Vec<String> {
        let idle =
            self.flags.iter().filter(|(_, applies_to)| !packs.is_empty() && !packs.iter().any(applies_to));
        let idle = idle.map(|(flag, _)| format!("note: `--{flag}` applies to none of the inputs"));
        self.certain.iter().cloned().chain(idle).collect()
    }
}
