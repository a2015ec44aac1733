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
    first: &'a PendingFile,
    lines: Vec<&'a IndexLine>,
}

fn listings<'a>(run: &'a Run, context: Context<'a>) -> Vec<Listing<'a>> {
    let mut listings = BTreeMap::new();
    for file in &run.files {
        let Some(line) = run
            .origins
            .get(&file.path)
            .and_then(|origin| origin.index_line.as_ref())
        else {
            continue;
        };
        let Some(index) = context
            .registry
            .format(line.format)
            .ok()
            .and_then(Format::index)
        else {
            continue;
        };
        let folder = file.path.parent().unwrap_or(Path::new(""));
        let empty = Listing {
            index,
            folder,
            first: file,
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
    let mut out = Output::new(
        listing
            .lines
            .first()
            .map(|line| line.options.clone())
            .unwrap_or_default(),
    );
    out.text = listing.index.write(&lines, existing.as_ref());
    let Some(bytes) = out.bytes() else {
        return Err(RunError::Usage(format!(
            "{} has a character that the encoding lacks",
            path.shown()
        )));
    };
    let origin = Origin {
        is_index: true,
        ..Origin::default()
    };
    Ok((
        PendingFile {
            path,
            bytes,
            from: listing.first.from.clone(),
        },
        origin,
    ))
}

/// Adds the indexes of the files in `run` to them. A pack that is not written keeps the line that
/// it has.
pub fn add_indexes(run: &mut Run, context: Context) -> Result<(), RunError> {
    let mut indexes = Vec::new();
    for listing in listings(run, context) {
        let exact_line_endings = run
            .origins
            .get(&listing.first.path)
            .is_some_and(|first| first.exact_line_endings);
        let (file, origin) = index_file(listing, context)?;
        indexes.push((
            file,
            Origin {
                exact_line_endings,
                ..origin
            },
        ));
    }
    for (file, origin) in indexes {
        run.origins.insert(file.path.clone(), origin);
        run.files.push(file);
    }
    Ok(())
}
