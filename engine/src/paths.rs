//! Paths as reports and baselines spell them.

use std::path::Path;

use puzzlepipe_api::Host;
use puzzlepipe_api::text::PathText;

/// `path` as seen from the folder `from`.
pub(crate) fn relative(path: &Path, from: &Path, host: &dyn Host) -> String {
    let relative = pathdiff::diff_paths(host.resolve(path), host.resolve(from));
    relative.as_deref().unwrap_or(path).portable()
}
