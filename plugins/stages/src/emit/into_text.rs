//! Writing an output into the text of the file that gives it its shape.

use std::borrow::Cow;
use std::sync::Arc;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Field, LineEnding, Output, Pack, Registry, Severity, Source, codes};

use super::options::Emit;
use super::targets::Mould;
use crate::Reader;
use crate::write_back::{Wanted, WriteBackError, write_back};

/// The levels of one output.
pub(super) struct Levels<'a> {
    /// As a writer is shown them.
    pub view: &'a Pack,
    /// The pack that they are mainly from.
    pub first: &'a Pack,
    /// For each its place in the file of that pack, if it has one there.
    pub homes: Vec<Option<usize>>,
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

/// Writes `levels` into the text of `mould`, and gives that file. If they don't fit there and the format's
/// own writer gives the same shape, it gives `None`, and the pack is to be written anew.
pub(super) fn write(
    levels: Levels,
    mould: &Mould,
    emit: &Emit,
    registry: &Registry,
    out: &mut Output,
) -> Option<Arc<Source>> {
    let Levels { view, first, homes } = levels;
    let as_read = match mould {
        Mould::Own => &Reader::like(first, registry).read(first.source.clone()),
        Mould::Like(like) => &**like,
    };
    let is_own = matches!(mould, Mould::Own);
    let wanted = view.levels.iter().zip(homes).map(|(level, home)| Wanted {
        level: Cow::Borrowed(level),
        home: home.filter(|_| is_own),
    });
    let name = as_read.source.path().shown();
    let written = match first.source.parts() {
        [_, ..] if is_own => Err(puzzlepipe_api::EditError::no_place(
            "the levels of all its files; name a format",
        )
        .into()),
        _ => write_back(as_read, wanted.collect(), Some(&view.metadata), registry),
    };
    match written {
        Ok(written) => {
            for remark in written.remarks {
                out.report(
                    None,
                    codes::ASSUMED.says(remark).with_severity(Severity::Warning),
                );
            }
            let lacks = |field| {
                view.levels
                    .iter()
                    .zip(&written.pack.levels)
                    .any(|(wanted, read)| {
                        wanted.text_of(field).is_some()
                            && read.text_of(field).is_none()
                            && (field != Field::Par || read.effective_par() != wanted.par)
                    })
            };
            let lacks_keys = view
                .levels
                .iter()
                .zip(&written.pack.levels)
                .any(|(wanted, read)| {
                    wanted
                        .extra
                        .iter()
                        .any(|extra| read.key(&extra.key).is_none())
                });
            // What a generator gives stands in no file, so nothing of it is lost.
            let is_converted = !is_own && !first.source.is_empty();
            let lost = [Field::Title, Field::Solution, Field::Shorter, Field::Par]
                .into_iter()
                .filter(|&field| is_converted && lacks(field));
            for field in lost.chain(lacks_keys.then_some(Field::LevelExtra)) {
                out.dropped(format!("the shape of {name} has no place for {field}"));
            }
            let is_recoded = emit.encoding.is_some() || emit.line_ending.is_some();
            out.binary = if is_recoded {
                recoded(&written.pack.source, emit)
            } else {
                Some(written.bytes)
            };
            if out.binary.is_none() {
                out.report(
                    None,
                    codes::UNWRITABLE.says("the encoding lacks a character of the file"),
                );
            }
        }
        Err(cause) if is_own && !as_read.layout.is_foreign => {
            out.dropped(format!(
                "{name} was written anew, without its comments and its spacing: {cause}"
            ));
            return None;
        }
        Err(WriteBackError::Level { place, cause }) => out.refuse(
            &view.levels[place],
            format!("the level does not fit the shape of {name}: {cause}"),
        ),
        Err(cause) => out.report(
            None,
            codes::UNWRITABLE.says(format!(
                "the pack can't be written in the shape of {name}: {cause}"
            )),
        ),
    }
    Some(as_read.source.clone())
}
