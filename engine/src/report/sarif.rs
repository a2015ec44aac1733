//! SARIF 2.1.0.

use std::collections::BTreeMap;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use puzzlepipe_api::{Diagnostic, Registry};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::entry::Finding;
use super::identity::Identities;
use super::json::write_value;
use super::{Failure, Report};

/// GitHub refuses a file with more results than this.
const MAX_RESULTS: usize = 25_000;

const NOT_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

#[derive(Serialize)]
struct Log {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    tool: Value,
    invocations: [Value; 1],
    column_kind: &'static str,
    /// The results as JSON text, which takes a tenth of the memory of a `Value`.
    results: Vec<Box<RawValue>>,
}

fn rule(example: &Diagnostic, registry: &Registry) -> Value {
    let code = registry.code(&example.code).ok();
    let foreign = "A diagnostic of a plugin; its message says more.";
    json!({
        "id": &*example.code,
        "shortDescription": {"text": code.map_or(&*example.code, |code| code.summary)},
        "fullDescription": {"text": code.map_or(foreign, |code| code.explanation)},
        "help": {"text": code.map_or(foreign, |code| code.help)},
        "defaultConfiguration": {"level": code.map_or(example.severity, |code| code.severity)},
    })
}

fn failure_rule() -> Value {
    json!({
        "id": Failure::CODE,
        "shortDescription": {"text": "The run could not be finished"},
        "fullDescription": {"text": "An input could not be read, a stage failed, or the run was interrupted."},
        "help": {"text": "Remove the cause that the message names, and run again."},
        "defaultConfiguration": {"level": "error"},
    })
}

/// In a SARIF message, brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let escaped = text
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}");
    json!({"text": escaped})
}

fn locations(path: &str, region: Option<Value>) -> Value {
    let uri = utf8_percent_encode(path, NOT_IN_URI).to_string();
    // Code scanning wants a line even for a result about a whole file.
    let region = region.unwrap_or(json!({"startLine": 1}));
    json!([{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}])
}

/// The fingerprints of a result. GitHub reads only the first key. Without it, GitHub hashes the
/// line's text, and so treats a renamed level as a new alert.
fn fingerprints(hash: &str) -> Value {
    json!({"primaryLocationLineHash": format!("{hash}:1"), "puzzlepipe/v1": hash})
}

fn result(entry: Finding, rule_index: usize, identities: &mut Identities) -> Value {
    let location = entry.location();
    let region = location.as_ref().map(|at| {
        json!({"startLine": at.line, "startColumn": at.column, "endLine": at.line, "endColumn": at.end_column})
    });
    json!({
        "ruleId": &*entry.diagnostic.code,
        "ruleIndex": rule_index,
        "level": entry.diagnostic.severity,
        "message": message(&entry.sentence()),
        "locations": locations(identities.path(entry.path(location.as_ref())), region),
        "partialFingerprints": fingerprints(&identities.fingerprint(entry)),
    })
}

fn failure_result(failure: &Failure, rule_index: usize, identities: &mut Identities) -> Value {
    json!({
        "ruleId": Failure::CODE,
        "ruleIndex": rule_index,
        "level": "error",
        "message": message(&failure.message),
        "locations": locations(&identities.path_of_failure(failure), None),
        "partialFingerprints": fingerprints(&identities.unique(&failure.message)),
    })
}

fn invocation(failures: &[Failure], left_out: usize) -> Value {
    let notification = |level, text: &str| json!({"level": level, "message": message(text)});
    let mut notifications: Vec<_> = failures
        .iter()
        .map(|failure| notification("error", &failure.message))
        .collect();
    if left_out > 0 {
        let text = format!(
            "{left_out} more results were left out, since code scanning takes {MAX_RESULTS} at most"
        );
        notifications.push(notification("warning", &text));
    }
    json!({"executionSuccessful": failures.is_empty(), "toolExecutionNotifications": notifications})
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let failures = &report.failures[..report.failures.len().min(MAX_RESULTS)];
    let mut all = report.worst_first();
    let entries: Vec<Finding> = all.by_ref().take(MAX_RESULTS - failures.len()).collect();
    let examples: BTreeMap<_, _> = entries
        .iter()
        .rev()
        .map(|entry| (&*entry.diagnostic.code, entry.diagnostic))
        .collect();
    let mut rules: Vec<_> = examples
        .values()
        .map(|example| rule(example, report.registry))
        .collect();
    rules.extend(failures.first().map(|_| failure_rule()));

    let mut identities = Identities::new(report.host);
    let mut results = Vec::new();
    for failure in failures {
        results.push(to_raw_value(&failure_result(
            failure,
            examples.len(),
            &mut identities,
        ))?);
    }
    for entry in entries {
        let result = result(
            entry,
            examples.range(..&*entry.diagnostic.code).count(),
            &mut identities,
        );
        results.push(to_raw_value(&result)?);
    }
    let run = Run {
        tool: json!({"driver": {"name": "puzzlepipe", "version": env!("CARGO_PKG_VERSION"), "rules": rules}}),
        invocations: [invocation(failures, all.count())],
        column_kind: "unicodeCodePoints",
        results,
    };
    write_value(
        &Log {
            schema: "https://json.schemastore.org/sarif-2.1.0.json",
            version: "2.1.0",
            runs: [run],
        },
        out,
    )
}
