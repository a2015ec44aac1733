//! Reading a config into a pipeline, with every fault shown at its line.

mod schema;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use puzzlepipe_api::text::{quoted, unknown};
use puzzlepipe_api::{Registry, Settings, Source, Span};
use puzzlepipe_stages::Bytes;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

pub(crate) use self::schema::schema;
use crate::pipeline::Setting;
use crate::report::Form;
use crate::{Error, Pipeline};

pub(crate) const DEFAULT_NAME: &str = "puzzlepipe.toml";
const VERSION: u32 = 1;

/// What `--deny` takes.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Deny {
    /// Treat every warning as an error.
    Warnings,
}

/// A report to make.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReportTarget {
    /// Its form.
    pub format: Form,
    /// Its file; by default standard output.
    pub output: Option<PathBuf>,
}

/// A puzzlepipe pipeline. Paths are relative to this file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Config")]
struct File {
    /// The version of this format.
    #[schemars(range(min = 1, max = 1))]
    #[serde(rename = "version")]
    _version: Option<u32>,
    /// The stages, in order.
    #[schemars(with = "Vec<serde_json::Value>")]
    #[serde(rename = "stage")]
    _stages: Vec<IgnoredAny>,
    /// The severity of each diagnostic code.
    #[serde(default)]
    #[schemars(!default)]
    severity: BTreeMap<String, Setting>,
    /// The reports to make.
    #[serde(default)]
    report: Vec<ReportTarget>,
    /// `warnings` makes every warning an error.
    deny: Option<Deny>,
    /// A file of known findings, which then fail nothing.
    baseline: Option<PathBuf>,
    /// A folder that keeps the results of `solve` between runs.
    cache: Option<PathBuf>,
    /// The cap on memory for the whole run.
    memory: Option<Bytes>,
    /// Threads in all; by default every core.
    jobs: Option<NonZeroUsize>,
}

pub(crate) struct Config<'a> {
    pub pipeline: Pipeline<'a>,
    pub reports: Vec<ReportTarget>,
    pub baseline: Option<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
}

/// A cause, and its place in the config.
struct Fault(String, Range<usize>);

impl Fault {
    /// serde names the valid keys or values; this adds the nearest.
    fn from_toml(error: toml::de::Error, fallback: &Range<usize>) -> Self {
        let message = error.message();
        let mut names = message.split('`').skip(1).step_by(2);
        let kind = [("unknown field", "key"), ("unknown variant", "value")]
            .into_iter()
            .find(|kind| message.starts_with(kind.0));
        let message = match (kind, names.next()) {
            (Some((_, kind)), Some(name)) => unknown(kind, name, names),
            _ => message
                .replace("missing field", "missing key")
                .replace("u64", "a whole number")
                .replace("u32", "a whole number"),
        };
        Self(message, error.span().unwrap_or(fallback.clone()))
    }
}

/// Puts the keys of `table` in lower case, and those of the tables in it. A plugin's own options stay as they are.
fn fold_keys(table: &mut DeTable) -> Result<(), Fault> {
    for (key, mut value) in std::mem::take(table) {
        let folded = Spanned::new(key.span(), key.get_ref().to_lowercase().into());
        match value.get_mut() {
            DeValue::Table(inner) if folded.get_ref() != "options" => fold_keys(inner)?,
            DeValue::Array(items) => {
                for item in items.iter_mut() {
                    if let DeValue::Table(inner) = item.get_mut() {
                        fold_keys(inner)?;
                    }
                }
            }
            _ => {}
        }
        match (table.get_mut(&folded).map(Spanned::get_mut), value.get_ref()) {
            (None, _) => _ = table.insert(folded, value),
            // `[[Stage]]` and `[[stage]]` are one list.
            (Some(DeValue::Array(items)), DeValue::Array(more))
                if more.iter().all(|item| item.get_ref().is_table()) =>
            {
                more.iter().for_each(|item| items.push(item.clone()));
                items.sort_by_key(|item| item.span().start);
            }
            _ => return Err(Fault(format!("duplicate key {}", quoted(key.get_ref())), key.span())),
        }
    }
    Ok(())
}

