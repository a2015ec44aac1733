//! Stages in a row.

use std::borrow::Cow;
use std::fmt::Debug;

use puzzlepipe_api::emitted::Destination;
use puzzlepipe_api::{
    AnyStage, Context, Host, Need, OptionError, Product, Progress, Registry, Run, RunError,
    Settings, Stage, interrupted,
};
use puzzlepipe_stages::{MemoryCap, Parse};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::fingerprint::short_hash;
use crate::outputs;
use crate::policy::Policy;

type Stages = [Box<dyn AnyStage>];

/// What a run does to its inputs. The shards of one run all have the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Recipe {
    /// The stages, in order.
    pub stages: Vec<String>,
    /// A hash of their options, the budgets, the severities and the baseline.
    pub options: String,
}

/// Stages that have been checked and are ready to run.
pub struct Pipeline<'a> {
    /// The plugins.
    pub registry: Cow<'a, Registry>,
    /// Choices for the whole run.
    pub settings: Settings,
    /// How much each diagnostic matters.
    pub policy: Policy,
    /// The cap on memory that a stage names, for where `settings` has none.
    pub stage_memory: Option<u64>,
    stages: Vec<Box<dyn AnyStage>>,
    /// For each stage, the options that bear on its results.
    descriptions: Vec<String>,
}

impl<'a> Pipeline<'a> {
    /// A pipeline with no stage yet.
    pub fn new(registry: &'a Registry, settings: Settings) -> Self {
        Self::on(Cow::Borrowed(registry), settings)
    }

    /// The same on a registry to which a config may have added formats.
    pub fn on(registry: Cow<'a, Registry>, settings: Settings) -> Self {
        let policy = Policy::default();
        Self {
            registry,
            settings,
            policy,
            stage_memory: None,
            stages: Vec::new(),
            descriptions: Vec::new(),
        }
    }

