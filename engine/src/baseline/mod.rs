//! The baseline: a list of known diagnostics, so that only new ones fail a run. Each is identified
//! by its code and its fingerprint.

mod stale;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Context, Diagnostic, Host, Level, Pack, RunError, Severity, Source, codes};
use serde::{Deserialize, Serialize};

use crate::fingerprint::{Subject, fingerprint, short_hash};
use crate::paths::relative;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    #[serde(rename = "findings")]
    entries: Vec<KnownDiagnostic>,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct KnownDiagnostic {
    /// The pack's path, relative to the baseline's folder. Among equal diagnostics, the one in this
    /// file is suppressed first.
    path: String,
    code: String,
    /// The level's title, only for people who read the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    fingerprint: String,
}

/// A file of known diagnostics.
pub struct Baseline {
    path: PathBuf,
    file: File,
}

/// Whether a baseline may suppress `diagnostic`. Notes, and diagnostics about the run's outputs,
/// are never suppressed.
fn can_be_known(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity != Severity::Note
        && !diagnostic.is_any(&[&codes::OUT_OF_DATE, &codes::NOT_WRITTEN])
}

pub(crate) fn is_baseline(json: &str) -> bool {
    serde_json::from_str::<File>(json).is_ok()
}

/// The entries with one code and fingerprint that have not suppressed anything yet.
#[derive(Default)]
struct Unused<'a> {
    total: usize,
    by_path: HashMap<&'a str, usize>,
}

impl Unused<'_> {
    /// Uses up an entry, which must be for `path` if that is given. Returns whether there was one.
    fn take(&mut self, path: Option<&str>) -> bool {
        if let Some(path) = path {
            let Some(left) = self.by_path.get_mut(path).filter(|left| **left > 0) else {
                return false;
            };
            *left -= 1;
        }
        let had_one = self.total > 0;
        self.total = self.total.saturating_sub(1);
        had_one
    }
}

/// The result of applying a baseline to a run.
pub struct Suppressed<'a> {
    /// How many of this shard's diagnostics were suppressed.
    pub count: usize,
    baseline: &'a Baseline,
    /// The entries that were not used, by code and fingerprint.
    unused: HashMap<&'a str, HashMap<&'a str, Unused<'a>>>,
}

impl Baseline {
    /// Reads the baseline at `path`. If it `is_updated`, it may be missing or empty.
    pub fn read(path: &Path, is_updated: bool, host: &dyn Host) -> Result<Self, RunError> {
        let source = match host.read_source(path) {
            Err(RunError::Io { source, .. }) if source.kind() == std::io::ErrorKind::NotFound => {
                if !is_updated {
                    return Err(RunError::Usage(format!(
                        "the baseline {} does not exist; `--update-baseline` writes it",
                        path.shown()
                    )));
                }
                Source::new(path, "")
            }
            read => read?,
        };
        let file = if is_updated && source.is_empty() {
            Ok(File {
                version: VERSION,
                entries: Vec::new(),
            })
        } else {
            crate::versioned::parse(source.text(), VERSION)
        };
        let unusable = |cause| {
            RunError::Usage(format!(
                "{} is not a baseline that can be used: {cause}",
                path.shown()
            ))
        };
        Ok(Self {
            path: path.to_owned(),
            file: file.map_err(unusable)?,
        })
    }

    /// The current content of the baseline file.
    pub fn bytes(&self) -> Vec<u8> {
        (serde_json::to_string_pretty(&self.file).unwrap_or_default() + "\n").into_bytes()
    }

    /// A hash of the baseline's entries.
    pub fn digest(&self) -> String {
        short_hash(&serde_json::to_string(&self.file).unwrap_or_default())
    }

    fn folder(&self) -> PathBuf {
        Path::new(".").join(self.path.parent().unwrap_or(Path::new("")))
    }

    fn path_of(&self, pack: &Pack, host: &dyn Host) -> String {
        relative(pack.source.path(), &self.folder(), host)
    }

    /// Whether the file that an entry names no longer exists.
    fn is_gone(&self, path: &str, host: &dyn Host) -> bool {
        let kind = host.kind(&self.folder().join(path));
        kind.is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
    }

    /// Drops the entries of `packs`, and of files that are gone.
    pub fn forget(&mut self, packs: &[Pack], host: &dyn Host) {
        let read: HashSet<String> = packs.iter().map(|pack| self.path_of(pack, host)).collect();
        let mut kept: HashSet<String> = self
            .file
            .entries
            .iter()
            .map(|entry| entry.path.clone())
            .collect();
        kept.retain(|path| !read.contains(path) && !self.is_gone(path, host));
        self.file.entries.retain(|entry| kept.contains(&entry.path));
    }

