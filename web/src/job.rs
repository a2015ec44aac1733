//! A job that writes. The page names the stages, such as `fix`, or `edit` and `emit`, and gets the files.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Diagnostic, Run, Severity, codes};
use puzzlepipe_engine::job::StageTable;
use puzzlepipe_engine::report::view::DiagnosticView;
use puzzlepipe_stages::Emit;
use rawzip::ZipArchiveWriter;
use rawzip::time::UtcDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::input::Runner;
use crate::refusal::Refusal;
use crate::results::Known;
use crate::upload::Upload;

const MAX_DIAGNOSTICS: usize = 50;

/// The date of every file in a zip, 1 January 2000, so that equal packs give equal bytes.
const ZIP_DATE: i64 = 946_728_000;

/// The keys of `emit` that get no control of their own. A download replaces no file, and the rest
/// follow from other controls.
pub(crate) const KEYS_WITHOUT_CONTROLS: &[&str] = &[
    "format",
    "like",
    "output",
    "append",
    "solutions",
    "index",
    "force",
];

#[derive(Deserialize)]
pub(crate) struct RunJob {
    #[serde(flatten)]
    known: Known,
    /// The stages that follow those of `check`.
    stages: Vec<StageTable>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Done {
    /// The files that the job has made or changed.
    files: Vec<Upload>,
    /// A line for each level that `fix` has changed.
    log: Vec<String>,
    /// The diagnostics that came of writing.
    diagnostics: Vec<DiagnosticView>,
    is_out_of_time: bool,
}

/// One file to download: the file itself, or an archive of several.
pub(crate) fn archive(files: Vec<Upload>) -> Result<Upload, Refusal> {
    if let [only] = &files[..] {
        return Ok(Upload::of_bytes(Path::new(&only.name), &only.bytes()?));
    }
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for file in &files {
        let entry = archive.new_file(file.name.as_str());
        let (mut entry, config) = entry
            .last_modified(UtcDateTime::from_unix(ZIP_DATE))
            .start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(&file.bytes()?).map_err(Refusal::because)?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
    }
    Ok(Upload::of_bytes(Path::new("packs.zip"), &archive.finish()?))
}

/// Each diagnostic with its file and its level, which its message may begin with.
fn placed_diagnostics(run: &Run) -> impl Iterator<Item = (String, &Diagnostic)> {
    run.packs.iter().flat_map(|pack| {
        pack.all_diagnostics().map(|(level, diagnostic)| {
            let level = level
                .map(|level| format!(", level {}", level.index))
                .unwrap_or_default();
            (
                format!(
                    "{}{level}: {}",
                    pack.source.path().shown(),
                    diagnostic.message
                ),
                diagnostic,
            )
        })
    })
}

impl RunJob {
    pub fn answer(mut self, runner: &Runner) -> Result<Done, Refusal> {
        // Under a format's option for a second solution, the stored one stays.
        for emit in self.stages.iter_mut().filter(|stage| {
            stage.is::<Emit>()
                && stage
                    .keys
                    .get("solutions")
                    .is_some_and(|which| which == "found")
        }) {
            let options = Emit::deserialize(&emit.keys)?.options;
            emit.keys["solutions"] = Emit::solutions_when_solved(&options, &runner.registry).into();
        }
        let run = runner.run(
            self.known.checking(None, runner).then_all(self.stages),
            &self.known.input,
        )?;
        let is_of_writing = |found: &Diagnostic| {
            found.is_any(&[
                &codes::UNWRITABLE,
                &codes::NOT_WRITTEN,
                &codes::DATA_DROPPED,
            ]) || (found.is_any(&[&codes::ASSUMED, &codes::AMBIGUOUS])
                && found.severity == Severity::Warning)
        };
        let of_writing = placed_diagnostics(&run).filter(|(_, found)| is_of_writing(found));
        let view = |(message, diagnostic): (String, &Diagnostic)| DiagnosticView {
            message,
            ..diagnostic.into()
        };
        let plain = |path: &Path| {
            path.components()
                .filter(|part| *part != Component::CurDir)
                .collect::<PathBuf>()
        };
        Ok(Done {
            files: run
                .files
                .iter()
                .map(|file| Upload::of_bytes(&plain(&file.path), &file.bytes))
                .collect(),
            log: run
                .edited_files()
                .flat_map(|file| file.log.clone())
                .collect(),
            diagnostics: of_writing.take(MAX_DIAGNOSTICS).map(view).collect(),
            is_out_of_time: runner.is_out_of_time(),
        })
    }
}
