//! The JSON report. The same types write it, read it back for `merge`, and give its schema.

use std::borrow::Cow;
use std::io::{self, Write};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Analysis, Level, Outcome, Pack, Severity, Shard};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::entry::Finding;
use super::{Failure, Report, Summary};

pub(super) const VERSION: u32 = 1;

/// What a puzzlepipe run found.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Report")]
pub(super) struct Whole<Packs> {
    /// The version of this format.
    pub version: u32,
    pub packs: Packs,
    pub summary: Summary,
    /// What went wrong with the run itself, such as an input that could not be read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
    /// Present if the run was one of several shards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardOfRun>,
}

/// What a run does to its inputs. The shards of one run all have the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Recipe {
    /// The stages, in order.
    pub stages: Vec<String>,
    /// A hash of the stages' options, the budgets, the severities and the baseline.
    pub options: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct ShardOfRun {
    #[serde(flatten)]
    pub shard: Shard,
    /// A hash of the inputs, equal for the shards of one run.
    pub inputs: String,
    /// What was done to the inputs, which is also equal for the shards of one run. A stored report
    /// may lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<Recipe>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Pack")]
pub(super) struct PackEntry<Levels> {
    pub path: String,
    pub format: Option<String>,
    pub game: Option<String>,
    pub diagnostics: Vec<Item>,
    pub levels: Levels,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Level")]
pub(super) struct LevelEntry<'a> {
    /// The level's position in its file, from 1.
    pub index: u32,
    pub title: Option<Cow<'a, str>>,
    /// The stated par, or else the length of the stored solution.
    pub par: Option<u32>,
    /// `null` where nothing was solved or pruned.
    pub outcome: Option<Cow<'a, Outcome>>,
    /// Present where the level was analysed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub analysis: Option<Cow<'a, Analysis>>,
    pub diagnostics: Vec<Item>,
    /// Extra data for `merge`, present only in a shard's report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub for_merge: Option<ForMerge>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct ForMerge {
    /// The level's index in the pack at the end of the run.
    pub position: usize,
    pub puzzle: Option<Value>,
    pub solution: Option<String>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Diagnostic")]
pub(super) struct Item {
    pub code: Cow<'static, str>,
    pub severity: Severity,
    pub message: Box<str>,
    /// The line, from 1. `null` if the diagnostic has no place, as in a binary file.
    pub line: Option<u32>,
    /// The column, in characters from 1.
    pub column: Option<u32>,
    /// The column after the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_column: Option<u32>,
    /// The source line, or of a long one the part around the place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
    /// The column at which the excerpt starts, if not 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt_column: Option<u32>,
    /// The file, where it is not the pack's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// More lines, such as the board at a bad move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Advice, if it differs from what `explain` prints for the code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
}

/// A report as it is read.
pub(super) type Stored = Whole<Vec<PackEntry<Vec<LevelEntry<'static>>>>>;

pub(crate) fn is_report(json: &str) -> bool {
    serde_json::from_str::<Stored>(json).is_ok()
}

/// A list that is made while it is written, so that a million levels need no second copy.
pub(super) struct Streamed<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

fn items(pack: &Pack, level: Option<&Level>) -> Vec<Item> {
    let item = |diagnostic| {
        let entry = Finding {
            pack,
            level,
            diagnostic,
        };
        let location = entry.location();
        let number = |get: fn(&puzzlepipe_api::Location) -> u32| location.as_ref().map(get);
        Item {
            code: diagnostic.code.clone(),
            severity: diagnostic.severity,
            message: diagnostic.message.clone(),
            line: number(|at| at.line),
            column: number(|at| at.column),
            end_column: number(|at| at.end_column),
            excerpt_column: number(|at| at.excerpt_column).filter(|&column| column > 1),
            file: location.as_ref().and_then(|at| at.file.clone()),
            excerpt: location.map(|at| at.excerpt),
            detail: entry.detail().map(Cow::into_owned),
            help: diagnostic.help().map(String::from),
        }
    };
    level
        .map_or(&pack.diagnostics, |level| &level.diagnostics)
        .iter()
        .map(item)
        .collect()
}

fn pack_entry<'a>(pack: &'a Pack, sharded: bool) -> impl Serialize {
    let level_entry = move |(position, level): (usize, &'a Level)| {
        let Level {
            index,
            title,
            outcome,
            puzzle,
            solution,
            ..
        } = level;
        LevelEntry {
            index: *index,
            title: title.as_deref().map(Cow::from),
            par: level.effective_par(),
            outcome: outcome.as_deref().map(Cow::Borrowed),
            analysis: level.analysis.as_deref().map(Cow::Borrowed),
            diagnostics: items(pack, Some(level)),
            for_merge: sharded.then(|| ForMerge {
                position,
                puzzle: puzzle.as_ref().map(|puzzle| puzzle.to_json()),
                solution: solution.clone(),
            }),
        }
    };
    PackEntry {
        path: pack.source.path().portable(),
        format: pack.format.clone(),
        game: pack.game.map(|game| game.name.to_owned()),
        diagnostics: items(pack, None),
        levels: Streamed(move || {
            pack.levels
                .iter()
                .enumerate()
                .filter(|(_, level)| !level.elsewhere)
                .map(level_entry)
        }),
    }
}

fn hash_inputs(packs: &[Pack]) -> String {
    let mut hasher = blake3::Hasher::new();
    for source in packs.iter().map(|pack| &pack.source) {
        hasher.update(blake3::hash(source.binary().unwrap_or(source.text().as_bytes())).as_bytes());
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

/// The report, to be serialized as a part of something else.
pub fn value(report: &Report) -> impl Serialize {
    Whole {
        version: VERSION,
        packs: Streamed(|| {
            report
                .packs
                .iter()
                .map(|pack| pack_entry(pack, report.shard.is_some()))
        }),
        summary: report.summary,
        failures: report.failures.clone(),
        shard: report.shard.clone().map(|(shard, recipe)| ShardOfRun {
            shard,
            inputs: hash_inputs(report.packs),
            pipeline: Some(recipe),
        }),
    }
}

/// Compact JSON that also escapes the characters which JSON allows but a terminal obeys.
struct Harmless;

impl serde_json::ser::Formatter for Harmless {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut done = 0;
        for (at, control) in text.match_indices(puzzlepipe_api::text::is_control) {
            out.write_all(&text.as_bytes()[done..at])?;
            control
                .encode_utf16()
                .try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            done = at + control.len();
        }
        out.write_all(&text.as_bytes()[done..])
    }
}

pub(crate) fn write_value(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut out, Harmless,
    ))?;
    writeln!(out)?;
    out.flush()
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_value(&value(report), out)
}

/// The JSON Schema of a report.
pub fn schema() -> Value {
    schemars::schema_for!(Stored).to_value()
}
