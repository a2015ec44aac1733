//! Turning files, folders and globs into a list of files.

use std::path::{Component, Path, PathBuf};

use globset::GlobBuilder;
use puzzlepipe_api::RunError;
use walkdir::WalkDir;

/// Files of these kinds in a folder are never packs, even if they quote one.
const OTHER_EXTENSIONS: [&str; 20] = [
    "bak", "css", "gif", "gz", "htm", "html", "jpg", "js", "lock", "log", "md", "orig", "png", "py", "rs",
    "sarif", "sh", "toml", "xml", "yml",
];

/// A file to read.
pub(super) struct Found {
    pub path: PathBuf,
    /// The folders between the input and the file.
    pub subfolder: PathBuf,
    /// Whether the user named this very file.
    pub named: bool,
}

pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_pattern(part: &Component) -> bool {
    part.as_os_str().to_string_lossy().contains(['*', '?', '[', '{'])
}

fn matcher(pattern: &Path) -> Result<globset::GlobMatcher, String> {
    let pattern = pattern.to_string_lossy();
    let glob = GlobBuilder::new(&pattern).literal_separator(true).case_insensitive(true).build();
    glob.map(|glob| glob.compile_matcher()).map_err(|error| error.to_string())
}

/// The files under `root`, in the order of their names, without hidden ones.
fn walk(root: &Path, depth: usize, failures: &mut Vec<RunError>) -> Vec<(PathBuf, PathBuf)> {
    let start = if root.as_os_str().is_empty() { Path::new(".") } else { root };
    let walker = WalkDir::new(start)
        .follow_links(true)
        .max_depth(depth)
        .sort_by(|a, b| a.file_name().cmp(b.file_name()));
    let shown = walker
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files = Vec::new();
    for entry in shown.take_while(|_| !puzzlepipe_api::interrupted()) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let inside = entry.path().strip_prefix(start).unwrap_or(entry.path());
                files.push((root.join(inside), inside.to_owned()));
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(start).to_owned();
                failures.extend(error.into_io_error().map(RunError::reading(path)));
            }
        }
    }
    files
}

/// The files that `input` stands for. Paths that can't be read go to `failures`.
pub(super) fn files(base: &Path, input: &Path, failures: &mut Vec<RunError>) -> Vec<Found> {
    let path = if input == "-" { input.to_owned() } else { base.join(input) };
    let plain_parts = input.components().take_while(|part| !is_pattern(part)).count();
    let pattern: PathBuf = input.components().skip(plain_parts).collect();
    let mut files = if path.is_dir() && input != "-" {
        walk(&path, usize::MAX, failures)
    } else if let Some(matcher) =
        matcher(&pattern).ok().filter(|_| !path.exists() && pattern != Path::new(""))
    {
        let root = base.join(input.components().take(plain_parts).collect::<PathBuf>());
        let depth =
            if pattern.to_string_lossy().contains("**") { usize::MAX } else { pattern.components().count() };
        walk(&root, depth, failures).into_iter().filter(|(_, inside)| matcher.is_match(inside)).collect()
    } else {
        return vec![Found { path, subfolder: PathBuf::new(), named: true }];
    };
    let is_asked_for = |path: &Path| extension(path) == extension(&pattern);
    files.retain(|(path, _)| !OTHER_EXTENSIONS.contains(&extension(path).as_str()) || is_asked_for(path));
    let found = |(path, inside): (PathBuf, PathBuf)| Found {
        path,
        subfolder: inside.parent().unwrap_or(&inside).to_owned(),
        named: false,
    };
    files.into_iter().map(found).collect()
}

/// The file called `name`, in any letter case, in `folder`.
pub(crate) fn sibling(folder: &Path, name: &str) -> Option<PathBuf> {
    let entries =
        std::fs::read_dir(if folder.as_os_str().is_empty() { Path::new(".") } else { folder }).ok()?;
    entries
        .flatten()
        .map(|entry| entry.file_name())
        .filter(|file| file.eq_ignore_ascii_case(name))
        .max()
        .map(|file| folder.join(file))
}
