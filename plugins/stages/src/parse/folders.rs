//! Taking a folder with a level in each file as one pack.

use std::path::Path;
use std::sync::Arc;

use puzzlepipe_api::{AnyLayout, Diagnostic, Host, Level, Pack, Registry, RunError, Source, Span};

use super::reader::Reader;

/// Shifts the spans of one file to where its text is in the joined text of the folder.
struct Shift(usize);

impl Shift {
    fn span(&self, span: Option<Span>) -> Option<Span> {
        span.map(|span| Span::new(span.range().start + self.0..span.range().end + self.0))
    }

    /// A diagnostic without a span gets the start of the file, so that it still names the file.
    fn diagnostic(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.span = self.span(diagnostic.span.or(Some(Span::new(0..0))));
        diagnostic
    }

    fn level(&self, mut level: Level) -> Level {
        let spans = &mut level.spans;
        for span in [
            &mut spans.level,
            &mut spans.title,
            &mut spans.puzzle,
            &mut spans.solution,
            &mut spans.shorter,
            &mut spans.par,
        ] {
            *span = self.span(*span);
        }
        level.diagnostics = level
            .diagnostics
            .into_iter()
            .map(|diagnostic| self.diagnostic(diagnostic))
            .collect();
        level
    }
}

fn folder_of(pack: &Pack) -> &Path {
    pack.source.path().parent().unwrap_or(Path::new(""))
}

/// Reads each ambiguous file again if only one of its layouts agrees with a layout of each other file.
fn share_evidence(
    files: &mut [Pack],
    registry: &Registry,
    host: &dyn Host,
) -> Result<(), RunError> {
    let mut distinct: Vec<Vec<AnyLayout>> = Vec::new();
    for own in files
        .iter()
        .map(|file| file.layout.all())
        .filter(|own| !own.is_empty())
    {
        let is_same = |known: &Vec<AnyLayout>| {
            known
                .iter()
                .map(|layout| &layout.table)
                .eq(own.iter().map(|layout| &layout.table))
        };
        distinct.extend((!distinct.iter().any(is_same)).then(|| own.to_vec()));
    }
    for file in files
        .iter_mut()
        .filter(|file| file.layout.candidates.len() > 1)
    {
        let fits_all = |candidate: &&AnyLayout| {
            distinct
                .iter()
                .all(|other| other.iter().any(|layout| layout.agrees_with(candidate)))
        };
        if let [only] = file
            .layout
            .candidates
            .iter()
            .filter(fits_all)
            .collect::<Vec<_>>()[..]
        {
            let mut reader = Reader::like(file, registry);
            reader.options.settled = Some(only.clone());
            let read = reader.read_on(host, file.source.clone())?;
            *file = read;
        }
    }
    Ok(())
}

/// Joins `files` into one pack. Evidence from any file decides how the others are read.
fn joined(mut files: Vec<Pack>, registry: &Registry, host: &dyn Host) -> Result<Pack, RunError> {
    files.sort_by(|one, other| {
        alphanumeric_sort::compare_path(one.source.path(), other.source.path())
    });
    let subfolder = files[0]
        .subfolder
        .parent()
        .unwrap_or(Path::new(""))
        .to_owned();
    share_evidence(&mut files, registry, host)?;
    let folder = Some(folder_of(&files[0]))
        .filter(|folder| *folder != "")
        .unwrap_or(Path::new("."));
    let source = Arc::new(Source::joined(
        folder,
        files.iter().map(|file| file.source.clone()),
    ));

    let mut pack = Pack::new(source.clone());
    pack.format = files[0].format.clone();
    pack.origin = files[0].origin.clone();
    pack.game = files[0].game;
    pack.subfolder = subfolder;
    pack.read_options = files[0].read_options.clone();
    pack.layout = files
        .iter()
        .find(|file| file.layout.used.is_none())
        .unwrap_or(&files[0])
        .layout
        .clone();
    for (file, (start, _)) in files.into_iter().zip(source.parts()) {
        pack.as_read.push(Arc::new(file.clone()));
        let shift = Shift(*start);
        pack.damaged |= file.damaged;
        pack.diagnostics.extend(
            file.diagnostics
                .into_iter()
                .map(|diagnostic| shift.diagnostic(diagnostic)),
        );
        file.levels
            .into_iter()
            .for_each(|level| pack.push(shift.level(level)));
    }
    Ok(pack)
}

/// One pack for the text files of each folder and format.
pub(super) fn join(
    packs: Vec<Pack>,
    registry: &Registry,
    host: &dyn Host,
) -> Result<Vec<Pack>, RunError> {
    let is_text = |pack: &Pack| pack.game.is_some() && pack.source.binary().is_none();
    let mut groups: Vec<Vec<Pack>> = Vec::new();
    for pack in packs {
        let is_sibling = |group: &&mut Vec<Pack>| {
            is_text(&pack)
                && is_text(&group[0])
                && group[0].format == pack.format
                && folder_of(&group[0]) == folder_of(&pack)
        };
        match groups.iter_mut().rev().find(is_sibling) {
            Some(group) => group.push(pack),
            None => groups.push(vec![pack]),
        }
    }
    groups
        .into_iter()
        .map(|mut group| {
            if group.len() == 1 {
                Ok(group.remove(0))
            } else {
                joined(group, registry, host)
            }
        })
        .collect()
}
