//! GitLab's Code Quality report.

use std::cell::RefCell;
use std::io::{self, Write};

use puzzlepipe_api::Severity;
use serde_json::{Value, json};

use super::entry::Finding;
use super::identity::Identities;
use super::json::{Streamed, write_value};
use super::{Failure, Report};

fn failure_issue(failure: &Failure, identities: &mut Identities) -> Value {
    json!({
        "check_name": Failure::CODE,
        "description": failure.message,
        "fingerprint": identities.unique(&failure.message),
        "severity": "blocker",
        "location": {"path": identities.path_of_failure(failure), "lines": {"begin": 1}},
    })
}

fn issue(entry: Finding, identities: &mut Identities) -> Value {
    let location = entry.location();
    let line = location.as_ref().map_or(1, |at| at.line);
    let severity = match entry.diagnostic.severity {
        Severity::Error => "major",
        Severity::Warning => "minor",
        Severity::Note => "info",
    };
    json!({
        "check_name": entry.diagnostic.code,
        "description": entry.sentence(),
        "fingerprint": identities.fingerprint(entry),
        "severity": severity,
        "location": {"path": identities.path(entry.path(location.as_ref())), "lines": {"begin": line}},
    })
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let identities = RefCell::new(Identities::new(report.host));
    let issues = || {
        let failures = report
            .failures
            .iter()
            .map(|failure| failure_issue(failure, &mut identities.borrow_mut()));
        failures.chain(
            report
                .worst_first()
                .map(|entry| issue(entry, &mut identities.borrow_mut())),
        )
    };
    write_value(&Streamed(issues), out)
}
