//! One file to download: a pack, or an archive of several.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Diagnostic, Pack, Stage};
use puzzlepipe_stages::{Emit, Solutions};
use rawzip::ZipArchiveWriter;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::input::Upload;
use super::results::Known;
use super::{Desk, Refusal};
use crate::outputs::{hold_back, report_held_back};
use crate::report::view::DiagnosticView;

const MOST_DIAGNOSTICS: usize = 50;

#[derive(Deserialize)]
pub(super) struct Question {
    #[serde(flatten)]
    known: Known,
    /// The keys of the `emit` stage. Without them the files are given as they are.
    emit: Option<Map<String, Value>>,
}

fn one_file(files: &[(PathBuf, Vec<u8>)]) -> Result<Option<Upload>, rawzip::Error> {
    match files {
        [] => return Ok(None),
        [(path, bytes)] => return Ok(Some(Upload::new(path, bytes))),
        _ => {}
    }
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (path, bytes) in files {
        let name = path.portable();
        let (mut entry, config) = archive.new_file(name.as_str()).start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(bytes)?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
    }
    let bytes = archive.finish()?;
    Ok(Some(Upload::new(Path::new("packs.zip"), &bytes)))
}

fn emit_of(mut keys: Map<String, Value>, packs: usize) -> Result<Emit, Refusal> {
    keys.insert("output".to_owned(), "".into());
    let mut emit: Emit = serde_json::from_value(keys.into())?;
    let stem = if emit.join { "joined" } else { "{dir}/{stem}" };
    let part = if emit.max_levels.is_some() {
        "-{part}"
    } else {
        ""
    };
    emit.output = format!("./{stem}{part}.{{ext}}");
    emit.index = (packs == 1).then_some(false);
    // The page has shown the errors, and the file replaces nothing.
    emit.allow_errors = true;
    Ok(emit)
}

fn diagnostics_of(pack: &Pack) -> impl Iterator<Item = (Option<u32>, &Diagnostic)> {
    pack.findings()
        .map(|(level, found)| (level.map(|level| level.index), found))
}

impl Question {
    pub fn answer(self, desk: Desk) -> Result<String, Refusal> {
        let Some(keys) = self.emit else {
            let as_it_is = |file: &Upload| Ok((PathBuf::from(&file.name), file.bytes()?));
            let files: Vec<_> = self
                .known
                .input
                .files
                .iter()
                .map(as_it_is)
                .collect::<Result<_, Refusal>>()?;
            return Ok(json!({"file": one_file(&files)?, "diagnostics": []}).to_string());
        };
        let (opened, mut run) = self.known.checked(desk)?;
        let context = opened.context();
        let mut emit = emit_of(keys, run.packs.len())?;
        if emit.solutions == Solutions::Found && emit.wants_second_solution(context) {
            emit.solutions = Solutions::Missing;
        }
        emit.check(&[], context).map_err(Refusal::Option)?;
        let key = |pack: usize, (level, found): (Option<u32>, &Diagnostic)| {
            (pack, level, found.message.clone())
        };
        let mut said_before = HashSet::new();
        for (number, pack) in run.packs.iter().enumerate() {
            said_before.extend(diagnostics_of(pack).map(|found| key(number, found)));
        }
        emit.run(&mut run, context)?;
        let held_back = hold_back(&mut run);
        report_held_back(&held_back, &mut run.packs);

        let mut news = Vec::new();
        for (number, pack) in run.packs.iter().enumerate() {
            for (level, found) in
                diagnostics_of(pack).filter(|&found| !said_before.contains(&key(number, found)))
            {
                let level = level
                    .map(|level| format!(", level {level}"))
                    .unwrap_or_default();
                let mut placed = found.clone();
                placed.message =
                    format!("{}{level}: {}", pack.source.path().shown(), found.message).into();
                news.push(placed);
            }
        }
        let news: Vec<_> = news
            .iter()
            .take(MOST_DIAGNOSTICS)
            .map(|found| DiagnosticView::new(found, None))
            .collect();
        let files: Vec<_> = run
            .files
            .into_iter()
            .map(|file| (context.host.resolve(&file.path), file.bytes))
            .collect();
        Ok(json!({"file": one_file(&files)?, "diagnostics": news}).to_string())
    }
}