    /// Adds the diagnostics of `packs` to the baseline.
    pub fn add(&mut self, packs: &[Pack], host: &dyn Host) {
        for pack in packs {
            let path = self.path_of(pack, host);
            for (level, diagnostic) in pack
                .all_diagnostics()
                .filter(|(_, diagnostic)| can_be_known(diagnostic))
            {
                self.file.entries.push(KnownDiagnostic {
                    path: path.clone(),
                    code: diagnostic.code.to_string(),
                    title: level.and_then(|level| level.title.clone()),
                    fingerprint: fingerprint(
                        &pack.source,
                        level,
                        diagnostic,
                        Subject::of(diagnostic),
                    ),
                });
            }
        }
        self.file.entries.sort();
    }

    /// Removes the known diagnostics from `packs`. Each entry removes at most one.
    pub fn suppress(&self, packs: &mut [Pack], context: Context) -> Suppressed<'_> {
        let mut unused: HashMap<&str, HashMap<&str, Unused>> = HashMap::new();
        for entry in &self.file.entries {
            let same = unused
                .entry(&entry.code)
                .or_default()
                .entry(&entry.fingerprint)
                .or_default();
            same.total += 1;
            *same.by_path.entry(&entry.path).or_default() += 1;
        }
        let is_built_in = |code: &str| codes::ALL.iter().any(|known| known.name == code);
        let counts_whole_packs = context.settings.shard.is_none_or(|shard| shard.index == 1);
        let mut suppressed = 0;
        for may_have_moved in [false, true] {
            for pack in packs.iter_mut() {
                let path = (!may_have_moved).then(|| self.path_of(pack, context.host));
                let mut is_known = |level: Option<&Level>, diagnostic: &Diagnostic| {
                    let Some(of_code) = unused
                        .get_mut(&*diagnostic.code)
                        .filter(|_| can_be_known(diagnostic))
                    else {
                        return false;
                    };
                    // A stored baseline may have hashed a plugin's diagnostic with the solution or
                    // the par.
                    let subjects = [Subject::of(diagnostic), Subject::Solution, Subject::Par];
                    let subjects = &subjects[..if is_built_in(&diagnostic.code) { 1 } else { 3 }];
                    let is_known = subjects.iter().any(|&subject| {
                        let same = of_code.get_mut(&*fingerprint(
                            &pack.source,
                            level,
                            diagnostic,
                            subject,
                        ));
                        same.is_some_and(|same| same.take(path.as_deref()))
                    });
                    suppressed += usize::from(
                        is_known && level.map_or(counts_whole_packs, |level| !level.elsewhere),
                    );
                    is_known
                };
                pack.diagnostics
                    .retain(|diagnostic| !is_known(None, diagnostic));
                for level in &mut pack.levels {
                    let mut diagnostics = std::mem::take(&mut level.diagnostics);
                    diagnostics.retain(|diagnostic| !is_known(Some(level), diagnostic));
                    level.diagnostics = diagnostics;
                }
            }
        }
        Suppressed {
            count: suppressed,
            baseline: self,
            unused,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use puzzlepipe_api::Settings;
    use puzzlepipe_stages::Reader;

    use super::*;
    use crate::{Files, builtin};

    #[test]
    fn a_plugins_diagnostic_that_was_stored_with_its_par_is_still_suppressed() {
        let entry = r#"{"path": "in.txt", "code": "par-odd", "fingerprint": "34908cd7e9535d72259774972b3c2449"}"#;
        let host = Files::new().with(
            "known.json",
            format!(r#"{{"version": 1, "findings": [{entry}]}}"#),
        );
        let baseline = Baseline::read(Path::new("known.json"), false, &host).unwrap();
        let registry = builtin();
        let suppressed = |text: &str| {
            let mut pack = Reader::new(&registry).read(Arc::new(Source::new("in.txt", text)));
            pack.levels[0].report(Diagnostic::foreign("par-odd", Severity::Error, "odd"));
            baseline
                .suppress(
                    &mut [pack],
                    Context::new(&registry, &Settings::default(), &host),
                )
                .count
        };
        assert_eq!([suppressed("A;a.a;7"), suppressed("A;a.a;9")], [1, 0]);
    }

    #[test]
    fn a_later_version_is_refused() {
        assert!(matches!(
            crate::versioned::parse::<File>(r#"{"version": 2, "findings": []}"#, VERSION),
            Err(crate::versioned::Unusable::Version { found: 2, .. })
        ));
    }
}
