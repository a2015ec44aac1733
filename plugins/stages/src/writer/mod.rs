//! The one writer. `fix`, `emit` and the app's editors say what a file is to hold, and [`write()`] makes
//! its bytes.
//!
//! If the file has a [`Base`], the writer compares the wanted levels with that file as it was read, edits
//! the differences into its text, and reads the result back. Without one, the format writes from scratch.

mod new_levels;
mod replacing;
mod rewriting;
mod text;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Change, Context, Edit, EditError, Field, Format, Level, Output, Pack, RunError, Severity,
    Source, codes,
};

pub(crate) use self::new_levels::Conventions;
pub(crate) use self::replacing::{Inputs, Replacement};
use crate::Reader;
use crate::parse::by_content;

/// Files with these extensions contain more than their levels, so no writer can make one from
/// scratch.
const PROGRAM_EXTENSIONS: [&str; 6] = ["asset", "cjs", "js", "mjs", "py", "ts"];

/// What one file is to hold.
pub struct Plan<'a> {
    /// Where the file will be saved.
    pub path: &'a Path,
    /// The format that writes the file, or that has read its base.
    pub format: &'a dyn Format,
    /// The wanted metadata and levels. A diagnostic identifies a level by its [`Level::index`].
    pub pack: &'a Pack,
    /// The file that this is a new version of, or that gives it its shape.
    pub base: Option<Base<'a>>,
}

/// A file whose text is kept wherever nothing was asked to change.
#[non_exhaustive]
pub struct Base<'a> {
    /// The file as it was read.
    pub file: &'a Pack,
    /// For each wanted level, its index in that file from 0, or `None` for a new level.
    pub homes: Vec<Option<usize>>,
    /// The levels that new ones take their keys from. For a file in a folder, those of the whole folder.
    pub existing: &'a [Level],
    /// What is known about `existing`. Files that get their shape from the same levels can share it, so that
    /// those levels are inspected only once.
    pub(crate) conventions: Arc<OnceLock<Conventions>>,
    /// Whether new levels are numbered after all existing ones, instead of replacing them.
    pub continues_numbers: bool,
    /// How many new levels earlier files have been given.
    pub new_before: usize,
    /// Whether a new level copies the last level's value for a key whose value differs between
    /// levels.
    pub copies_keys: bool,
    /// Whether a native file may be written from scratch if its text can't be edited.
    pub may_rewrite: bool,
}

impl<'a> Base<'a> {
    /// Creates a base from `file`. `homes` gives the index in it of each wanted level.
    pub fn new(file: &'a Pack, homes: Vec<Option<usize>>) -> Self {
        let continues_numbers = homes.iter().any(Option::is_some);
        Self {
            file,
            homes,
            existing: &file.levels,
            conventions: Arc::default(),
            continues_numbers,
            new_before: 0,
            copies_keys: false,
            may_rewrite: false,
        }
    }
}

/// What the writer knows about the bytes that it has made.
#[derive(Default)]
pub struct Written {
    /// The pack that the bytes read back as, if the file had a base.
    pub read_back: Option<Pack>,
    /// Whether the text of the base was edited, and not written from scratch.
    pub keeps_text: bool,
    /// The edits to the base's text in order, unless levels were added, removed or moved.
    pub edits: Option<Vec<Edit>>,
}

/// Why levels can't be written into a file.
#[derive(Debug, thiserror::Error)]
enum WriteError {
    #[error(transparent)]
    Edit(#[from] EditError),
    /// An error for one level, identified by its index among the wanted levels.
    #[error("{cause}")]
    Level { place: usize, cause: EditError },
    /// New levels need values for the keys in this list.
    #[error(
        "a new level needs a value of its own for {0}; give each with `--set KEY=EXPRESSION`, or copy the last level's with `--force`"
    )]
    NeedsValues(String),
    #[error("its text or its encoding can't hold the new values")]
    Unencodable,
    #[error("it would not read back with just the new values")]
    ReadsOtherwise,
}

/// One edit that turns the text of `old` into that of `new`; none for a binary file.
pub(crate) fn difference(old: &Source, new: &Source) -> Vec<Edit> {
    let (old, new) = (old.text(), new.text());
    let start = old.floor_char_boundary(
        old.bytes()
            .zip(new.bytes())
            .take_while(|(old, new)| old == new)
            .count(),
    );
    let same_at_end = old[start..]
        .chars()
        .rev()
        .zip(new[start..].chars().rev())
        .take_while(|(old, new)| old == new);
    let end: usize = same_at_end.map(|(c, _)| c.len_utf8()).sum();
    Vec::from_iter(
        (old != new).then(|| Edit::replace(start..old.len() - end, &new[start..new.len() - end])),
    )
}

/// Warns if a file that was written from scratch would be taken for one of another format.
fn check_format(plan: &Plan, bytes: Vec<u8>, context: Context, out: &mut Output) {
    let source = Source::new(plan.path, bytes);
    let (format, name) = (plan.format, plan.format.name());
    let is_own_kind =
        format.traits().reads && (format.sniff(&source) > 0 || format.resembles(&source) > 0);
    if let Some(other) = is_own_kind
        .then(|| by_content(&source, context.registry))
        .flatten()
        .filter(|other| other.name() != name)
    {
        let file = if plan.path == "-" {
            "the output".to_owned()
        } else {
            plan.path.shown()
        };
        let message = format!(
            "{file} would be read back as `{}` unless `--from {name}` is given",
            other.name()
        );
        out.report(
            None,
            codes::AMBIGUOUS
                .says(message)
                .with_severity(Severity::Warning),
        );
    }
}

