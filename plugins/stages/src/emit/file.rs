//! Making the bytes of one output file, and recording what went into it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use puzzlepipe_api::emitted::{IndexLine, Origin, Part, WrittenLevel};
use puzzlepipe_api::text::{PathText, count};
use puzzlepipe_api::{
    Context, Cutoff, Diagnostic, Field, MemoryPool, Output, Pack, Run, RunError, Severity, Source,
    WriteOptions, codes,
};

use super::into_text;
use super::options::Emit;
use super::targets::{Place, Target};
use super::view::{self, Solutions};
use crate::parse::by_content;

/// One file in the making.
pub(super) struct Draft<'a> {
    emit: &'a Emit,
    target: &'a Target<'a>,
    context: Context<'a>,
    options: WriteOptions,
    memory: MemoryPool,

    /// Whether it gets a line in its folder's index.
    is_indexed: bool,
    /// The levels that can't be read or written, by their number in the target, from 0.
    left_out: BTreeSet<u32>,
}

/// What a writer made.
struct Written {
    out: Output,
    index_line: Option<String>,
    /// The file whose text it has kept.
    written_into: Option<Arc<Source>>,
}

impl<'a> Draft<'a> {
    pub fn new(
        emit: &'a Emit,
        target: &'a Target<'a>,
        run: &Run,
        is_indexed: bool,
        context: Context<'a>,
    ) -> Self {
        let numbered = target.levels.iter().zip(0..);
        let damaged =
            numbered.filter(|(place, _)| run.packs[place.pack].levels[place.level].damaged);
        Self {
            emit,
            target,
            context,
            options: emit.write_options(context),
            memory: run.memory.clone(),

            is_indexed,
            left_out: damaged.map(|(_, number)| number).collect(),
        }
    }

    fn kept(&self) -> impl Iterator<Item = (Place, u32)> {
        let numbered = self.target.levels.iter().copied().zip(0..);
        numbered.filter(|(_, number)| !self.left_out.contains(number))
    }

    /// The pack that the writer is shown.
    fn view(&self, packs: &[Pack], out: &mut Output) -> Pack {
        let first = &packs[self.target.packs[0]];
        let sources = self.target.packs.iter().map(|&at| &packs[at]);
        let members: Vec<&Pack> = sources.filter(|pack| pack.game.is_some()).collect();
        let mut view = Pack::new(first.source.clone());
        if self.emit.join || self.emit.max_levels.is_some() {
            view.source = Arc::new(Source::new(&self.target.path, ""));
        }
        view.game = first.game;
        if members.iter().all(|pack| pack.origin == first.origin) {
            view.origin = first.origin.clone();
        }
        view.metadata = if members.len() > 1 && self.target.mould.is_none() {
            view::shared_metadata(&members, out)
        } else {
            first.metadata.clone()
        };
        view.metadata.name = self.emit.name.clone().or(view.metadata.name);
        // Devices tell packs apart by their names.
        if let (Some(name), Some(part)) = (&mut view.metadata.name, self.target.part) {
            *name += &format!(" {part}");
        }
        for (place, number) in self.kept() {
            let pack = &packs[place.pack];
            let wants_second = self
                .target
                .format
                .traits()
                .wants_second_solution(&self.options);
            let mut level = view::level(
                &pack.levels[place.level],
                number,
                self.emit.solutions,
                self.target.format,
                wants_second,
            );
            // A generated solution stands in no file, so nothing is lost if the format has no place for it.
            if pack.source.is_empty() && !self.target.format.info().holds.contains(&Field::Solution)
            {
                level.par = level.effective_par();
                level.solution = None;
            }
            view.levels.push(level);
        }
        view
    }

    fn write(&self, packs: &[Pack]) -> Result<Written, RunError> {
        let format = self.target.format;
        let mut out = Output::new(self.options.clone());
        out.memory = self.memory.clone();
        out.cancel = self.context.host.cancel().clone();
        let view = self.view(packs, &mut out);
        let written_into = self.target.mould.as_ref().and_then(|mould| {
            let first = &packs[self.target.packs[0]];
            let home = |(place, _): (Place, u32)| {
                let index = packs[place.pack].levels[place.level].index;
                (place.pack == self.target.packs[0] && index <= first.levels_read())
                    .then(|| index as usize - 1)
            };
            let levels = into_text::Levels {
                view: &view,
                first,
                homes: self.kept().map(home).collect(),
            };
            into_text::write(levels, mould, self.emit, self.context.registry, &mut out)
        });
        match format.hosted() {
            _ if written_into.is_some() => {}
            Some(hosted) => hosted.write_on(&view, self.context.host, &mut out)?,
            None => format.write(&view, &mut out),
        }
        let stem = self
            .target
            .path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let index = format.index().filter(|_| self.is_indexed);
        let index_line = index.map(|index| index.entry(&view, &stem, view.levels.len(), &mut out));
        // A pack that is written over its own file still has its line in the index there.
        let stays_listed = format.index().is_some()
            && packs[self.target.packs[0]].listed_at.is_some()
            && view.source.path() == self.target.path;
        if written_into.is_none() {
            view::report_dropped(
                &view,
                format,
                index_line.is_some() || stays_listed,
                &stem,
                &mut out,
            );
        }
        Ok(Written {
            out,
            index_line,
            written_into,
        })
    }

    /// Whether the levels that are left may be written without the others.
    fn may_write(&self, packs: &[Pack]) -> bool {
        let mut sources = self.target.packs.iter().map(|&at| &packs[at]);
        if sources
            .clone()
            .any(|pack| pack.cutoff() == Some(Cutoff::Errors))
        {
            return false;
        }
        let is_whole = self.left_out.is_empty() && sources.all(|pack| !pack.damaged);
        is_whole
            || self
                .target
                .format
                .traits()
                .is_showing_reading(&self.options)
            || self.emit.skip_bad_levels && self.left_out.len() < self.target.levels.len()
    }

