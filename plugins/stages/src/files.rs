//! The first half of replacing a file atomically.

use std::path::Path;
use std::{fs, io};

use tempfile::NamedTempFile;

/// A hidden file in the folder of `path`, which is made if need be. It has the permissions that `path` has or
/// would get, and is removed unless it is persisted.
pub fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let create = |path: &Path| fs::OpenOptions::new().write(true).create_new(true).open(path);
    let file = tempfile::Builder::new().prefix(".puzzlepipe-").make_in(folder, create)?;
    if let Ok(existing) = fs::metadata(path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(file)
}
