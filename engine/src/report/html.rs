//! One page that needs nothing else.

use std::io::{self, Write};

use super::{Report, view};

const PAGE: &str = include_str!("../../assets/report.html");
const MAIN: &str = include_str!("../../assets/report.js");

/// The style sheet of the report, which the served pages share.
pub const STYLE: &str = include_str!("../../assets/style.css");

/// The modules that draw a report, by name, each after those that it imports.
pub const MODULES: [(&str, &str); 5] = [
    ("dom.js", include_str!("../../assets/dom.js")),
    ("player.js", include_str!("../../assets/player.js")),
    ("plot.js", include_str!("../../assets/plot.js")),
    ("curve.js", include_str!("../../assets/curve.js")),
    ("browser.js", include_str!("../../assets/browser.js")),
];

/// Compact JSON without a `<`, so that nothing in the data can end its element.
struct InScript;

impl serde_json::ser::Formatter for InScript {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        out.write_all(text.replace('<', "\\u003c").as_bytes())
    }
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let modules = MODULES.iter().map(|(_, text)| *text).chain([MAIN]);
    let lines = modules.flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let page = PAGE
        .replace("/* style */", STYLE)
        .replace("/* script */", &script);
    let (before, after) = page.split_once("\"data\": null").unwrap_or((&page, ""));
    write!(out, "{before}\"data\": ")?;
    let mut serializer = serde_json::Serializer::with_formatter(&mut *out, InScript);
    serde::Serialize::serialize(&view::View(report), &mut serializer)?;
    out.write_all(after.as_bytes())
}
