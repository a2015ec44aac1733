//! Reading a config into a pipeline, with every mistake shown at its line.

mod file;
mod formats;
mod lenient;
mod mistake;
mod schema;

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use puzzlepipe_api::{
    AnyStage, Host, OptionValue, Options, Product, Registry, Scope, Settings, Source, Span, Stage,
    StageEntry,
};
use puzzlepipe_stages::{Parse, Solve};
use schemars::SchemaGenerator;
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use self::file::File;
pub use self::file::ReportTarget;
use self::mistake::Mistake;
pub use self::schema::schema;
use crate::error::Error;
use crate::pipeline::Pipeline;

/// The name of the config that is looked for.
pub const DEFAULT_NAME: &str = "puzzlepipe.toml";

/// The name under which a config's schema is kept beside it.
pub const SCHEMA_NAME: &str = "puzzlepipe.schema.json";

const VERSION: u32 = 1;

/// Keys of a stage that say where or how fast it works, and have no bearing on what it finds.
const PLACES_AND_MEANS: [&str; 3] = ["inputs", "cache", "memory"];

/// A config that has been read and checked. Its paths start from the working folder.
pub struct Config<'a> {
    /// Its stages, settings and severities.
    pub pipeline: Pipeline<'a>,
    /// The reports to make.
    pub reports: Vec<ReportTarget>,
    /// The file of known diagnostics.
    pub baseline: Option<PathBuf>,
    /// Threads in all.
    pub jobs: Option<NonZeroUsize>,
    /// Its `parse` stages, for a command that runs other stages on the same inputs.
    pub readers: Vec<Parse>,
    /// The options of play that later stages set, for the same.
    pub rules: Options,
    /// The first cache that a `solve` stage names, for the same.
    pub stage_cache: Option<PathBuf>,
}

fn deserializer<'t>(value: &Spanned<DeValue<'t>>) -> ValueDeserializer<'t> {
    ValueDeserializer::from(value.clone())
}

fn describe(options: &Spanned<DeValue>) -> String {
    let mut options = toml::Table::deserialize(deserializer(options)).unwrap_or_default();
    options.retain(|key, _| !PLACES_AND_MEANS.contains(&key));
    let mut described = serde_json::to_value(options).unwrap_or_default();
    described.sort_all_objects();
    described.to_string()
}

impl Config<'_> {
    fn add_stage(&mut self, stage: &Spanned<DeValue>) -> Result<(), Mistake> {
        let header = stage.span();
        let table = stage
            .get_ref()
            .as_table()
            .ok_or(Mistake::new("a stage must be a table", header.clone()))?;
        let mut options = table.clone();
        let kind = options
            .remove("type")
            .ok_or(Mistake::new("the stage has no `type`", header.clone()))?;
        let name = kind.get_ref().as_str().ok_or(Mistake::new(
            "`type` must be the name of a stage",
            kind.span(),
        ))?;
        let entry = &self
            .pipeline
            .registry
            .stage(name)
            .map_err(|message| Mistake::new(message, kind.span()))?
            .clone();
        let options = Spanned::new(header.clone(), DeValue::Table(options));
        let built = self.build_stage(entry, &options)?;
        let pushed = self.pipeline.push(built, describe(&options));
        pushed.map_err(|error| {
            Mistake::new(
                error.message,
                table.get(error.key).map_or(header, Spanned::span),
            )
        })?;
        self.note_shared_options(entry, &options);
        Ok(())
    }

    fn build_stage(
        &self,
        entry: &StageEntry,
        options: &Spanned<DeValue>,
    ) -> Result<Box<dyn AnyStage>, Mistake> {
        let mut generator = SchemaGenerator::default();
        let mut schema = schema::of_stage(entry, &self.pipeline.registry, &mut generator);
        schema["$defs"] = generator.take_definitions(true).into();
        // A stage that takes the options of plugins collects every key, so serde finds none
        // unknown.
        if !entry.takes.is_empty()
            && let Some(mistake) = Mistake::against(options, &schema)
        {
            return Err(mistake);
        }
        (entry.from_toml)(deserializer(options))
            .map_err(|error| Mistake::explain(&error, options, &schema))
    }

    /// Keeps what other commands take from a stage.
    fn note_shared_options(&mut self, entry: &StageEntry, options: &Spanned<DeValue>) {
        let name = entry.info.name;
        if name == Parse::INFO.name {
            self.readers
                .extend(Parse::deserialize(deserializer(options)));
            return;
        }
        for rule in self
            .pipeline
            .registry
            .options(entry.takes)
            .iter()
            .filter(|option| option.first.scope == Scope::Playing)
        {
            let given = options.get_ref().get(rule.first.name);
            if let Some(value) =
                given.and_then(|value| OptionValue::deserialize(deserializer(value)).ok())
            {
                self.rules = self
                    .rules
                    .over(&Options::new().with(rule.first.name, value));
            }
        }
        if name == Solve::INFO.name
            && let Ok(solve) = Solve::deserialize(deserializer(options))
        {
            let pipeline = &mut self.pipeline;
            pipeline.stage_memory = pipeline
                .stage_memory
                .max(solve.memory.map(|memory| memory.0));
            let cache = solve.cache.map(|cache| pipeline.settings.base.join(cache));
            self.stage_cache = self.stage_cache.take().or(cache);
        }
    }

    fn check_codes(&self, root: &DeTable) -> Result<(), Mistake> {
        // An external program has codes of its own, which no one can know before it runs.
        if self.pipeline.provides(Product::ForeignCodes) {
            return Ok(());
        }
        let severities = root
            .get("severity")
            .and_then(|codes| codes.get_ref().as_table());
        for code in severities.into_iter().flat_map(DeTable::keys) {
            self.pipeline
                .registry
                .code(code.get_ref())
                .map_err(|message| Mistake::new(message, code.span()))?;
        }
        Ok(())
    }
}

