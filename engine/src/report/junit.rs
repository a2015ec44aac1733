//! JUnit XML: a suite for each pack, and a case for each level.

use std::io::{self, Write};

use puzzlepipe_api::text::{PathText, is_control, printable};
use puzzlepipe_api::{Diagnostic, Level, Pack, Severity};
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::entry::{Finding, level_name, levels};
use super::identity::Identities;
use super::{Failure, Report};

type Xml<'a> = quick_xml::Writer<&'a mut dyn Write>;

/// How many cases there are, and how many of them did not pass.
#[derive(Clone, Copy, Default)]
struct Tally {
    tests: usize,
    skipped: usize,
    failures: usize,
    errors: usize,
}

impl Tally {
    fn of<'a>(packs: impl IntoIterator<Item = &'a Pack>, is_unfinished: bool) -> Self {
        let mut tally = Self::default();
        for case in packs.into_iter().flat_map(cases) {
            let has_failed = case.has_failed();
            tally.tests += 1;
            tally.failures += usize::from(has_failed);
            tally.skipped += usize::from(!has_failed && is_unfinished);
        }
        tally
    }
}

/// A level, or the pack as a whole.
#[derive(Clone, Copy)]
struct Case<'a> {
    pack: &'a Pack,
    level: Option<&'a Level>,
}

/// The pack as a whole is a case only if it has failed.
fn cases(pack: &Pack) -> impl Iterator<Item = Case<'_>> {
    let whole = Some(Case { pack, level: None }).filter(Case::has_failed);
    whole.into_iter().chain(levels(pack).map(move |level| Case {
        pack,
        level: Some(level),
    }))
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Error
}

impl<'a> Case<'a> {
    fn diagnostics(&self) -> std::slice::Iter<'a, Diagnostic> {
        self.level
            .map_or(&self.pack.diagnostics, |level| &level.diagnostics)
            .iter()
    }

    fn has_failed(&self) -> bool {
        self.diagnostics().any(is_error)
    }

    /// The case's errors, or else its other diagnostics, each with its place.
    fn explain(&self, errors: bool) -> String {
        let paragraph = |diagnostic: &Diagnostic| {
            let entry = Finding {
                pack: self.pack,
                level: self.level,
                diagnostic,
            };
            let location = entry.location();
            let place = location
                .as_ref()
                .map(|at| format!(":{}:{}", at.line, at.column))
                .unwrap_or_default();
            let path = entry.path(location.as_ref()).shown();
            format!(
                "{path}{place}: {}[{}]: {}",
                diagnostic.severity,
                &*diagnostic.code,
                entry.paragraph()
            )
        };
        let chosen = self
            .diagnostics()
            .filter(|diagnostic| is_error(diagnostic) == errors);
        chosen.map(paragraph).collect::<Vec<_>>().join("\n")
    }

    fn write(&self, class: &str, file: &str, is_unfinished: bool, xml: &mut Xml) -> io::Result<()> {
        // GitLab drops cases with equal names, hence the level's number in it.
        let name = self
            .level
            .map_or("the pack as a whole".to_owned(), level_name);
        let element = xml.create_element("testcase").with_attributes([
            ("name", &*name),
            ("classname", class),
            ("file", file),
        ]);
        if self.diagnostics().len() == 0 && !is_unfinished {
            return element.write_empty().map(drop);
        }
        let inside = |xml: &mut Xml| {
            if let Some(first) = self.diagnostics().find(|diagnostic| is_error(diagnostic)) {
                let attributes = [
                    ("message", &*printable(&first.message)),
                    ("type", &*first.code),
                ];
                write_text("failure", &attributes, &self.explain(true), xml)?;
            } else if is_unfinished {
                xml.create_element("skipped")
                    .with_attribute(("message", "not fully checked"))
                    .write_empty()?;
            }
            write_text("system-out", &[], &self.explain(false), xml)
        };
        element.write_inner_content(inside).map(drop)
    }
}

/// An element that holds `text`, unless there is none.
fn write_text(
    name: &str,
    attributes: &[(&str, &str)],
    text: &str,
    xml: &mut Xml,
) -> io::Result<()> {
    let text = text.replace(|c| c != '\n' && is_control(c), "\u{fffd}");
    if !text.is_empty() {
        xml.create_element(name)
            .with_attributes(attributes.iter().copied())
            .write_text_content(BytesText::new(&text))?;
    }
    Ok(())
}

fn write_group(
    element: &str,
    name: &str,
    tally: Tally,
    xml: &mut Xml,
    inside: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let mut element = xml.create_element(element).with_attribute(("name", name));
    let Tally {
        tests,
        skipped,
        failures,
        errors,
    } = tally;
    for (key, number) in [
        ("tests", tests),
        ("skipped", skipped),
        ("failures", failures),
        ("errors", errors),
    ] {
        element = element.with_attribute((key, &*number.to_string()));
    }
    element.write_inner_content(inside).map(drop)
}

fn write_pack(pack: &Pack, file: &str, is_unfinished: bool, xml: &mut Xml) -> io::Result<()> {
    let name = pack.source.path().shown();
    // Viewers take what comes before the last dot for a package, and would call every class `ini`.
    let class = name.replace('.', "_");
    write_group(
        "testsuite",
        &name,
        Tally::of([pack], is_unfinished),
        xml,
        |xml| {
            for case in cases(pack) {
                case.write(&class, &printable(file), is_unfinished, xml)?;
            }
            let whole = Case { pack, level: None };
            if whole.has_failed() {
                Ok(())
            } else {
                write_text("system-out", &[], &whole.explain(false), xml)
            }
        },
    )
}

fn write_failures(failures: &[Failure], xml: &mut Xml) -> io::Result<()> {
    let tally = Tally {
        tests: failures.len(),
        errors: failures.len(),
        ..Tally::default()
    };
    write_group("testsuite", "the run", tally, xml, |xml| {
        for (failure, number) in failures.iter().zip(1..) {
            let path = printable(failure.path.as_deref().unwrap_or_default());
            let name = format!(
                "{number} {}",
                if path.is_empty() {
                    "the run as a whole"
                } else {
                    &path
                }
            );
            let mut case = xml
                .create_element("testcase")
                .with_attributes([("name", &*name), ("classname", "the run")]);
            if !path.is_empty() {
                case = case.with_attribute(("file", &*path));
            }
            let attributes = [
                ("message", &*printable(&failure.message)),
                ("type", Failure::CODE),
            ];
            case.write_inner_content(|xml| {
                write_text("error", &attributes, &failure.message, xml)
            })?;
        }
        Ok(())
    })
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let is_unfinished = report.summary.unfinished;
    let mut tally = Tally::of(report.packs, is_unfinished);
    tally.tests += report.failures.len();
    tally.errors += report.failures.len();
    let mut identities = Identities::new(report.host);
    let mut xml = Xml::new_with_indent(out, b' ', 4);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    write_group("testsuites", "puzzlepipe", tally, &mut xml, |xml| {
        if !report.failures.is_empty() {
            write_failures(&report.failures, xml)?;
        }
        for pack in report.packs {
            write_pack(
                pack,
                identities.path(pack.source.path()),
                is_unfinished,
                xml,
            )?;
        }
        Ok(())
    })?;
    writeln!(xml.into_inner())
}
