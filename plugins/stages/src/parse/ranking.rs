//! Which format a file is in, by its content and by its extension.

use std::cmp::Reverse;
use std::path::Path;

use puzzlepipe_api::{Format, Registry, Source};

pub(super) fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// The formats that can be read and that use the extension of `path`.
pub(super) fn by_extension<'a>(
    path: &Path,
    registry: &'a Registry,
) -> impl Iterator<Item = &'a dyn Format> {
    let path = path.to_owned();
    registry
        .formats()
        .filter(move |format| format.traits().reads && format.has_extension_of(&path))
}

/// Orders the formats that claim a source: by score, and then by their place in the registry.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    score: u8,
    place: usize,
}

/// The format with the highest score for `source`. The one registered last wins a tie.
pub(crate) fn by_content<'a>(source: &Source, registry: &'a Registry) -> Option<&'a dyn Format> {
    let readers = registry.formats().filter(|format| format.traits().reads);
    let mut readers: Vec<_> = readers.enumerate().collect();
    // Those that can score highest go first, so that the others can often be skipped.
    readers.sort_by_key(|(_, format)| Reverse(format.highest_score()));
    let mut best = None;
    // A score of 0 means that the format does not recognise the source.
    let mut needed = Rank { score: 1, place: 0 };
    for (place, format) in readers {
        let rank_of = |score| Rank { score, place };
        if rank_of(format.highest_score()) < needed || source.cancel().is_interrupted() {
            continue;
        }
        let rank = rank_of(format.sniff(source));
        if rank >= needed {
            best = Some(format);
            needed = rank;
        }
    }
    best
}

/// The format that `source` resembles most, and how much, if it resembles any.
pub(super) fn most_alike<'a>(
    source: &Source,
    registry: &'a Registry,
) -> Option<(u8, &'a dyn Format)> {
    let readers = registry.formats().filter(|format| format.traits().reads);
    let scored = readers.map(|format| (format.resembles(source), format));
    scored
        .filter(|(score, _)| *score > 0)
        .max_by_key(|(score, _)| *score)
}

/// The format that the extension of `path` implies, unless the extension is a general one such as
/// `.txt`.
pub(super) fn by_telling_extension<'a>(
    path: &Path,
    registry: &'a Registry,
) -> Option<&'a dyn Format> {
    let is_telling = ![
        "txt", "json", "csv", "yaml", "yml", "asset", "js", "ts", "py",
    ]
    .contains(&&*extension(path));
    by_extension(path, registry).next().filter(|_| is_telling)
}

/// The format whose reader best explains what is wrong with a text that no format recognises.
pub(super) fn nearest<'a>(source: &Source, registry: &'a Registry) -> Option<&'a dyn Format> {
    by_telling_extension(source.path(), registry).or_else(|| Some(most_alike(source, registry)?.1))
}
