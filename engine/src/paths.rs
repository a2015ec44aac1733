//! Paths as reports and baselines spell them.

use std::path::{MAIN_SEPARATOR, Path};

use puzzlepipe_api::Host;

/// `path` with `/` between its parts, so that a report is the same on every system.
pub(crate) fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// `path` as seen from the folder `from`.
pub(crate) fn relative(path: &Path, from: &Path, host: &dyn Host) -> String {
    let relative = pathdiff::diff_paths(host.resolve(path), host.resolve(from));
    portable(relative.as_deref().unwrap_or(path))
}
