//! One page that needs nothing else.

use std::io::{self, Write};

use super::{Report, view};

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
    let page = puzzlepipe_report_page::page();
    let (before, after) = page.split_once("\"data\": null").unwrap_or((&page, ""));
    write!(out, "{before}\"data\": ")?;
    let mut serializer = serde_json::Serializer::with_formatter(&mut *out, InScript);
    serde::Serialize::serialize(&view::View(report), &mut serializer)?;
    out.write_all(after.as_bytes())
}
