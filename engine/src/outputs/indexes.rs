//! The index that some formats keep of the packs in a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::pending::IndexLine;
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Context, Diagnostic, FolderIndex, Format, Output, PendingFile, Run, RunError, Source,
};

/// The new lines for one index.
struct Listing<'a> {
    index: &'a dyn FolderIndex,
    folder: &'a Path,
    /// The first of the listed files.
    first: &'a PendingFile,
    lines: Vec<&'a IndexLine>,
}

fn listings<'a>(run: &'a Run, context: Context<'a>) -> Vec<Listing<'a>> {
    let mut listings = BTreeMap::new();
    for file in &run.files {
        let Some(line) = &file.index_line else {
            continue;
        };
        let Some(index) = context
            .registry
            .format(&line.format)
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

/// An index that is to be written.
struct IndexFile {
    file: PendingFile,
    /// Warnings about kept lines whose packs no longer exist.
    warnings: Vec<Diagnostic>,
}

/// The names of the files that `folder` will have.
fn names_after_writing(folder: &Path, run: &Run, context: Context) -> Vec<PathBuf> {
    let old = context.host.files_in(folder, 1).into_iter().flatten();
    let new = run
        .files
        .iter()
        .filter(|file| file.path.parent() == Some(folder));
    old.chain(new.filter_map(|file| file.path.file_name().map(PathBuf::from)))
        .collect()
}

fn index_file(mut listing: Listing, run: &Run, context: Context) -> Result<IndexFile, RunError> {
    let name = listing.index.file_name();
    let found = context.host.find_in(listing.folder, name);
    let was_checked = found
        .as_ref()
        .is_some_and(|path| context.host.is_input(path));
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
    let mut out = Output::new(listing.lines[0].options.clone());
    out.text = listing.index.write(&lines, existing.as_ref());
    let Some(bytes) = out.bytes() else {
        return Err(RunError::Usage(format!(
            "{} has a character that the encoding lacks",
            path.shown()
        )));
    };
    let mut warnings = Vec::new();
    if !was_checked {
        let names = names_after_writing(listing.folder, run, context);
        warnings = listing
            .index
            .lines_without_file(&Source::new(&path, out.text), &names);
    }
    let mut file = PendingFile::new(path, bytes, listing.first.from.clone());
    file.is_update = true;
    file.exact_line_endings = listing.first.exact_line_endings;
    Ok(IndexFile { file, warnings })
}

/// Adds to `run` the indexes for its files. A pack that is not written keeps its existing line.
pub fn add_indexes(run: &mut Run, context: Context) -> Result<(), RunError> {
    let mut indexes = Vec::new();
    for listing in listings(run, context) {
        indexes.push(index_file(listing, run, context)?);
    }
    for IndexFile { file, warnings } in indexes {
        let mut packs = run.packs.iter_mut();
        if let Some(pack) = packs.find(|pack| Arc::ptr_eq(&pack.source, &file.from)) {
            pack.diagnostics.extend(warnings);
        }
        run.files.push(file);
    }
    Ok(())
}