    fn report(&self, number: Option<u32>, diagnostic: Diagnostic, packs: &mut [Pack]) {
        if let Some(place) = number.and_then(|number| self.target.levels.get(number as usize)) {
            packs[place.pack].levels[place.level].report(diagnostic);
            return;
        }
        let of_pack = &mut packs[self.target.packs[0]].diagnostics;
        if !of_pack.contains(&diagnostic) {
            of_pack.push(diagnostic);
        }
    }

    fn name(&self) -> String {
        let path = &self.target.path;
        if path.as_os_str() == "-" {
            "the output".to_owned()
        } else {
            path.shown()
        }
    }

    fn not_written(&self, cause: &str, packs: &mut [Pack]) {
        let diagnostic = codes::NOT_WRITTEN.says(format!("{} was not written{cause}", self.name()));
        packs[self.target.packs[0]].diagnostics.push(diagnostic);
    }

    /// Warns if the file would be taken for one of another format.
    fn check_read_back(&self, bytes: &[u8], packs: &mut [Pack]) {
        let format = self.target.format;
        let name = format.name();
        let source = Source::new(&self.target.path, bytes);
        let is_own_kind =
            format.traits().reads && format.sniff(&source).max(format.resembles(&source)) > 0;
        let taken_for = is_own_kind
            .then(|| by_content(&source, self.context.registry))
            .flatten();
        if let Some(other) = taken_for
            .map(|other| other.name())
            .filter(|other| *other != name)
        {
            let message = format!(
                "{} would be read back as `{other}` unless `--from {name}` is given",
                self.name()
            );
            self.report(
                None,
                codes::AMBIGUOUS
                    .says(message)
                    .with_severity(Severity::Warning),
                packs,
            );
        }
    }

    fn parts(&self, packs: &[Pack]) -> Vec<Part> {
        let empty = |&at: &usize| {
            (
                at,
                Part {
                    source: packs[at].source.clone(),
                    levels: Vec::new(),
                },
            )
        };
        let mut parts: BTreeMap<usize, Part> = self.target.packs.iter().map(empty).collect();
        for (place, _) in self.kept() {
            let level = &packs[place.pack].levels[place.level];
            let has_found_solution =
                self.emit.solutions == Solutions::Found && view::found(level).is_some();
            if let Some(part) = parts.get_mut(&place.pack) {
                part.levels.push(WrittenLevel {
                    index: level.index,
                    has_found_solution,
                });
            }
        }
        parts.into_values().collect()
    }

    /// The bytes of the file and how it was made; `None` if it can't be made. Diagnostics go to
    /// `packs`.
    pub fn finish(mut self, packs: &mut [Pack]) -> Result<Option<(Vec<u8>, Origin)>, RunError> {
        let mut written = self.write(packs)?;
        let all = std::mem::take(&mut written.out.diagnostics).into_iter();
        let (refusals, remarks): (Vec<_>, Vec<_>) =
            all.partition(|(_, found)| found.is(&codes::UNWRITABLE));
        let has_refusals = !refusals.is_empty();
        let is_refused_whole = refusals.iter().any(|(number, _)| number.is_none());
        for (number, refusal) in refusals {
            self.left_out.extend(number);
            self.report(number, refusal, packs);
        }
        let bad_levels = count(self.left_out.len(), "level");
        if is_refused_whole || !self.may_write(packs) {
            if self.left_out.is_empty() {
                self.not_written(", because of the errors in this pack", packs);
            } else {
                self.not_written(
                    &format!(": {bad_levels} could not be read or written"),
                    packs,
                );
            }
            return Ok(None);
        }
        if has_refusals {
            written = self.write(packs)?;
            // An editor stops at the first level that does not fit, so there may be more.
            if written
                .out
                .diagnostics
                .iter()
                .any(|(_, found)| found.is(&codes::UNWRITABLE))
                && written.written_into.is_some()
            {
                return self.finish(packs);
            }
        }
        let Some(bytes) = written.out.bytes() else {
            self.not_written(": its encoding lacks a character", packs);
            return Ok(None);
        };

        if written.written_into.is_none() {
            self.check_read_back(&bytes, packs);
        }
        let first_loss = remarks
            .iter()
            .find(|(_, remark)| remark.is(&codes::DATA_DROPPED));
        let format = self.target.format;
        let may_lose = || format!("nobody can tell what `{}` leaves out", format.name()).into();
        let dropped = first_loss
            .map(|(_, loss)| loss.message.clone())
            .or_else(|| format.traits().is_lossy.then(may_lose));
        for (number, remark) in remarks {
            self.report(number, remark, packs);
        }
        if !self.left_out.is_empty() {
            let message = format!(
                "{} leaves out {bad_levels} that could not be read or written",
                self.name()
            );
            self.report(None, codes::DATA_DROPPED.says(message), packs);
        }
        let origin = Origin {
            format: format.name().to_owned(),
            options: self.options.clone(),
            parts: self.parts(packs),
            allow_errors: self.emit.allow_errors
                || format.traits().is_showing_reading(&self.options),
            skips_unreadable: self.emit.skip_bad_levels,
            force: self.emit.force || self.context.settings.force,
            dropped,
            exact_line_endings: self.emit.line_ending.is_some(),
            edited: None,
            written_into: written.written_into,
            is_index: false,
            index_line: written.index_line.map(|text| IndexLine {
                place: packs[self.target.packs[0]].listed_at,
                text,
            }),
        };
        Ok(Some((bytes, origin)))
    }
}
