//! Turning files, folders and globs into a list of files.

use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use puzzlepipe_api::text::{PathText, quoted};
use puzzlepipe_api::{Context, Host, OptionError, ParseSettings, PathKind, Registry, RunError};

use super::ranking::extension;
use super::skipping::{self, Skipped};
use crate::options::MAX_GLOB_BYTES;

/// A file to read.
pub(super) struct Found {
    pub path: PathBuf,
    /// The folders between the input and the file.
    pub subfolder: PathBuf,
    /// Whether the user named this very file.
    pub named: bool,
    /// The path as the host resolves it. It is filled in once the files of all inputs are known.
    pub resolved: PathBuf,
    /// Whether a glob names its extension.
    pub is_asked_for: bool,
}

/// Whether a part of a path has wildcards. The `?` in a Windows prefix such as `\\?\C:` is not one.
fn is_pattern(part: &Component) -> bool {
    matches!(part, Component::Normal(name) if name.to_string_lossy().contains(['*', '?', '[', '{']))
}

fn matcher(pattern: &Path) -> Option<GlobSet> {
    // A browser is given its files by name, and the matcher would be a tenth of its module.
    if cfg!(all(target_family = "wasm", not(feature = "configs"))) {
        return None;
    }
    let pattern = Some(pattern.portable()).filter(|pattern| pattern.len() <= MAX_GLOB_BYTES)?;
    let glob = GlobBuilder::new(&pattern)
        .literal_separator(true)
        .case_insensitive(true)
        .build();
    // A set reports a pattern that is too complex, where a single matcher would panic.
    GlobSet::new([glob.ok()?]).ok()
}

pub(super) fn without_dots(path: &Path) -> PathBuf {
    path.components()
        .filter(|part| *part != Component::CurDir)
        .collect()
}

/// The globs of `exclude`, each for paths from the config's folder.
pub(super) struct Excluded(Vec<GlobSet>);

impl Excluded {
    pub fn new(patterns: &[String]) -> Result<Self, OptionError> {
        let compile = |pattern: &String| {
            // As in `.gitignore`, a bare name counts in every folder.
            let from_base = match pattern.trim_end_matches('/') {
                path if path.contains('/') => without_dots(Path::new(path)),
                name => Path::new("**").join(name),
            };
            matcher(&from_base).ok_or_else(|| {
                OptionError::new("exclude", format!("{} is not a glob", quoted(pattern)))
            })
        };
        patterns
            .iter()
            .map(compile)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// Whether a glob matches `file`, or a folder that contains it.
    fn has(&self, file: &Path) -> bool {
        self.0
            .iter()
            .any(|glob| file.ancestors().any(|path| glob.is_match(path)))
    }
}

/// The folders of a glob before its first wildcard; all of a path that has none.
pub fn before_wildcards(input: &Path) -> PathBuf {
    input
        .components()
        .take_while(|part| !is_pattern(part))
        .collect()
}

/// Whether `input`, which is a file, a folder or a glob, includes the file at the resolved path
/// `file`.
fn takes_in(input: &Path, file: &Path, host: &dyn Host) -> bool {
    let plain = before_wildcards(input);
    let Ok(below) = file.strip_prefix(host.resolve(&Path::new(".").join(&plain))) else {
        return false;
    };
    let pattern = input.strip_prefix(&plain).unwrap_or(input);
    pattern == ""
        || host.resolve(input) == file
        || matcher(pattern).is_some_and(|glob| glob.is_match(below))
}

/// Whether `reading` is for the file at the resolved path `file`.
pub(super) fn covers(reading: &ParseSettings, file: &Path, host: &dyn Host) -> bool {
    reading
        .inputs
        .as_ref()
        .is_none_or(|inputs| inputs.iter().any(|input| takes_in(input, file, host)))
}

/// Whether `reading` may cover some of the files at `path`.
pub fn overlaps(reading: &ParseSettings, path: &Path, host: &dyn Host) -> bool {
    let folder_of = |path: &Path| host.resolve(&Path::new(".").join(before_wildcards(path)));
    let named = folder_of(path);
    reading
        .inputs
        .iter()
        .flatten()
        .map(|input| folder_of(input))
        .any(|input| input.starts_with(&named) || named.starts_with(&input))
}

/// The format whose `files` match the resolved path `file`.
pub(super) fn declared_for<'a>(file: &Path, registry: &'a Registry) -> Option<&'a str> {
    let mut readers = registry.formats().filter(|format| format.traits().reads);
    readers
        .find(|format| format.is_declared_for(file))
        .map(|format| format.name())
}

