//! One page that needs nothing else.

use std::io::{self, Write};

use super::Report;
use super::view::View;

const PAGE: &str = include_str!("../../assets/report.html");
const STYLE: &str = include_str!("../../assets/style.css");

/// The modules that `serve` gives one by one, each after those that it imports.
const MODULES: [&str; 5] = [
    include_str!("../../assets/dom.js"),
    include_str!("../../assets/player.js"),
    include_str!("../../assets/plot.js"),
    include_str!("../../assets/browser.js"),
    include_str!("../../assets/report.js"),
];

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let page = PAGE.replace("/* style */", STYLE).replace("/* script */", &script);
    // Without a `<`, nothing in the data can end its element.
    let data = serde_json::to_string(&View::new(report))?.replace('<', "\\u003c");
    out.write_all(page.replacen("\"data\": null", &format!("\"data\": {data}"), 1).as_bytes())
}