fn from_scratch(plan: &Plan, context: Context, out: &mut Output) -> Result<Option<Pack>, RunError> {
    let format = plan.format;
    let extension = plan
        .path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    if PROGRAM_EXTENSIONS.contains(&&*extension) && format.hosted().is_none() {
        let message = format!(
            "`{}` can't write a `.{extension}` file from scratch; name one of the game's own files with `--like`",
            format.name()
        );
        out.report(None, codes::UNWRITABLE.says(message));
        return Ok(None);
    }
    match format.hosted() {
        Some(hosted) => hosted.write_on(plan.pack, context.host, out)?,
        None => format.write(plan.pack, out),
    }
    let Some(bytes) = out.bytes().filter(|_| {
        !out.diagnostics
            .iter()
            .any(|(_, found)| found.is(&codes::UNWRITABLE))
    }) else {
        return Ok(None);
    };
    let Some(base) = plan
        .base
        .as_ref()
        .filter(|base| base.file.source.binary().is_some())
    else {
        check_format(plan, bytes, context, out);
        return Ok(None);
    };
    let read =
        Reader::like(base.file, context.registry).read(Arc::new(Source::new(plan.path, bytes)));
    let is_held = |(read, wanted): (&Level, &Level)| {
        Change::between(read, wanted, &[Field::Title, Field::Solution])
            .fields
            .is_empty()
            && read.effective_par() == wanted.effective_par()
    };
    let says_what_is_lost = out
        .diagnostics
        .iter()
        .any(|(_, found)| found.is(&codes::DATA_DROPPED));
    if read.levels.len() != plan.pack.levels.len()
        || (!says_what_is_lost && !read.levels.iter().zip(&plan.pack.levels).all(is_held))
    {
        out.report(
            None,
            codes::UNWRITABLE.says(WriteError::ReadsOtherwise.to_string()),
        );
    }
    Ok(Some(read))
}

/// Says which values of the wanted levels the file has no place for.
fn report_dropped(plan: &Plan, base: &Base, read: &Pack, out: &mut Output) {
    let pairs = || plan.pack.levels.iter().zip(&read.levels).zip(&base.homes);
    // A generated level is in no file, so nothing is lost from it.
    let is_converted = !plan.pack.source.is_empty() && base.homes.iter().all(Option::is_none);
    let lacks = |field: &Field| {
        pairs().any(|((wanted, read), _)| {
            wanted.text_of(*field).is_some()
                && read.text_of(*field).is_none()
                && (*field != Field::Par || read.effective_par() != wanted.par)
        })
    };
    let lacks_key = |wanted: &Level, read: &Level| {
        let is_field = |key: &str| {
            [Field::Title, Field::Par]
                .iter()
                .any(|&field| read.key_name(field) == Some(key))
        };
        wanted
            .extra
            .iter()
            .any(|extra| read.key(&extra.key).is_none() && !is_field(&extra.key))
    };
    let fields = [Field::Title, Field::Solution, Field::Shorter, Field::Par]
        .into_iter()
        .filter(|field| is_converted && lacks(field));
    for field in fields.chain(
        pairs()
            .any(|((wanted, read), _)| lacks_key(wanted, read))
            .then_some(Field::LevelExtra),
    ) {
        out.dropped(format!(
            "the shape of {} has no place for {field}",
            base.file.source.path().shown()
        ));
    }
}

/// Makes the file of `plan` in `out`. An `unwritable` diagnostic there means that it could not be made.
pub fn write(plan: Plan, context: Context, out: &mut Output) -> Result<Written, RunError> {
    let is_lossy = plan.format.traits().is_lossy;
    let Some(base) = plan
        .base
        .as_ref()
        .filter(|base| base.file.source.binary().is_none() || base.file.damaged || is_lossy)
    else {
        return Ok(Written {
            read_back: from_scratch(&plan, context, out)?,
            ..Written::default()
        });
    };
    let name = base.file.source.path().shown();
    let edited = match is_lossy || base.file.source.binary().is_some() {
        true => Err(EditError::no_place("the new values").into()),
        false => text::edit(&plan, base, context.registry, out),
    };
    match edited {
        Ok((read, edits)) => {
            report_dropped(&plan, base, &read, out);
            out.binary = read.source.bytes().map(Vec::from);
            return Ok(Written {
                read_back: Some(read),
                keeps_text: true,
                edits,
            });
        }
        Err(cause)
            if base.may_rewrite
                && !base.file.layout.is_foreign
                && plan.pack.levels.iter().all(|level| !level.damaged)
                && !matches!(cause, WriteError::NeedsValues(_)) =>
        {
            out.dropped(format!(
                "{name} was written from scratch, without its comments and its spacing: {cause}"
            ));
            from_scratch(&plan, context, out)?;
        }
        Err(WriteError::Level { place, cause }) => out.refuse(
            &plan.pack.levels[place],
            format!("the level does not fit the shape of {name}: {cause}"),
        ),
        Err(cause) => out.report(
            None,
            codes::UNWRITABLE.says(format!(
                "the pack can't be written in the shape of {name}: {cause}"
            )),
        ),
    }
    Ok(Written::default())
}
