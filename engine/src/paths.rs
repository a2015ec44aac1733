//! Paths as reports and baselines spell them.

use std::path::{MAIN_SEPARATOR, Path};

use puzzlepipe_api::Host;

/// `path` as seen from the folder `from`, with `/` between its parts.
pub(crate) fn relative(path: &Path, from: &Path, host: &dyn Host) -> String {
    let relative = pathdiff::diff_paths(host.resolve(path), host.resolve(from));
    relative
        .as_deref()
        .unwrap_or(path)
        .to_string_lossy()
        .replace(MAIN_SEPARATOR, "/")
}
