//! Reading a config into a [`Job`], with every mistake shown at its line.

mod mistake;
mod schema;
mod text;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::{Registry, Source};
use puzzlepipe_stages::Parse;
use serde_json::Value;

use self::mistake::first_mistake;
pub use self::schema::schema;
use crate::error::{ConfigFile, Error, Mistake};
use crate::job::{CONFIG_NAME, FormatTable, Job, Pipeline, StageTable};

const VERSION: u32 = 1;

/// Deserialises a job. Errors are explained with the schema, which can suggest a spelling where
/// serde can't.
fn deserialize(value: &Value) -> Result<Job, Mistake> {
    if value
        .get("version")
        .is_some_and(|version| *version != VERSION)
    {
        let message = format!("this puzzlepipe reads configs with `version = {VERSION}`");
        return Err(Mistake::new(message).within(["version"]));
    }
    for (place, stage) in value["stage"].as_array().into_iter().flatten().enumerate() {
        let mistake = match stage.get("type") {
            Some(Value::String(_)) => continue,
            Some(_) => Mistake::new("`type` must be the name of a stage").within(["type"]),
            None if stage.is_object() => Mistake::new("the stage has no `type`"),
            None => Mistake::new("a stage must be a table"),
        };
        return Err(mistake.within(["stage", &place.to_string()]));
    }
    let explained = |error| {
        first_mistake(value, schemars::schema_for!(Job).as_value()).unwrap_or(Mistake::from(error))
    };
    serde_path_to_error::deserialize(value).map_err(explained)
}

/// Checks the keys of a stage against its schema. A stage that takes the options of plugins
/// collects every key, so serde would never report an unknown one.
fn check_keys(stage: &mut StageTable, registry: &Registry) -> Result<(), Mistake> {
    let Ok(entry) = registry.stage(&stage.name) else {
        return Ok(());
    };
    let schema = schema::of_stage_alone(entry, registry);
    let is_known = |key: &str| schema["properties"].get(key).is_some();
    for (key, value) in std::mem::take(&mut stage.keys) {
        let with_dashes = key.replace('_', "-");
        let is_respelt = !is_known(&key) && is_known(&with_dashes);
        stage
            .keys
            .insert(if is_respelt { with_dashes } else { key }, value);
    }
    let keys = Value::Object(stage.keys.clone());
    // A plugin's schema may be stricter than its reader.
    if entry.takes.is_empty() && (entry.build)(&keys).is_ok() {
        return Ok(());
    }
    first_mistake(&keys, &schema).map_or(Ok(()), Err)
}

fn check_codes(job: &Job, registry: &Registry) -> Result<(), Mistake> {
    for code in job
        .severities
        .keys()
        .filter(|code| !job.has_own_code(code, registry))
    {
        registry
            .code(code)
            .map_err(|message| Mistake::in_key(code, message).within(["severity"]))?;
    }
    Ok(())
}

/// Builds the job of a config. If the config `is_found`, only the settings for reading files are
/// kept and checked.
fn build(
    value: &Value,
    config: ConfigFile,
    is_found: bool,
    registry: &Registry,
) -> Result<Job, Error> {
    let mut job = deserialize(value).map_err(|mistake| config.error(mistake))?;
    // A config may serve only to give other commands its formats.
    if job.stages.is_empty() && job.formats.is_empty() {
        return Err(config.error(Mistake::new("there is no `[[stage]]`")));
    }
    for (place, stage) in job.stages.iter_mut().enumerate() {
        stage.place = Some(place);
        if is_found && !stage.is::<Parse>() {
            continue;
        }
        check_keys(stage, registry)
            .map_err(|mistake| config.error(mistake.within(["stage", &place.to_string()])))?;
    }
    let base = config.source.path().parent().unwrap_or(Path::new(""));
    let outputs = job.reports.iter_mut().map(|report| &mut report.output);
    for path in outputs
        .chain([&mut job.baseline, &mut job.cache])
        .flatten()
        .filter(|path| **path != *"-")
    {
        *path = base.join(&*path);
    }
    job.flags.base = PathBuf::from(base);
    job.config = Some(Arc::new(config));
    if is_found {
        job.tell_readers_the_rules(registry);
        let Job {
            stages,
            formats,
            flags,
            config,
            ..
        } = job.only_reading();
        job = Job {
            stages,
            formats,
            flags,
            config,
            is_found,
            ..Job::default()
        };
    }
    Pipeline::build(&job, registry, None)?;
    check_codes(&job, registry).map_err(|mistake| job.error(mistake))?;
    job.tell_readers_the_rules(registry);
    Ok(job)
}

/// Only the layouts of a config, for a front end that has stages of its own and runs no program.
pub fn layouts(source: Source) -> Result<BTreeMap<String, FormatTable>, Error> {
    let (value, config) = text::read(source)?;
    let formats: Option<BTreeMap<String, FormatTable>> =
        serde_path_to_error::deserialize(&value["format"])
            .map_err(|error| config.error(Mistake::from(error).within(["format"])))?;
    Ok(formats
        .into_iter()
        .flatten()
        .filter(|(_, table)| table.is_layout())
        .collect())
}

impl Job {
    /// Reads a config, and checks all of it that needs no host.
    pub fn from_toml(source: Source, registry: &Registry) -> Result<Self, Error> {
        let (value, config) = text::read(source)?;
        build(&value, config, false, registry)
    }

    /// Reads only the formats and the `parse` stages of a config that was found above an input.
    pub fn from_found_toml(source: Source, registry: &Registry) -> Result<Self, Error> {
        let (value, config) = text::read(source)?;
        build(&value, config, true, registry)
    }

    /// Reads a config that is given as a JSON object, with the keys of the TOML file.
    pub fn from_json(value: &Value, registry: &Registry) -> Result<Self, Error> {
        build(
            value,
            ConfigFile {
                source: Source::new(CONFIG_NAME, ""),
                places: HashMap::new(),
            },
            false,
            registry,
        )
    }

    /// `registry` with the formats that this job declares.
    pub fn registry(&self, registry: &Registry) -> Result<Registry, Error> {
        Ok(Pipeline::build(self, registry, None)?.registry.into_owned())
    }
}
