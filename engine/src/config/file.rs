//! The keys of a config, besides those of its stages.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use puzzlepipe_stages::{Bytes, Seconds};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::policy::{Deny, Setting};
use crate::report::Form;

/// A report to make.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportTarget {
    /// Its form.
    pub format: Form,
    /// Its file; by default standard output.
    pub output: Option<PathBuf>,
}

/// A format of your own.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct FormatTable {
    /// The game that it holds; by default any.
    pub game: Option<String>,
    /// The endings of its files' names, without the dot. The first is used for output.
    #[serde(default)]
    pub extensions: Vec<String>,
    /// A program and its arguments. It is given a file on standard input, and prints the JSON
    /// model.
    pub read: Option<Vec<String>>,
    /// A program and its arguments. It is given the JSON model on standard input, and prints a
    /// file.
    pub write: Option<Vec<String>>,
    /// A Jinja template that writes a file, in place of `write`.
    pub template: Option<PathBuf>,
    /// The longest time that a program may take for one file; 60 s by default.
    pub timeout: Option<Seconds>,
    /// One line for `list`.
    pub about: Option<String>,
}

/// A puzzlepipe pipeline. Paths are relative to this file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Config")]
pub(super) struct File {
    /// The version of this format.
    #[schemars(range(min = 1, max = 1))]
    #[serde(rename = "version")]
    _version: Option<u32>,
    /// The stages, in order.
    #[schemars(with = "Vec<serde_json::Value>")]
    #[serde(default, rename = "stage")]
    _stages: Vec<IgnoredAny>,
    /// Formats of your own, by name.
    #[serde(default)]
    pub format: BTreeMap<String, FormatTable>,
    /// The severity of each diagnostic code.
    #[serde(default)]
    pub severity: BTreeMap<String, Setting>,
    /// The reports to make.
    #[serde(default)]
    pub report: Vec<ReportTarget>,
    /// `warnings` makes every warning an error.
    pub deny: Option<Deny>,
    /// A file of known diagnostics, which then fail nothing.
    pub baseline: Option<PathBuf>,
    /// A folder that keeps the results of `solve` between runs.
    pub cache: Option<PathBuf>,
    /// The cap on memory for the whole run.
    pub memory: Option<Bytes>,
    /// Threads in all; by default every core.
    pub jobs: Option<NonZeroUsize>,
}
