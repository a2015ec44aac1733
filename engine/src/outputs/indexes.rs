//! The index that some formats keep of the packs in a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use puzzlepipe_api::emitted::{IndexLine, Origin};
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Context, FolderIndex, Format, Output, PendingFile, Run, RunError};

/// The new lines for one index.
struct Listing<'a> {
    index: &'a dyn FolderIndex,
    folder: &'a Path,
    /// The first of the listed files, and how it was made. The index is written in the same way.
    first: (&'a PendingFile, &'a Origin),
    lines: Vec<&'a IndexLine>,
}

fn listings<'a>(run: &'a Run, context: Context<'a>) -> Vec<Listing<'a>> {
    let mut listings = BTreeMap::new();
    for file in &run.files {
        let Some(origin) = run.origins.get(&file.path) else {
            continue;
        };
        let Some(line) = &origin.index_line else {
            continue;
        };
        let Some(index) = context
            .registry
            .format(origin.format)
            .ok()
            .and_then(Format::index)
        else {
            continue;
        };
        let folder = file.path.parent().unwrap_or(Path::new(""));
        let empty = Listing {
            index,
            folder,
            first: (file, origin),
            lines: Vec::new(),
        };
        listings
            .entry((folder, index.file_name()))
            .or_insert(empty)
            .lines
            .push(line);
    }
    listings.into_values().collect()
}

/// The indexes that [`add_indexes`] is going to read and to replace.
pub fn index_paths(run: &Run, context: Context) -> Vec<PathBuf> {
    listings(run, context)
        .iter()
        .map(|listing| listing.folder.join(listing.index.file_name()))
        .collect()
}

fn index_file(mut listing: Listing, context: Context) -> Result<(PendingFile, Origin), RunError> {
    let name = listing.index.file_name();
    let found = context.host.find_in(listing.folder, name);
    let existing = found
        .as_ref()
        .map(|path| context.host.read_source(path))
        .transpose()?;
    let path = found.unwrap_or_else(|| listing.folder.join(name));
    if existing
        .as_ref()
        .is_some_and(|existing| existing.binary().is_some())
    {
        return Err(RunError::Usage(format!(
            "{} is not text, so no line can be added to it",
            path.shown()
        )));
    }
    listing
        .lines
        .sort_by_key(|line| line.place.unwrap_or(usize::MAX));
    let lines: Vec<String> = listing.lines.iter().map(|line| line.text.clone()).collect();
    let (first_file, first_origin) = listing.first;
    let mut out = Output::new(first_origin.options.clone());
    out.text = listing.index.write(&lines, existing.as_ref());
    let Some(bytes) = out.bytes() else {
        return Err(RunError::Usage(format!(
            "{} has a character that the encoding lacks",
            path.shown()
        )));
    };
    let origin = Origin {
        is_index: true,
        exact_line_endings: first_origin.exact_line_endings,
        ..Origin::default()
    };
    Ok((
        PendingFile {
            path,
            bytes,
            from: first_file.from.clone(),
        },
        origin,
    ))
}

/// Adds the indexes of the files in `run` to them. A pack that is not written keeps the line that
/// it has.
pub fn add_indexes(run: &mut Run, context: Context) -> Result<(), RunError> {
    let mut indexes = Vec::new();
    for listing in listings(run, context) {
        indexes.push(index_file(listing, context)?);
    }
    for (file, origin) in indexes {
        run.origins.insert(file.path.clone(), origin);
        run.files.push(file);
    }
    Ok(())
}
