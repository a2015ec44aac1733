//! A file with the new values of its levels.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use puzzlepipe_api::text::{PathText, count, printable};
use puzzlepipe_api::{
    Diagnostic, Edit, EditError, Field, Level, Mend, Output, Pack, Registry, Source, Span,
};

use crate::write_back::{Wanted, WriteBackError, WrittenBack, write_back};

/// One file of a pack.
pub(super) struct Rewritten {
    /// As it was read.
    pub before: Pack,
    pub after: WrittenBack,
    /// A line for each level that was mended.
    pub log: Vec<String>,
}

fn log_line(source: &Source, old: &Level, new: &Level) -> String {
    let mend = Mend::between(old, new, Field::ALL);
    let field = |(field, text): &(Field, String)| match field {
        Field::Title => "title".to_owned(),
        Field::Par => format!("par {text}"),
        _ => format!(
            "solution of {}",
            count(
                new.puzzle
                    .as_ref()
                    .and_then(|puzzle| puzzle.count_moves(text).ok())
                    .unwrap_or(0),
                "move"
            )
        ),
    };
    let mut values: Vec<String> = mend.fields.iter().map(field).collect();
    values.extend(
        mend.keys
            .iter()
            .map(|extra| format!("{} {}", extra.key, extra.value)),
    );
    values.extend(
        mend.puzzle
            .and_then(|puzzle| Some(format!("rule {}", puzzle.to_json()["rule"].as_str()?))),
    );
    let title = new
        .title
        .as_ref()
        .map(|title| format!(" {title}"))
        .unwrap_or_default();
    format!(
        "{}: {}",
        source.path().shown(),
        printable(&format!(
            "level {}{title}: new {}",
            old.index,
            values.join(" and ")
        ))
    )
}

/// A file that is no text is written anew.
fn written_anew(
    before: &Pack,
    wanted: Vec<Wanted>,
    registry: &Registry,
) -> Result<WrittenBack, WriteBackError> {
    let format = registry
        .format(before.format.as_deref().unwrap_or_default())
        .ok();
    let format = format
        .filter(|format| format.traits().writes && !format.traits().is_lossy && !before.damaged);
    let mut pack = before.clone();
    pack.levels = wanted
        .into_iter()
        .map(|wanted| wanted.level.into_owned())
        .collect();
    let mut out = Output::default();
    format
        .ok_or_else(|| EditError::no_place("the new values"))?
        .write(&pack, &mut out);
    let bytes = out.bytes().ok_or(WriteBackError::Unencodable)?;
    let read = crate::Reader::like(before, registry)
        .read(Arc::new(Source::new(before.source.path(), bytes.clone())));
    let is_held = |(read, wanted): (&Level, &Level)| {
        let mend = Mend::between(
            read,
            wanted,
            &[Field::Title, Field::Solution, Field::LevelExtra],
        );
        mend.is_empty() && read.effective_par() == wanted.effective_par()
    };
    if read.levels.len() != pack.levels.len() || !read.levels.iter().zip(&pack.levels).all(is_held)
    {
        return Err(WriteBackError::ReadsOtherwise);
    }
    Ok(WrittenBack {
        bytes,
        edits: Vec::new(),
        pack: read,
        remarks: Vec::new(),
    })
}

/// Moves places in the old text to where they are after some edits.
struct Shifts {
    /// Where each edit ends in the old text, and in the new.
    ends: Vec<(usize, usize)>,
}

impl Shifts {
    fn of(edits: &[Edit]) -> Self {
        let mut ends = vec![(0, 0)];
        for edit in edits {
            let (old_end, new_end) = ends[ends.len() - 1];
            let range = edit.span.range();
            ends.push((range.end, new_end + range.start - old_end + edit.text.len()));
        }
        Self { ends }
    }

    fn apply(&self, diagnostic: &mut Diagnostic) {
        diagnostic.span = diagnostic.span.map(|span| {
            let range = span.range();
            let last_before = self
                .ends
                .partition_point(|(old_end, _)| *old_end <= range.start)
                - 1;
            let (old_end, new_end) = self.ends[last_before];
            let start = new_end + range.start - old_end;
            Span::new(start..start + range.len())
        });
    }
}

impl Rewritten {
    /// The file that was read as `before`, with the values of `mended`. Those are by their places in it,
    /// from 0. `None` if it has them all already.
    pub fn new(
        before: Pack,
        mended: &BTreeMap<usize, &Level>,
        registry: &Registry,
    ) -> Result<Option<Self>, WriteBackError> {
        let holds = registry
            .format(before.format.as_deref().unwrap_or_default())
            .map_or(Field::ALL, |format| format.info().holds);
        let mut log = Vec::new();
        let mut wanted = Vec::new();
        for (place, old) in before.levels.iter().enumerate() {
            let new = mended
                .get(&place)
                .copied()
                .filter(|new| !Mend::between(old, new, Field::ALL).is_empty());
            if let Some(extra) = new
                .and_then(|new| new.extra.first())
                .filter(|_| !holds.contains(&Field::LevelExtra))
            {
                return Err(
                    EditError::no_place(format!("the key `{}`", printable(&extra.key))).into(),
                );
            }
            log.extend(new.map(|new| log_line(&before.source, old, new)));
            wanted.push(Wanted {
                level: Cow::Borrowed(new.unwrap_or(old)),
                home: Some(place),
            });
        }
        if log.is_empty() {
            return Ok(None);
        }
        let after = match before.source.binary() {
            Some(_) => written_anew(&before, wanted, registry)?,
            None => write_back(&before, wanted, None, registry)?,
        };
        Ok(Some(Self { before, after, log }))
    }

    /// Moves all that the stages have said of `pack` to its place in the new file.
    pub fn pass_on_to(&self, pack: &mut Pack) {
        let shifts = Shifts::of(&self.after.edits);
        pack.source = self.after.pack.source.clone();
        pack.diagnostics
            .iter_mut()
            .for_each(|diagnostic| shifts.apply(diagnostic));
        for level in &mut pack.levels {
            let place = (level.index as usize).wrapping_sub(1);
            let Some((before, after)) = self
                .before
                .levels
                .get(place)
                .zip(self.after.pack.levels.get(place))
            else {
                continue;
            };
            level.spans = after.spans;
            let is_still_said = |old: &Diagnostic| {
                after
                    .diagnostics
                    .iter()
                    .any(|new| new.message == old.message)
            };
            level
                .diagnostics
                .retain(|old| !before.diagnostics.contains(old) || is_still_said(old));
            level
                .diagnostics
                .iter_mut()
                .for_each(|diagnostic| shifts.apply(diagnostic));
        }
    }
}
