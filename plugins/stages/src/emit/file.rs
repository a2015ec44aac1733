//! One output file: which levels it gets, and what becomes of those that the writer refuses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use puzzlepipe_api::pending::{HeldBackBy, IndexLine, WrittenInput, WrittenLevel};
use puzzlepipe_api::text::{PathText, count};
use puzzlepipe_api::{
    Context, Cutoff, Diagnostic, Field, LineEnding, MemoryPool, Output, Pack, PendingFile, Run,
    RunError, Source, WriteOptions, codes,
};

use super::options::Emit;
use super::targets::{Place, Shape, Target};
use super::view::{self, Solutions};
use crate::writer::{self, Base, Inputs, Plan, Replacement};

/// An output file that is being prepared.
pub(super) struct Draft<'a> {
    emit: &'a Emit,
    target: &'a Target<'a>,
    context: Context<'a>,
    options: WriteOptions,
    memory: MemoryPool,

    /// Whether the file gets a line in its folder's index.
    is_indexed: bool,
    /// The levels that can't be read or written, by their number in the target, from 0.
    left_out: BTreeSet<u32>,
}

/// What a writer made.
struct Written {
    out: Output,
    index_line: Option<String>,
    keeps_text: bool,
}

/// The bytes of `source`, in the encoding and with the line ends that `emit` names.
fn recoded(source: &Source, emit: &Emit) -> Option<Vec<u8>> {
    let mut out = Output::default();
    out.options.encoding = emit.encoding.or(source.encoding())?;
    out.options.line_ending = emit.line_ending.unwrap_or(LineEnding::Lf);
    out.text = match emit.line_ending {
        Some(_) => source.text().replace("\r\n", "\n").replace('\r', "\n"),
        None => source.text().to_owned(),
    };
    out.bytes()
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
        // A level that can't be read needs no writer if its text can stay as it is.
        let own_text = target
            .shape
            .as_ref()
            .filter(|shape| shape.named.is_none() && shape.file.source.binary().is_none());
        let keeps_damaged = emit.allow_errors
            && !emit.skip_bad_levels
            && own_text.is_some()
            && target.packs.len() == 1;
        let damaged = numbered.filter(|(place, _)| {
            !keeps_damaged && run.packs[place.pack].levels[place.level].damaged
        });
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
        view.annotations = first.annotations.clone();
        if members.iter().all(|pack| pack.origin == first.origin) {
            view.origin = first.origin.clone();
        }
        view.metadata = if members.len() > 1 && self.target.shape.is_none() {
            view::shared_metadata(&members, out)
        } else {
            first.metadata.clone()
        };
        view.metadata.name = self.emit.name.clone().or(view.metadata.name);
        // Devices distinguish packs by their names.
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
            // A generated solution is in no file, so nothing is lost if the format can't hold it.
            if pack.source.is_empty() && !self.target.format.info().holds.contains(&Field::Solution)
            {
                level.par = level.effective_par();
                level.solution = None;
            }
            view.levels.push(level);
        }
        view
    }

    /// Whether the levels are added to those that the file at the target's path has.
    fn adds_to_file(&self) -> bool {
        self.emit.append
            && self.target.shape.as_ref().is_some_and(|shape| {
                self.context.host.resolve(shape.file.source.path())
                    == self.context.host.resolve(&self.target.path)
            })
    }

    /// How the levels of `view` relate to the file of `shape`. If they are added to it, `view` gets its levels too.
    fn base<'s>(&self, shape: &'s Shape, view: &mut Pack, packs: &[Pack]) -> Base<'s> {
        let home = |(place, _): (Place, u32)| {
            let pack = &packs[place.pack];
            let (file, home) = pack.home_of(pack.levels[place.level].index)?;
            Arc::ptr_eq(file, &shape.file).then_some(home)
        };
        let mut homes: Vec<Option<usize>> = self.kept().map(home).collect();
        if self.adds_to_file() {
            let old = shape
                .file
                .levels
                .iter()
                .cloned()
                .update(|level| level.index = u32::MAX);
            view.levels.splice(..0, old);
            view.metadata = shape.file.metadata.clone();
            homes.splice(..0, (0..shape.file.levels.len()).map(Some));
        }
        let mut base = Base::new(&shape.file, homes);
        base.existing = shape
            .named
            .as_ref()
            .map_or(base.existing, |named| &named.levels);
        base.continues_numbers |= self.emit.append;
        base.conventions = shape.conventions.clone();
        base.new_before = shape.new_before;
        base.copies_keys = self.emit.force || self.context.settings.force;
        base.may_rewrite = shape.named.is_none();
        base
    }

    fn write(&self, packs: &[Pack]) -> Result<Written, RunError> {
        let format = self.target.format;
        let mut out = Output::new(self.options.clone());
        out.memory = self.memory.clone();
        out.cancel = self.context.host.cancel().clone();
        let mut view = self.view(packs, &mut out);
        let base = self
            .target
            .shape
            .as_ref()
            .map(|shape| self.base(shape, &mut view, packs));
        let is_folder = self
            .target
            .shape
            .as_ref()
            .is_some_and(|shape| shape.named.is_none())
            && packs[self.target.packs[0]].as_read.len() > 1;
        if is_folder && base.as_ref().is_some_and(|base| base.homes.contains(&None)) {
            out.report(None, codes::UNWRITABLE.says("the levels of several files can't be written into one of them; name a format, or a file for each level with `{number}`"));
            return Ok(Written {
                out,
                index_line: None,
                keeps_text: true,
            });
        }
        let written = writer::write(
            Plan {
                path: &self.target.path,
                format,
                pack: &view,
                base,
            },
            self.context,
            &mut out,
        )?;
        let keeps_text = written.keeps_text;
        if let Some(read) = written.read_back.filter(|_| {
            keeps_text && (self.emit.encoding.is_some() || self.emit.line_ending.is_some())
        }) {
            out.binary = recoded(&read.source, self.emit);
            if out.binary.is_none() {
                out.report(
                    None,
                    codes::UNWRITABLE.says("the encoding lacks a character of the file"),
                );
            }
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
        if !keeps_text {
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
            keeps_text,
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
            || (self.emit.skip_bad_levels && self.left_out.len() < self.target.levels.len())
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

    fn parts(&self, packs: &[Pack]) -> Vec<WrittenInput> {
        let empty = |&at: &usize| {
            (
                at,
                WrittenInput {
                    source: packs[at].source.clone(),
                    levels: Vec::new(),
                },
            )
        };
        let mut parts: BTreeMap<usize, WrittenInput> =
            self.target.packs.iter().map(empty).collect();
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

    /// Makes the file, or returns `None` if it can't be made. Diagnostics are added to `packs`.
    pub fn finish(
        mut self,
        packs: &mut [Pack],
        inputs: &Inputs,
    ) -> Result<Option<PendingFile>, RunError> {
        let mut written = self.write(packs)?;
        let all = std::mem::take(&mut written.out.diagnostics).into_iter();
        let (refusals, remarks): (Vec<_>, Vec<_>) =
            all.partition(|(_, found)| found.is(&codes::UNWRITABLE));
        let has_refusals = !refusals.is_empty();
        let is_refused_whole = refusals.iter().any(|(number, _)| {
            number.is_none_or(|number| number as usize >= self.target.levels.len())
        });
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
                && self.target.shape.is_some()
            {
                return self.finish(packs, inputs);
            }
        }
        let Some(bytes) = written.out.bytes() else {
            self.not_written(": its encoding lacks a character", packs);
            return Ok(None);
        };

        let first_loss = remarks
            .iter()
            .find(|(_, remark)| remark.is(&codes::DATA_DROPPED));
        let format = self.target.format;
        let may_lose = || format!("it is unknown what `{}` leaves out", format.name()).into();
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
        let parts = self.parts(packs);
        let replacement = Replacement {
            path: &self.target.path,
            bytes: &bytes,
            format,
            options: &self.options,
            parts: &parts,
            dropped: dropped.as_deref(),
            written_into: self
                .target
                .shape
                .as_ref()
                .filter(|_| written.keeps_text)
                .map(|shape| &shape.file.source),
        };
        let may_replace = self.emit.force || self.context.settings.force || self.emit.append;
        let loss = if may_replace {
            None
        } else {
            inputs.loss(&replacement, packs, self.context)
        };
        let first = &packs[self.target.packs[0]];
        let mut file = PendingFile::new(&self.target.path, bytes, first.source.clone());
        file.loss = loss;
        file.is_update = self.adds_to_file();
        file.exact_line_endings = self.emit.line_ending.is_some();
        file.held_back_by =
            match self.emit.allow_errors || format.traits().is_showing_reading(&self.options) {
                true => HeldBackBy::Nothing,
                false => HeldBackBy::ErrorsIn {
                    parts,
                    skips_unreadable: self.emit.skip_bad_levels,
                },
            };
        let line = |text| IndexLine {
            format: format.name().to_owned(),
            options: self.options.clone(),
            place: first.listed_at,
            text,
        };
        file.index_line = written.index_line.map(line);
        Ok(Some(file))
    }
}
