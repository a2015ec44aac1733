//! The stages of a job as data, and the sequences of stages that front ends share.

use std::path::PathBuf;

use puzzlepipe_api::{Options, Product, Registry, RunError, Scope, Stage};
use puzzlepipe_stages::{Bytes, Parse, PruneCheck, Require, Solve, Validate, Verify};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Job;

/// A stage as it is written in a config.
#[derive(Clone, Debug, Deserialize)]
#[serde(expecting = "a table for a stage")]
pub struct StageTable {
    /// The stage's registered name.
    #[serde(rename = "type")]
    pub name: String,
    /// The stage's options.
    #[serde(flatten)]
    pub keys: Map<String, Value>,
    /// The stage's index in the config, or `None` if a front end added it. The paths of an added
    /// stage are relative to the working folder.
    #[serde(skip)]
    pub(crate) place: Option<usize>,
}

impl StageTable {
    /// The stage that is registered under the name of `S`, with no options.
    pub fn of<S: Stage>() -> Self {
        Self::named(S::INFO.name)
    }

    /// The stage of this name, with no options.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            keys: Map::new(),
            place: None,
        }
    }

    /// Sets a key, unless `value` is `None`.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        if !value.is_null() {
            self.keys.insert(key.to_owned(), value);
        }
        self
    }

    /// Sets each of these keys.
    pub fn with_all(self, keys: Map<String, Value>) -> Self {
        keys.into_iter()
            .fold(self, |table, (key, value)| table.with(&key, value))
    }

    /// Whether this is the stage `S`.
    pub fn is<S: Stage>(&self) -> bool {
        self.name.eq_ignore_ascii_case(S::INFO.name)
    }

    /// The value of a key, if that is a `T`.
    fn get<'a, T: Deserialize<'a>>(&'a self, key: &str) -> Option<T> {
        T::deserialize(self.keys.get(key)?).ok()
    }
}

/// What a front end adds to the checks that every verdict rests on.
pub struct Checks {
    /// The `validate` stage, with its options.
    pub validate: StageTable,
    /// A stage that leaves out some levels. It comes after `validate`, which compares them all.
    pub pick: Option<StageTable>,
    /// The stages that search.
    pub search: Vec<StageTable>,
}

impl Checks {
    /// The standard checks, with these searches.
    pub fn with_search(search: impl IntoIterator<Item = StageTable>) -> Self {
        Self {
            validate: StageTable::of::<Validate>(),
            pick: None,
            search: search.into_iter().collect(),
        }
    }
}

impl Job {
    /// Appends a stage.
    pub fn then(self, stage: StageTable) -> Self {
        self.then_all([stage])
    }

    /// Appends several stages.
    pub fn then_all(mut self, stages: impl IntoIterator<Item = StageTable>) -> Self {
        self.stages.extend(stages);
        self
    }

    /// Appends `validate`, `prune-check`, the searches and `verify`.
    pub fn checking(self, checks: Checks) -> Self {
        self.then(checks.validate)
            .then_all(checks.pick)
            .then(StageTable::of::<PruneCheck>())
            .then_all(checks.search)
            .then(StageTable::of::<Verify>())
    }

    /// Whether one of the job's stages provides `product`.
    pub fn provides(&self, product: Product, registry: &Registry) -> bool {
        let mut entries = self
            .stages
            .iter()
            .filter_map(|stage| registry.stage(&stage.name).ok());
        entries.any(|entry| entry.provides.contains(&product))
    }

    /// Whether a stage may give `code`, though no plugin has registered it.
    pub fn has_own_code(&self, code: &str, registry: &Registry) -> bool {
        let names_it =
            |stage: &StageTable| stage.is::<Require>() && stage.get("code") == Some(code);
        // An external program has codes of its own, which no one can know before it runs.
        self.provides(Product::ForeignCodes, registry) || self.stages.iter().any(names_it)
    }

    fn solve_stages(&self) -> impl Iterator<Item = &StageTable> {
        self.stages.iter().filter(|stage| stage.is::<Solve>())
    }

    /// The cap on memory: that of the flags, of the config, or of its `solve` stages.
    pub fn memory_cap(&self) -> Option<u64> {
        let of_stages = || {
            self.solve_stages()
                .filter_map(|stage| Some(stage.get::<Bytes>("memory")?.0))
                .max()
        };
        self.flags
            .memory
            .or(self.memory.map(|memory| memory.0))
            .or_else(of_stages)
    }

    /// The cache of the flags, of the config, or of its first `solve` stage that has one.
    pub fn any_cache(&self) -> Option<PathBuf> {
        let of_stage = |stage: &StageTable| Some(self.flags.base.join(stage.get::<&str>("cache")?));
        let of_run = self.flags.cache.clone().or(self.cache.clone());
        of_run.or_else(|| self.solve_stages().find_map(of_stage))
    }

    /// Keeps only what affects how the inputs are read and judged, for a command that adds its own
    /// stages. That includes the rule, the cache and the memory cap that later stages name.
    pub fn only_reading(mut self) -> Self {
        self.cache = self.any_cache();
        self.memory = self.memory_cap().map(Bytes);
        self.reports.clear();
        self.stages.retain(StageTable::is::<Parse>);
        self
    }

    /// Gives the `parse` stages the rules that later stages name, since some files can't be read
    /// without a rule.
    pub(crate) fn tell_readers_the_rules(&mut self, registry: &Registry) {
        let (mut readers, others): (Vec<_>, Vec<_>) = self
            .stages
            .iter_mut()
            .partition(|stage| stage.is::<Parse>());
        for stage in &others {
            let scopes = registry
                .stage(&stage.name)
                .map_or(&[][..], |entry| entry.takes);
            let rules = registry
                .options(scopes)
                .into_iter()
                .filter(|option| option.first.scope == Scope::Playing);
            for (key, value) in rules.filter_map(|rule| stage.keys.get_key_value(rule.first.name)) {
                for reader in &mut readers {
                    reader.keys.entry(key).or_insert(value.clone());
                }
            }
        }
    }

    /// Gives the options of games and formats these values, if some plugin takes each.
    pub fn with_options(mut self, options: Options, registry: &Registry) -> Result<Self, RunError> {
        registry.check_options(&options, Scope::OF_A_RUN)?;
        self.flags.options = options;
        Ok(self)
    }
}
