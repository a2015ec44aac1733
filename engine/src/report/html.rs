//! One page that needs nothing else.

use std::io::{self, Write};

use super::{Report, view};

const PAGE: &str = include_str!("../../assets/report.html");
const MAIN: &str = include_str!("../../assets/report.js");

/// The files of a folder, each with its name.
#[macro_export]
macro_rules! named_files {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!($folder, $name)))),*]
    };
}

/// The style sheets of the report, which the app shares.
pub const STYLES: &[(&str, &str)] = named_files!("../../assets/": "style.css" "boards.css");

/// Likewise its modules, each after those that it imports. In the report they share one scope.
pub const MODULES: &[(&str, &str)] = named_files!("../../assets/":
    "dom.js" "pieces.js" "tiles.js" "tubes.js" "player.js" "plot.js" "curve.js" "levels.js" "run.js"
);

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
    let style: String = STYLES.iter().map(|(_, text)| *text).collect();
    let page = PAGE
        .replace("/* style */", &style)
        .replace("/* script */", &script);
    let (before, after) = page.split_once("\"data\": null").unwrap_or((&page, ""));
    write!(out, "{before}\"data\": ")?;
    let mut serializer = serde_json::Serializer::with_formatter(&mut *out, InScript);
    serde::Serialize::serialize(&view::View(report), &mut serializer)?;
    out.write_all(after.as_bytes())
}