/// Where to look for the files of an input that is a folder or a glob.
struct Search {
    folder: PathBuf,
    depth: usize,
    glob: Option<GlobSet>,
    /// The extension that the glob ends in, or else empty.
    extension: String,
}

impl Search {
    /// The search for `input`, or `None` if it names one file. The name of an existing file is
    /// never treated as a glob.
    fn of(base: &Path, input: &Path, host: &dyn Host) -> Option<Self> {
        let path = base.join(input);
        match host.kind(&path) {
            Ok(PathKind::Folder) => {
                return Some(Self {
                    folder: path,
                    depth: usize::MAX,
                    glob: None,
                    extension: String::new(),
                });
            }
            Ok(_) => return None,
            Err(_) => {}
        }
        let plain = before_wildcards(input);
        let pattern = input
            .strip_prefix(&plain)
            .ok()
            .filter(|pattern| *pattern != "")?;
        let is_recursive = pattern.portable().contains("**");
        Some(Self {
            folder: base.join(&plain),
            depth: if is_recursive {
                usize::MAX
            } else {
                pattern.components().count()
            },
            glob: Some(matcher(pattern)?),
            extension: extension(pattern),
        })
    }

    fn is_match(&self, file: &Path) -> bool {
        self.glob.as_ref().is_none_or(|glob| glob.is_match(file))
    }

    /// Why the name of `file` rules it out, if it does.
    fn skipped_by_name(&self, file: &Path, context: Context) -> Option<Skipped> {
        if self.asks_for(file) {
            None
        } else if skipping::is_backup(file) {
            Some(Skipped::Backup)
        } else {
            skipping::is_other_kind(file, context.registry).then_some(Skipped::OtherKind)
        }
    }

    fn asks_for(&self, file: &Path) -> bool {
        !self.extension.is_empty() && self.extension == extension(file)
    }
}

/// The files that `input` matches, relative to `base`, and an error for each path below it that
/// can't be read. Returns `None` if nothing matches.
pub(super) fn files(
    base: &Path,
    input: &Path,
    excluded: &Excluded,
    context: Context,
) -> Option<Vec<Result<Found, RunError>>> {
    let host = context.host;
    let named = |path| {
        Some(vec![Ok(Found {
            path,
            subfolder: PathBuf::new(),
            named: true,
            resolved: PathBuf::new(),
            is_asked_for: true,
        })])
    };
    if input == "-" {
        return named(input.to_owned());
    }
    let Some(search) = Search::of(base, input, host) else {
        return named(base.join(input));
    };
    let found = |file: PathBuf| Found {
        path: search.folder.join(&file),
        subfolder: file.parent().unwrap_or(&file).to_owned(),
        named: false,
        resolved: PathBuf::new(),
        is_asked_for: search.asks_for(&file),
    };
    // The folder as the globs of `exclude` would spell it.
    let [folder, config] =
        [&search.folder, &context.settings.base].map(|folder| host.resolve(folder));
    let spelled = search
        .folder
        .strip_prefix(&context.settings.base)
        .ok()
        .filter(|path| !path.starts_with("..") && path.is_relative());
    let from_config = without_dots(
        spelled
            .or(folder.strip_prefix(&config).ok())
            .unwrap_or(&search.folder),
    );
    let is_excluded = |file: &Path| excluded.has(&from_config.join(file));
    // A link to a file that was not followed is an error only if that file would have been read.
    let name_of = |file: &Result<PathBuf, RunError>| match file {
        Ok(file) => Some(file.clone()),
        Err(RunError::Link {
            path,
            is_folder: false,
        }) => path.strip_prefix(&search.folder).ok().map(Path::to_owned),
        Err(_) => None,
    };
    let is_wanted = |file: &Result<PathBuf, RunError>| match file {
        _ if let Some(file) = &name_of(file) => {
            let skipped = is_excluded(file).then_some(Skipped::Excluded).or_else(|| {
                search
                    .skipped_by_name(file, context)
                    .filter(|_| declared_for(&folder.join(file), context.registry).is_none())
            });
            skipped
                .inspect(|skipped| skipped.trace(&search.folder.join(file)))
                .is_none()
        }
        Err(
            RunError::Io { path, .. }
            | RunError::Forbidden { path, .. }
            | RunError::Link { path, .. },
        ) => !path.strip_prefix(&search.folder).is_ok_and(is_excluded),
        _ => true,
    };
    let mut files = host.unignored_files_in(&search.folder, search.depth);
    files.retain(|file| name_of(file).is_none_or(|file| search.is_match(&file)));
    if files.is_empty() {
        return None;
    }
    files.retain(is_wanted);
    Some(files.into_iter().map(|file| file.map(found)).collect())
}
