//! The index that some formats keep of the packs in a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::emitted::{IndexLine, Origin};
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Context, Diagnostic, FolderIndex, Format, Output, PendingFile, Run, RunError, Source,
};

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
            .format(&origin.format)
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

/// An index that is to be written.
struct IndexFile {
    file: PendingFile,
    origin: Origin,
    /// About the lines that it has kept, and whose packs are gone.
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
    let mut warnings = Vec::new();
    if !was_checked {
        let names = names_after_writing(listing.folder, run, context);
        warnings = listing
            .index
            .lines_without_file(&Source::new(&path, out.text), &names);
    }
    let file = PendingFile {
        path,
        bytes,
        from: first_file.from.clone(),
    };
    Ok(IndexFile {
        file,
        origin,
        warnings,
    })
}

/// Adds the indexes of the files in `run` to them. A pack that is not written keeps the line that
/// it has.
pub fn add_indexes(run: &mut Run, context: Context) -> Result<(), RunError> {
    let mut indexes = Vec::new();
    for listing in listings(run, context) {
        indexes.push(index_file(listing, run, context)?);
    }
    for IndexFile {
        file,
        origin,
        warnings,
    } in indexes
    {
        let mut packs = run.packs.iter_mut();
        if let Some(pack) = packs.find(|pack| Arc::ptr_eq(&pack.source, &file.from)) {
            pack.diagnostics.extend(warnings);
        }
        run.origins.insert(file.path.clone(), origin);
        run.files.push(file);
    }
    Ok(())
}