    /// What its stages are given on `host`.
    pub fn context<'c>(&'c self, host: &'c dyn Host, progress: &'c dyn Progress) -> Context<'c> {
        Context::new(&self.registry, &self.settings, progress).on(host)
    }

    fn names(&self) -> Vec<&'static str> {
        self.stages.iter().map(|stage| stage.info().name).collect()
    }

    /// Whether one of its stages provides `product`.
    pub fn provides(&self, product: Product) -> bool {
        self.stages
            .iter()
            .any(|stage| stage.provides().contains(&product))
    }

    /// The registered stages that provide `product`, for a message.
    fn providers(&self, product: Product) -> String {
        let providers = self
            .registry
            .stages()
            .iter()
            .filter(|stage| stage.provides.contains(&product));
        providers
            .map(|stage| format!("`{}`", stage.info.name))
            .collect::<Vec<_>>()
            .join(" or ")
    }

    /// Fails unless the stages so far meet `need`.
    fn check_need(&self, need: Need) -> Result<(), OptionError> {
        match need {
            Need::After { key, product } if !self.provides(product) => {
                let lack = match product {
                    Product::Solutions => "nothing has been solved yet",
                    Product::Analyses => "nothing has been analysed yet",
                    Product::Outcomes => "there are no outcomes yet",
                    _ => "a stage is missing",
                };
                Err(OptionError::new(
                    key,
                    format!(
                        "{lack}: put the stage {} before this one",
                        self.providers(product)
                    ),
                ))
            }
            Need::NotAfter {
                key,
                products,
                reason,
            } if products.iter().all(|&product| self.provides(product)) => {
                Err(OptionError::new(key, reason))
            }
            _ => Ok(()),
        }
    }

    /// Fails unless the stages that read come first.
    fn check_place(&self, stage: &dyn AnyStage) -> Result<(), OptionError> {
        let name = stage.info().name;
        let message = match self.halves() {
            (_, [other, ..]) if reads(stage) => {
                format!("`{name}` must come before `{}`", other.info().name)
            }
            ([], _) if !reads(stage) => {
                format!(
                    "`{name}` has no levels to work on: the first stage must be {}",
                    self.providers(Product::Levels)
                )
            }
            _ => return Ok(()),
        };
        Err(OptionError::new("type", message))
    }

    /// Appends a stage, if its options and its place are right.
    pub(crate) fn push(
        &mut self,
        stage: Box<dyn AnyStage>,
        description: String,
    ) -> Result<(), OptionError> {
        let context = self.context(&(), &());
        self.check_place(&*stage)?;
        stage.check_options(&self.names(), context)?;
        for need in stage.needs_before(context) {
            self.check_need(need)?;
        }
        self.stages.push(stage);
        self.descriptions.push(description);
        Ok(())
    }

    fn with(mut self, stage: impl Stage, description: String) -> Result<Self, Error> {
        self.push(Box::new(stage), description)
            .map_err(|error| Error::usage(error.message))?;
        Ok(self)
    }

    /// Appends a `parse` stage that was built in code.
    pub fn reading(self, parse: Parse) -> Result<Self, Error> {
        // Inputs are compared by their content, so that each shard may have them at another path.
        let description = format!(
            "{:?}",
            Parse {
                inputs: Vec::new(),
                sources: Vec::new(),
                ..parse.clone()
            }
        );
        self.with(parse, description)
    }

    /// Appends any other stage that was built in code.
    pub fn then(self, stage: impl Stage + Debug) -> Result<Self, Error> {
        let description = format!("{stage:?}");
        self.with(stage, description)
    }

    /// [`Pipeline::then`], if `wanted`.
    pub fn then_if(self, wanted: bool, stage: impl Stage + Debug) -> Result<Self, Error> {
        if wanted { self.then(stage) } else { Ok(self) }
    }

    /// What it does, when judged by a baseline with this digest.
    pub fn recipe(&self, baseline: Option<String>) -> Recipe {
        let settings = &self.settings;
        let all = (
            &self.descriptions,
            settings.max_states,
            settings.time_limit,
            settings.options(),
            &self.policy,
            baseline,
        );
        Recipe {
            stages: self.names().into_iter().map(String::from).collect(),
            options: short_hash(&format!("{all:?}")),
        }
    }

    /// Where its stages write.
    pub fn destinations(&self) -> Vec<Destination> {
        self.stages
            .iter()
            .filter_map(|stage| stage.writes_to(self.context(&(), &())))
            .collect()
    }

    /// The most memory that a run on `host` may take.
    pub fn memory_cap(&self, host: &dyn Host) -> MemoryCap {
        MemoryCap::new(self.settings.memory.or(self.stage_memory), host)
    }

    /// The stages that read, and the others.
    fn halves(&self) -> (&Stages, &Stages) {
        self.stages
            .split_at(self.stages.partition_point(|stage| reads(&**stage)))
    }

    /// A run with nothing read yet.
    pub fn start(&self, host: &dyn Host) -> Run {
        let mut run = Run::default();
        run.memory = self.memory_cap(host).for_packs();
        run
    }

    /// Runs the `parse` stages.
    pub fn read(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        run_each(self.halves().0, run, context)
    }

    /// Runs the stages after `parse`.
    pub fn process(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        run_each(self.halves().1, run, context)
    }

    /// Runs those of the stages after `parse` that take no time, and says whether those were all.
    pub fn process_quickly(&self, run: &mut Run, context: Context) -> Result<bool, RunError> {
        let stages = self.halves().1;
        run_each(stages.iter().filter(|stage| stage.is_quick()), run, context)?;
        Ok(stages.iter().all(|stage| stage.is_quick()))
    }

    /// Runs every stage, judges the diagnostics, and holds back the files of packs with errors.
    pub fn run_stages(&self, context: Context) -> Result<Run, RunError> {
        let mut run = self.start(context.host);
        self.read(&mut run, context)?;
        self.process(&mut run, context)?;
        self.policy.apply(&mut run.packs);
        let held_back = outputs::hold_back(&mut run);
        outputs::report_held_back(&held_back, &mut run.packs);
        self.policy.apply(&mut run.packs);
        Ok(run)
    }
}

fn reads(stage: &dyn AnyStage) -> bool {
    stage.provides().contains(&Product::Levels)
}

fn run_each<'s>(
    stages: impl IntoIterator<Item = &'s Box<dyn AnyStage>>,
    run: &mut Run,
    context: Context,
) -> Result<(), RunError> {
    for stage in stages.into_iter().take_while(|_| !interrupted()) {
        context.with_threads(|| {
            tracing::info_span!("stage", name = stage.info().name)
                .in_scope(|| stage.run_on(run, context))
        })?;
    }
    Ok(())
}
