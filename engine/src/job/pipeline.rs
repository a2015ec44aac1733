//! The stages of a job, built and checked.

use std::borrow::Cow;

use puzzlepipe_api::pending::Destination;
use puzzlepipe_api::{
    AnyStage, Context, Host, Level, Need, OptionError, Product, Progress, Registry, Run, RunError,
    Settings, StageEntry,
};
use puzzlepipe_stages::{Emit, Solve};
use serde_json::Value;

use super::formats::{self, Usage};
use super::{Job, StageTable};
use crate::error::{Error, Mistake};

struct Step {
    stage: Box<dyn AnyStage>,
    /// The run's settings, which differ between stages only in the folder that paths start from.
    settings: Settings,
    is_from_config: bool,
}

impl Step {
    fn reads(&self) -> bool {
        self.stage.provides().contains(&Product::Levels)
    }
}

/// Stages that are ready to run.
pub(crate) struct Pipeline<'a> {
    /// The plugins, with the formats of the config.
    pub registry: Cow<'a, Registry>,
    pub settings: Settings,
    host: &'a dyn Host,
    steps: Vec<Step>,
    /// Whether a stage needs the packs as they were read.
    keeps_as_read: bool,
}

/// The registry with the formats of `job`.
fn with_formats<'a>(
    job: &Job,
    registry: &'a Registry,
    host: Option<&dyn Host>,
) -> Result<Cow<'a, Registry>, Error> {
    let mut registry = Cow::Borrowed(registry);

    let usage = Usage {
        base: &job.flags.base,
        writes: job.stages.iter().any(StageTable::is::<Emit>),
        host,
        is_lazy: job.is_found,
    };
    for (name, table) in &job.formats {
        let with_format = formats::add(name, table, registry.into_owned(), usage);
        registry =
            Cow::Owned(with_format.map_err(|mistake| job.error(mistake.within(["format", name])))?);
    }
    Ok(registry)
}

fn build_stage(entry: &StageEntry, table: &StageTable) -> Result<Box<dyn AnyStage>, Mistake> {
    (entry.build)(&Value::Object(table.keys.clone())).map_err(Mistake::from)
}

impl<'a> Pipeline<'a> {
    /// Builds every stage, and checks its options and its position. With a host, also fails on a
    /// program or a path that the host forbids.
    pub fn build(
        job: &Job,
        registry: &'a Registry,
        host: Option<&'a dyn Host>,
    ) -> Result<Self, Error> {
        let mut settings = job.flags.clone();
        settings.cache = settings.cache.or(job.cache.clone());
        settings.memory = job.memory_cap();
        if settings.readings.is_empty() {
            settings.readings = job.readings();
        }
        let muted = job
            .severities
            .iter()
            .filter(|(_, setting)| matches!(setting, super::Setting::Off));
        settings.muted = muted.map(|(code, _)| code.clone()).collect();
        let mut pipeline = Self {
            registry: with_formats(job, registry, host)?,
            settings,
            host: host.unwrap_or(&()),
            steps: Vec::new(),
            keeps_as_read: false,
        };
        for table in &job.stages {
            pipeline.push(table).map_err(|mistake| match table.place {
                Some(place) => job.error(mistake.within(["stage", &place.to_string()])),
                None => Error::usage(mistake.message),
            })?;
        }
        Ok(pipeline)
    }

    fn push(&mut self, table: &StageTable) -> Result<(), Mistake> {
        let entry = self
            .registry
            .stage(&table.name)
            .map_err(OptionError::at("type"))?;
        let mut step = Step {
            stage: build_stage(entry, table)?,
            settings: self.settings.clone(),
            is_from_config: table.place.is_some(),
        };
        if !step.is_from_config {
            step.settings.base.clear();
        }
        self.check_place(&step)?;
        let context = self.context_of(&step);
        step.stage.check_options(context)?;
        for need in step.stage.needs_before(context) {
            self.check_need(need)?;
            match need {
                Need::PacksAsRead => self.keeps_as_read = true,
                Need::Solved(only) => self.push(&StageTable::of::<Solve>().with("only", only))?,
                _ => {}
            }
        }
        self.steps.push(step);
        Ok(())
    }