fn read_file(root: &DeTable) -> Result<File, Mistake> {
    if let Some(version) = root.get("version")
        && u32::deserialize(deserializer(version)).ok() != Some(VERSION)
    {
        return Err(Mistake::new(
            format!("this puzzlepipe reads configs with `version = {VERSION}`"),
            version.span(),
        ));
    }
    let whole = Spanned::new(0..0, DeValue::Table(root.clone()));
    File::deserialize(deserializer(&whole))
        .map_err(|error| Mistake::explain(&error, &whole, schemars::schema_for!(File).as_value()))
}

fn build<'a>(
    text: &str,
    base: &Path,
    registry: &'a Registry,
    mut settings: Settings,
    host: Option<&dyn Host>,
) -> Result<Config<'a>, Mistake> {
    let mut root = DeTable::parse(text)
        .map_err(|error| Mistake::from_toml(&error, 0..0))?
        .into_inner();
    lenient::fold_keys(&mut root)?;
    let file = read_file(&root)?;
    let in_base = |path: PathBuf| if path == *"-" { path } else { base.join(path) };
    settings.base = base.to_owned();
    settings.cache = settings.cache.or(file.cache.map(in_base));
    settings.memory = settings.memory.or(file.memory.map(|memory| memory.0));
    let mut registry = Cow::Borrowed(registry);
    let has_formats = !file.format.is_empty();
    for (name, table) in file.format {
        let given = root
            .get("format")
            .and_then(|formats| formats.get_ref().get(&*name));
        let format = formats::build(name, table, &registry, &settings, host).map_err(|error| {
            let place = given.map(|table| table.get_ref().get(error.key).unwrap_or(table));
            Mistake::new(error.message, place.map_or(0..0, Spanned::span))
        })?;
        registry = Cow::Owned(registry.into_owned().with_format(format));
    }
    let mut pipeline = Pipeline::on(registry, settings);
    pipeline.policy.severities = file.severity;
    pipeline.policy.deny_warnings = file.deny.is_some();
    let report_in_base = |report: ReportTarget| ReportTarget {
        output: report.output.map(in_base),
        ..report
    };
    let mut config = Config {
        pipeline,
        reports: file.report.into_iter().map(report_in_base).collect(),
        baseline: file.baseline.map(in_base),
        jobs: file.jobs,
        readers: Vec::new(),
        rules: Options::new(),
        stage_cache: None,
    };
    let stages = root
        .get("stage")
        .and_then(|stages| stages.get_ref().as_array())
        .filter(|stages| !stages.is_empty());
    // A config may serve only to give other commands its formats.
    if stages.is_none() && !has_formats {
        return Err(Mistake::new("there is no `[[stage]]`", 0..0));
    }
    for stage in stages.into_iter().flatten() {
        config.add_stage(stage)?;
    }
    config.check_codes(&root)?;
    Ok(config)
}

/// Builds and checks every stage. `settings` from the command line override the config's. With a
/// host, templates are checked too.
pub fn read<'a>(
    source: &Source,
    registry: &'a Registry,
    settings: Settings,
    host: Option<&dyn Host>,
) -> Result<Config<'a>, Error> {
    let base = source.path().parent().unwrap_or(Path::new(""));
    let built = match source.binary() {
        Some(_) => Err(Mistake::new("the config is not a text file", 0..0)),
        None => build(
            &lenient::as_toml(source.text()),
            base,
            registry,
            settings,
            host,
        ),
    };
    built.map_err(|Mistake { message, span }| Error::Config {
        path: source.path().to_owned(),
        message,
        location: source.locate(Span::new(span)).map(Box::new),
    })
}
