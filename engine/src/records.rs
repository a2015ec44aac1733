//! Distinguishes puzzlepipe's own reports, baselines and schemas from packs. They are often kept
//! among the packs, and some quote whole levels.

use std::collections::BTreeMap;

use puzzlepipe_api::{Source, text};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{baseline, report};

/// The keys that the top of one of our schemas may have.
const SCHEMA_KEYS: [&str; 9] = [
    "$defs",
    "$schema",
    "additionalProperties",
    "allOf",
    "description",
    "properties",
    "required",
    "title",
    "type",
];

/// An entry of GitLab's Code Quality report.
#[derive(Deserialize)]
#[expect(dead_code, reason = "only the shape matters")]
struct QualityIssue {
    check_name: String,
    fingerprint: String,
}

fn kind_of_object(json: &str) -> Option<&'static str> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(json).ok()?;
    let keys: Vec<&str> = members.keys().map(String::as_str).collect();
    match keys[..] {
        ["findings", "version"] if baseline::is_baseline(json) => Some("a baseline"),
        ["changes", "packs", "version"] => Some("the report of a diff"),
        ["$schema", "runs", "version"] => Some("a SARIF report"),
        ["entry", "signature"] | ["checksum", "outcome", "states"] => Some("an entry of a cache"),
        _ if keys.contains(&"summary") && report::json::is_report(json) => Some("a JSON report"),
        _ if keys.contains(&"properties") && keys.iter().all(|key| SCHEMA_KEYS.contains(key)) => {
            Some("a JSON Schema")
        }
        _ => None,
    }
}

fn is_quality_report(json: &str) -> bool {
    serde_json::from_str::<Vec<QualityIssue>>(json).is_ok_and(|issues| !issues.is_empty())
}

/// Whether the last line of `text` sums up a run, as `120 levels in 2 packs: no errors` does, or a diff, as
/// `Levels: 2 added` does.
fn has_totals(text: &str) -> bool {
    let last = text.trim_end().rsplit('\n').next().unwrap_or_default();
    let words: Vec<&str> = last.split(' ').take(5).collect();
    matches!(
        words[..],
        [_, "level" | "levels", "in", _, "pack:" | "packs:"] | ["Levels:", _, _, ..]
    )
}

/// Whether `text` has a diagnostic as the text report prints it: its severity and its code, and an
/// arrow to its place below them.
fn has_diagnostic(text: &str) -> bool {
    let lines = text::lines(text).take(200);
    lines.clone().zip(lines.skip(1)).any(|(heading, place)| {
        ["error[", "warning[", "note["]
            .iter()
            .any(|start| heading.starts_with(start))
            && place.trim_start().starts_with("--> ")
    })
}

/// The kind of `source`, if it is a file that puzzlepipe wrote and not a pack.
pub(crate) fn kind_of_record(source: &Source) -> Option<&'static str> {
    let text = source.text();
    kind_of_object(text)
        .or_else(|| is_quality_report(text).then_some("a Code Quality report"))
        .or_else(|| (has_totals(text) || has_diagnostic(text)).then_some("a text report"))
}
