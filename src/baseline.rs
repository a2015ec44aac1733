//! Findings that are known, so that only new ones fail a run.
//!
//! A finding is known by its code and by what it is about: the level's puzzle, and for a finding about a solution
//! or par also that value. Numbers, lines, titles and paths play no part, so levels may be moved and renamed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use puzzlepipe_api::{Diagnostic, Level, Pack, RunError, Severity, Source, codes};
use serde::{Deserialize, Serialize};

use crate::output::relative;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// From the baseline's folder. Among equal findings, the one in this file is excused first.
    path: String,
    code: String,
    /// For whoever reads the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    fingerprint: String,
}

pub(crate) struct Baseline {
    pub path: PathBuf,
    entries: Vec<Entry>,
}

fn fingerprint(source: &Source, level: Option<&Level>, finding: &Diagnostic) -> String {
    let subject = match level.map(|level| (level, &level.puzzle)) {
        Some((level, Some(puzzle))) => {
            let solution = level
                .solution
                .as_ref()
                .filter(|_| finding.code.starts_with("solution-") || finding.is(&codes::SYNTAX));
            let par = level.effective_par().filter(|_| finding.code.starts_with("par-"));
            serde_json::json!([puzzle.normalized().to_json(), solution, par])
        }
        // An unreadable level is known by its words.
        Some((level, None)) => {
            let text = level.spans.level.and_then(|span| source.text().get(span.range())).unwrap_or_default();
            serde_json::json!(text.split_whitespace().collect::<Vec<_>>())
        }
        None => serde_json::json!([source.stem(), finding.message]),
    };
    blake3::hash(subject.to_string().as_bytes()).to_hex()[..32].to_owned()
}

/// Findings about this run, not the packs, are never excused.
fn can_be_known(finding: &Diagnostic) -> bool {
    finding.severity != Severity::Note && !finding.is(&codes::OUT_OF_DATE) && !finding.is(&codes::NOT_WRITTEN)
}

impl Baseline {
    /// Reads the file at `path`, which need not exist if it is about to be written.
    pub fn read(path: &Path, updating: bool) -> Result<Self, RunError> {
        let bytes = match std::fs::read(path) {
            Err(error) if updating && error.kind() == std::io::ErrorKind::NotFound => {
                return Ok(Self { path: path.to_owned(), entries: Vec::new() });
            }
            read => read.map_err(RunError::reading(path))?,
        };
        let unusable = |cause: String| {
            RunError::Usage(format!("{} is not a baseline that can be used: {cause}", path.display()))
        };
        let source = Source::new(path, bytes);
        let text = if updating && source.text().trim().is_empty() {
            r#"{"version":1,"findings":[]}"#
        } else {
            source.text()
        };
        let file: File = serde_json::from_str(text).map_err(|error| unusable(error.to_string()))?;
        if file.version != VERSION {
            return Err(unusable(format!(
                "it is version {}, and this puzzlepipe reads {VERSION}",
                file.version
            )));
        }
        Ok(Self { path: path.to_owned(), entries: file.findings })
    }

    fn folder(&self) -> PathBuf {
        Path::new(".").join(self.path.parent().unwrap_or(Path::new("")))
    }

    /// Takes the findings of `packs` as known, and gives the file's new bytes. Packs that were not read, but still
    /// exist, keep their entries.
    pub fn update(&mut self, packs: &[Pack]) -> Vec<u8> {
        let folder = self.folder();
        let paths: Vec<_> = packs.iter().map(|pack| relative(pack.source.path(), &folder)).collect();
        self.entries.retain(|entry| !paths.contains(&entry.path) && folder.join(&entry.path).exists());
        for (pack, path) in packs.iter().zip(paths) {
            self.entries.extend(pack.findings().filter(|(_, finding)| can_be_known(finding)).map(
                |(level, finding)| Entry {
                    path: path.clone(),
                    code: finding.code.to_owned(),
                    title: level.and_then(|level| level.title.clone()),
                    fingerprint: fingerprint(&pack.source, level, finding),
                },
            ));
        }
        self.entries.sort();
        let file = File { version: VERSION, findings: std::mem::take(&mut self.entries) };
        let text = serde_json::to_string_pretty(&file).unwrap_or_default() + "\n";
        self.entries = file.findings;
        text.into_bytes()
    }

    /// Removes the known findings from `packs`, each entry at most one, and counts those of levels in this shard.
    pub fn excuse(&self, packs: &mut [Pack], count_whole_packs: bool) -> usize {
        let mut unused: HashMap<_, Vec<&str>> = HashMap::new();
        for entry in &self.entries {
            unused.entry((entry.code.as_str(), entry.fingerprint.clone())).or_default().push(&entry.path);
        }
        let (folder, mut excused) = (self.folder(), 0);
        for moved in [false, true] {
            for pack in packs.iter_mut() {
                let path = relative(pack.source.path(), &folder);
                let mut is_known = |level: Option<&Level>, finding: &Diagnostic| {
                    let paths = unused
                        .get_mut(&(finding.code, fingerprint(&pack.source, level, finding)))
                        .filter(|_| can_be_known(finding));
                    let found = paths.and_then(|paths| {
                        paths
                            .iter()
                            .rposition(|known| moved || *known == path)
                            .map(|at| paths.swap_remove(at))
                    });
                    excused += usize::from(
                        found.is_some() && level.map_or(count_whole_packs, |level| !level.elsewhere),
                    );
                    found.is_some()
                };
                pack.diagnostics.retain(|finding| !is_known(None, finding));
                for level in &mut pack.levels {
                    let mut findings = std::mem::take(&mut level.diagnostics);
                    findings.retain(|finding| !is_known(Some(level), finding));
                    level.diagnostics = findings;
                }
            }
        }
        excused
    }
}