fn add_stage(pipeline: &mut Pipeline, stage: &Spanned<DeValue>) -> Result<(), Fault> {
    let header = stage.span();
    let table = stage
        .get_ref()
        .as_table()
        .ok_or_else(|| Fault("a stage must be a table".to_owned(), header.clone()))?;
    let mut options = table.clone();
    let kind =
        options.remove("type").ok_or_else(|| Fault("the stage has no `type`".to_owned(), header.clone()))?;
    let name = kind
        .get_ref()
        .as_str()
        .ok_or_else(|| Fault("`type` must be the name of a stage".to_owned(), kind.span()))?;
    let entry = pipeline.registry.stage(name).map_err(|message| Fault(message, kind.span()))?;
    let options = ValueDeserializer::from(Spanned::new(header.clone(), DeValue::Table(options)));
    let built = (entry.from_toml)(options).map_err(|error| Fault::from_toml(error, &header))?;
    pipeline
        .push(built)
        .map_err(|error| Fault(error.message, table.get(error.key).map_or(header, Spanned::span)))
}

fn build<'a>(
    text: &str,
    base: &Path,
    registry: &'a Registry,
    mut settings: Settings,
) -> Result<Config<'a>, Fault> {
    let mut root = DeTable::parse(text).map_err(|error| Fault::from_toml(error, &(0..0)))?;
    fold_keys(root.get_mut())?;
    let table = root.get_ref();
    if let Some(version) = table
        .get("version")
        .filter(|version| u32::deserialize(ValueDeserializer::from((*version).clone())).ok() != Some(VERSION))
    {
        return Err(Fault(
            format!("this puzzlepipe reads configs with `version = {VERSION}`"),
            version.span(),
        ));
    }
    let whole = ValueDeserializer::from(Spanned::new(0..0, DeValue::Table(table.clone())));
    let file = File::deserialize(whole).map_err(|error| Fault::from_toml(error, &(0..0)))?;
    let in_base = |path: PathBuf| if path == Path::new("-") { path } else { base.join(path) };
    settings.base = base.to_owned();
    settings.cache = settings.cache.or(file.cache.map(in_base));
    settings.memory = settings.memory.or(file.memory.map(|memory| memory.0));

    let mut pipeline = Pipeline::new(registry, settings);
    let stages =
        table.get("stage").and_then(|stages| stages.get_ref().as_array()).filter(|stages| !stages.is_empty());
    for stage in stages.ok_or(Fault("there is no `[[stage]]`".to_owned(), 0..0))? {
        add_stage(&mut pipeline, stage)?;
    }
    // An external program has codes of its own, which no one can know before it runs.
    let named =
        table.get("severity").and_then(|codes| codes.get_ref().as_table()).filter(|_| !pipeline.has("exec"));
    for code in named.into_iter().flat_map(|codes| codes.keys()) {
        registry.code(code.get_ref()).map_err(|message| Fault(message, code.span()))?;
    }
    pipeline.policy.severities = file.severity;
    pipeline.policy.deny_warnings = file.deny.is_some();
    let reports = file
        .report
        .into_iter()
        .map(|report| ReportTarget { output: report.output.map(in_base), ..report })
        .collect();
    Ok(Config { pipeline, reports, baseline: file.baseline.map(in_base), jobs: file.jobs })
}

/// `text` as TOML allows it, with every byte at its offset: old Mac line ends, hard spaces around keys and code
/// fences are what editors and web pages leave in a config.
fn as_toml(text: &str) -> String {
    let line = |line: &str| match line.split_once(['"', '\'']).map_or(line, |(before, _)| before) {
        _ if line.starts_with("```") => line.replacen('`', "#", 1),
        before_strings => before_strings.replace('\u{a0}', "  ") + &line[before_strings.len()..],
    };
    text.replace("\r\n", " \n").replace('\r', "\n").split_inclusive('\n').map(line).collect()
}

/// Builds and checks every stage. `settings` from the command line override the config's.
pub(crate) fn read<'a>(
    source: &Source,
    registry: &'a Registry,
    settings: Settings,
) -> Result<Config<'a>, Error> {
    let base = source.path().parent().unwrap_or(Path::new(""));
    let built = match source.binary() {
        Some(_) => Err(Fault("the config is not a text file".to_owned(), 0..0)),
        None => build(&as_toml(source.text()), base, registry, settings),
    };
    built.map_err(|Fault(message, span)| Error::Config {
        path: source.path().to_owned(),
        message,
        location: source.locate(Span::new(span)).map(Box::new),
    })
}
