//! JUnit XML: a suite for each pack, and a case for each level.

use std::io::{self, Write};

use puzzlepipe_api::text::{is_control, printable};
use puzzlepipe_api::{Level, Pack, Severity};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Finding, Report, level_name, levels};

fn explain(findings: &[Finding]) -> String {
    let paragraph = |finding: &Finding| {
        let location = finding.location();
        let place = location.as_ref().map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default();
        let (path, diagnostic) = (finding.path(location.as_ref()).display(), finding.diagnostic);
        format!("{path}{place}: {}[{}]: {}", diagnostic.severity, diagnostic.code, finding.paragraph())
    };
    findings
        .iter()
        .map(paragraph)
        .collect::<Vec<_>>()
        .join("\n")
        .replace(|c| c != '\n' && is_control(c), "\u{fffd}")
}

/// The case for a level, or for the pack as a whole. GitLab drops cases with equal names, hence the number.
fn case(pack: &Pack, level: Option<&Level>, class: &str) -> TestCase {
    let all = level.map_or(&pack.diagnostics, |level| &level.diagnostics).iter().map(|diagnostic| Finding {
        pack,
        level,
        diagnostic,
    });
    let (errors, others): (Vec<_>, Vec<_>) =
        all.partition(|finding| finding.diagnostic.severity == Severity::Error);
    let status = errors.first().map_or(TestCaseStatus::success(), |first| {
        let mut failure = TestCaseStatus::non_success(NonSuccessKind::Failure);
        failure
            .set_type(first.diagnostic.code)
            .set_message(&*printable(&first.diagnostic.message))
            .set_description(explain(&errors));
        failure
    });
    let mut case = TestCase::new(level.map_or("the pack as a whole".to_owned(), level_name), status);
    case.set_classname(class);
    if !others.is_empty() {
        case.set_system_out(explain(&others));
    }
    case
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut junit = quick_junit::Report::new("puzzlepipe");
    for pack in report.packs {
        let class = printable(&pack.source.path().to_string_lossy()).into_owned();
        let mut suite = TestSuite::new(&class);
        let whole = case(pack, None, &class);
        match pack.diagnostics.iter().any(|finding| finding.severity == Severity::Error) {
            true => _ = suite.add_test_case(whole),
            false => suite.system_out = whole.system_out,
        }
        suite.add_test_cases(levels(pack).map(|level| case(pack, Some(level), &class)));
        junit.add_test_suite(suite);
    }
    out.write_all(junit.to_string().map_err(io::Error::other)?.as_bytes())
}