    pub fn context(&self) -> Context<'_> {
        Context::new(&self.registry, &self.settings, self.host)
    }

    fn context_of<'c>(&'c self, step: &'c Step) -> Context<'c> {
        Context::new(&self.registry, &step.settings, self.host)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.steps.iter().map(|step| step.stage.info().name)
    }

    /// Whether one of the stages provides `product`.
    pub fn provides(&self, product: Product) -> bool {
        self.steps
            .iter()
            .any(|step| step.stage.provides().contains(&product))
    }

    /// The first registered stages that provide `product`, for a message. Those are the usual ones.
    fn providers(&self, product: Product) -> String {
        let providers = self
            .registry
            .stages()
            .iter()
            .filter(|stage| stage.provides.contains(&product));
        let names: Vec<_> = providers
            .take(2)
            .map(|stage| format!("`{}`", stage.info.name))
            .collect();
        names.join(" or ")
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
    fn check_place(&self, step: &Step) -> Result<(), OptionError> {
        let name = step.stage.info().name;
        let message = match self.halves() {
            (_, [other, ..]) if step.reads() => {
                format!("`{name}` must come before `{}`", other.stage.info().name)
            }
            ([], _) if !step.reads() => {
                format!(
                    "`{name}` has no levels to work on: the first stage must be {}",
                    self.providers(Product::Levels)
                )
            }
            _ => return Ok(()),
        };
        Err(OptionError::new("type", message))
    }

    /// Where each stage writes, and whether that stage is from the config.
    pub fn destinations(&self) -> impl Iterator<Item = (Destination, bool)> {
        let of = |step: &Step| {
            Some((
                step.stage.writes_to(self.context_of(step))?,
                step.is_from_config,
            ))
        };
        self.steps.iter().filter_map(of)
    }

    /// The stages that read, and the others.
    fn halves(&self) -> (&[Step], &[Step]) {
        self.steps.split_at(self.steps.partition_point(Step::reads))
    }

    /// Runs `steps` in order. This is the only place where a stage is run.
    fn run_each<'s>(
        &self,
        steps: impl IntoIterator<Item = &'s Step>,
        run: &mut Run,
        progress: &dyn Progress,
    ) -> Result<(), RunError> {
        for step in steps
            .into_iter()
            .take_while(|_| !self.context().is_interrupted())
        {
            let mut context = self.context_of(step);
            context.progress = progress;
            let span = tracing::info_span!("stage", name = step.stage.info().name);
            let run = &mut *run;
            context.with_threads(move || span.in_scope(|| step.stage.run_on(run, context)))?;
        }
        Ok(())
    }

    /// Runs the stages that read.
    pub(super) fn read(&self, run: &mut Run, progress: &dyn Progress) -> Result<(), RunError> {
        self.run_each(self.halves().0, run, progress)?;
        for pack in run
            .packs
            .iter_mut()
            .filter(|pack| self.keeps_as_read && pack.as_read.is_empty() && !pack.source.is_empty())
        {
            let copy = run
                .memory
                .take(pack.levels.iter().map(Level::footprint).sum());
            copy.map_err(|_| RunError::Memory {
                action: "edit",
                path: pack.source.path().to_owned(),
            })?;
            pack.as_read = vec![std::sync::Arc::new(pack.clone())];
        }
        Ok(())
    }

    /// Runs the stages after those that read. Before the first slow one, each may refuse the packs,
    /// so that no search is wasted on a run that must fail.
    pub(super) fn process(&self, run: &mut Run, progress: &dyn Progress) -> Result<(), RunError> {
        let steps = self.halves().1;
        let quick = steps
            .iter()
            .take_while(|step| step.stage.is_quick())
            .count();
        self.run_each(&steps[..quick], run, progress)?;
        // After a selection, a stage may be given other packs than these.
        for stretch in steps[quick..]
            .split_inclusive(|step| step.stage.provides().contains(&Product::Selection))
        {
            for step in stretch {
                step.stage.check_ahead(&run.packs, self.context_of(step))?;
            }
            self.run_each(stretch, run, progress)?;
        }
        Ok(())
    }

    /// Runs only the quick stages after those that read, and returns whether there were no others.
    pub(super) fn process_quickly(
        &self,
        run: &mut Run,
        progress: &dyn Progress,
    ) -> Result<bool, RunError> {
        let steps = self.halves().1;
        self.run_each(
            steps.iter().filter(|step| step.stage.is_quick()),
            run,
            progress,
        )?;
        Ok(steps.iter().all(|step| step.stage.is_quick()))
    }
}
