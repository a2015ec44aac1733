//! SARIF 2.1.0.

use std::cell::RefCell;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use puzzlepipe_api::{Diagnostic, Registry};
use serde::Serialize;
use serde_json::{Value, json};

use super::json::{Streamed, write_value};
use super::{Finding, RelativePaths, Report};

const NOT_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

#[derive(Serialize)]
struct Log<Results> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<Results>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<Results> {
    tool: Value,
    column_kind: &'static str,
    results: Results,
}

fn rule(example: &Diagnostic, registry: &Registry) -> Value {
    let code = registry.code(example.code).ok();
    let foreign = "A finding of a plugin; its message says more.";
    json!({
        "id": example.code,
        "shortDescription": {"text": code.map_or(example.code, |code| code.summary)},
        "fullDescription": {"text": code.map_or(foreign, |code| code.explanation)},
        "help": {"text": code.map_or(foreign, |code| code.help)},
        "defaultConfiguration": {"level": code.map_or(example.severity, |code| code.severity)},
    })
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut used = std::collections::BTreeMap::new();
    report
        .worst_first()
        .for_each(|finding| _ = used.entry(finding.diagnostic.code).or_insert(finding.diagnostic));
    let rules: Vec<_> = used.values().map(|example| rule(example, report.registry)).collect();
    let paths = RefCell::new(RelativePaths::default());
    let result = |finding: Finding| {
        let location = finding.location();
        let uri = utf8_percent_encode(paths.borrow_mut().get(finding.path(location.as_ref())), NOT_IN_URI)
            .to_string();
        // Code scanning wants a line even for a finding about a whole file.
        let region = location.map_or(json!({"startLine": 1}), |at| {
            json!({"startLine": at.line, "startColumn": at.column, "endLine": at.line, "endColumn": at.end_column})
        });
        json!({
            "ruleId": finding.diagnostic.code,
            "ruleIndex": used.range(..finding.diagnostic.code).count(),
            "level": finding.diagnostic.severity,
            // Brackets in a message would make a link.
            "message": {"text": finding.sentence().replace('[', "\\[").replace(']', "\\]")},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        })
    };
    let run = Run {
        tool: json!({"driver": {"name": "puzzlepipe", "version": env!("CARGO_PKG_VERSION"), "rules": rules}}),
        column_kind: "unicodeCodePoints",
        results: Streamed(|| report.worst_first().map(&result)),
    };
    write_value(
        &Log { schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] },
        out,
    )
}
