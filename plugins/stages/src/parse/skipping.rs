//! Which of the files in a folder are packs. A file that is named is always read.

use std::path::Path;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Format, NEARLY_FITS, Registry, Source};

use super::ranking::{by_content, by_extension, by_telling_extension, extension, most_alike};

/// Files of these kinds are never packs, even if they quote one.
const OTHER_EXTENSIONS: [&str; 28] = [
    "cjs", "css", "cts", "gif", "gz", "htm", "html", "jpeg", "jpg", "js", "jsx", "lock", "log",
    "md", "meta", "mjs", "mts", "png", "py", "rs", "sarif", "sh", "svg", "toml", "ts", "tsx",
    "webp", "xml",
];
/// How editors and merge tools end the names of their copies.
const BACKUP_ENDINGS: [&str; 9] = [
    "~", "#", ".bak", ".old", ".orig", ".rej", ".save", ".swp", ".tmp",
];
/// Files with these names may show a level as an example.
const NOTE_STEMS: [&str; 10] = [
    "authors",
    "changelog",
    "copying",
    "credits",
    "licence",
    "license",
    "notes",
    "package",
    "readme",
    "requirements",
];

/// Why a file is not read as a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Skipped {
    #[error("`exclude` names it")]
    Excluded,
    #[error("it is an editor's backup")]
    Backup,
    #[error("files of its kind are read only when they are named")]
    OtherKind,
    #[error("it is {0}")]
    Record(&'static str),
    #[error("it has the name of a note, and is no whole pack")]
    Note,
    #[error("it comes near no format")]
    NoFormat,
    /// The file is mentioned to the user, since it could be a pack in a shape that no reader knows.
    #[error("it has something of a pack, but fits no format")]
    Doubtful,
}

impl Skipped {
    /// Lists the file under `-v`.
    pub fn trace(self, path: &Path) {
        tracing::info!("skipped {}: {self}", path.shown());
    }
}

pub(super) fn is_backup(path: &Path) -> bool {
    let name = path.portable().to_lowercase();
    BACKUP_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether the extension of `path` says that it is no pack.
pub(super) fn is_other_kind(path: &Path, registry: &Registry) -> bool {
    OTHER_EXTENSIONS.contains(&&*extension(path)) && by_extension(path, registry).next().is_none()
}

fn has_name_of_note(source: &Source) -> bool {
    NOTE_STEMS.contains(&&*source.stem().to_lowercase())
}

/// The format that `source` fits or nearly fits, by what it holds.
fn format_by_content<'a>(
    source: &Source,
    registry: &'a Registry,
) -> Result<&'a dyn Format, Skipped> {
    if let Some(kind) = registry.kind_of_record(source) {
        return Err(Skipped::Record(kind));
    }
    match by_content(source, registry) {
        Some(format) => Ok(format),
        None if has_name_of_note(source) => Err(Skipped::Note),
        None => match most_alike(source, registry) {
            Some((score, format)) if score >= NEARLY_FITS => Ok(format),
            Some(_) => Err(Skipped::Doubtful),
            None => Err(Skipped::NoFormat),
        },
    }
}

/// Whether `source` holds levels, or something that was meant as levels.
pub fn holds_a_pack(source: &Source, registry: &Registry) -> bool {
    let may_quote_levels = source.binary().is_none() && is_other_kind(source.path(), registry);
    !may_quote_levels && format_by_content(source, registry).is_ok()
}

/// Fails with the reason if a file that was found in a folder should be skipped. `is_asked_for`
/// says that a glob names its extension.
pub(super) fn check(
    source: &Source,
    is_asked_for: bool,
    registry: &Registry,
) -> Result<(), Skipped> {
    let path = source.path();
    match format_by_content(source, registry) {
        Ok(format) if is_asked_for || format.traits().is_found_in_folders => Ok(()),
        Ok(_) => Err(Skipped::OtherKind),
        Err(Skipped::NoFormat | Skipped::Doubtful)
            if by_extension(path, registry).next().is_some() =>
        {
            // A pack that is cut short or garbled has no text to show that it is something else.
            let has_text = !source.text().trim().is_empty();
            if has_text && by_telling_extension(path, registry).is_none() {
                Err(Skipped::Doubtful)
            } else {
                Ok(())
            }
        }
        Err(reason) => Err(reason),
    }
}
