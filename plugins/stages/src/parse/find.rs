//! Turning files, folders and globs into a list of files.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use puzzlepipe_api::{Context, Host, PathKind, Registry, RunError};

/// Files of these kinds in a folder are never packs, even if they quote one.
const OTHER_EXTENSIONS: [&str; 23] = [
    "bak", "css", "gif", "gz", "htm", "html", "jpeg", "jpg", "js", "lock", "log", "md", "orig",
    "png", "py", "rs", "sarif", "sh", "svg", "toml", "webp", "xml", "yml",
];

/// A file to read.
pub(super) struct Found {
    pub path: PathBuf,
    /// The folders between the input and the file.
    pub subfolder: PathBuf,
    /// Whether the user named this very file.
    pub named: bool,
    /// Whether a glob names its extension.
    pub is_asked_for: bool,
}

pub(super) fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// A Windows prefix such as `\\?\C:` is none.
fn is_pattern(part: &Component) -> bool {
    matches!(part, Component::Normal(name) if name.to_string_lossy().contains(['*', '?', '[', '{']))
}

fn matcher(pattern: &Path) -> Option<GlobMatcher> {
    // A browser is given its files by name, and the matcher would be a tenth of its module.
    if cfg!(target_family = "wasm") {
        return None;
    }
    let pattern = pattern.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let glob = GlobBuilder::new(&pattern)
        .literal_separator(true)
        .case_insensitive(true)
        .build();
    Some(glob.ok()?.compile_matcher())
}

/// Where to look for the files of an input that is a folder or a glob.
struct Search {
    folder: PathBuf,
    depth: usize,
    glob: Option<GlobMatcher>,
}

impl Search {
    /// `None` if the input names one file. A file that exists is never taken for a glob.
    fn of(base: &Path, input: &Path, host: &dyn Host) -> Option<Self> {
        let path = base.join(input);
        match host.kind(&path) {
            Ok(PathKind::Folder) => {
                return Some(Self {
                    folder: path,
                    depth: usize::MAX,
                    glob: None,
                });
            }
            Ok(_) => return None,
            Err(_) => {}
        }
        let plain: PathBuf = input
            .components()
            .take_while(|part| !is_pattern(part))
            .collect();
        let pattern = input
            .strip_prefix(&plain)
            .ok()
            .filter(|pattern| *pattern != "")?;
        let is_recursive = pattern.to_string_lossy().contains("**");
        Some(Self {
            folder: base.join(&plain),
            depth: if is_recursive {
                usize::MAX
            } else {
                pattern.components().count()
            },
            glob: Some(matcher(pattern)?),
        })
    }

    fn wants(&self, file: &Path, registry: &Registry) -> bool {
        let extension_of_file = extension(file);
        let is_claimed = || {
            registry.formats().any(|format| {
                format.can_read() && format.info().extensions.contains(&&*extension_of_file)
            })
        };
        let may_be_pack = !OTHER_EXTENSIONS.contains(&extension_of_file.as_str()) || is_claimed();
        let Some(glob) = &self.glob else {
            return may_be_pack;
        };
        glob.is_match(file) && (may_be_pack || self.asks_for(file))
    }

    fn asks_for(&self, file: &Path) -> bool {
        self.glob
            .as_ref()
            .is_some_and(|glob| extension(file) == extension(Path::new(glob.glob().glob())))
    }
}

/// The files that `input` stands for, and the paths below it that can't be read.
pub(super) fn files(input: &Path, context: Context) -> Vec<Result<Found, RunError>> {
    let base = &context.settings.base;
    let host = context.host;
    let named = |path| {
        vec![Ok(Found {
            path,
            subfolder: PathBuf::new(),
            named: true,
            is_asked_for: true,
        })]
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
        is_asked_for: search.asks_for(&file),
    };
    let mut files = host.files_in(&search.folder, search.depth);
    files.retain(|file| {
        file.as_ref()
            .map_or(true, |file| search.wants(file, context.registry))
    });
    files.into_iter().map(|file| file.map(found)).collect()
}
