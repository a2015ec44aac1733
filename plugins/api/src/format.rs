//! The trait that a file format implements.

use std::path::PathBuf;

use super::field::Field;
use super::output::{Output, WriteOptions};
use crate::editor::{Editor, InPlace};
use crate::layout::Layouts;
use crate::{
    AnyLayout, Diagnostic, Host, OptionValue, OptionValues, Options, Pack, PluginOption, Registry,
    RunError, Source,
};

/// A format's name, extensions and capabilities.
#[derive(Debug)]
pub struct FormatInfo {
    /// The name for `--from` and `--to`.
    pub name: &'static str,
    /// One line for `list`.
    pub about: &'static str,
    /// The usual extensions, in lower case. The first is used for output.
    pub extensions: &'static [&'static str],
    /// The game that the format holds, or `None` for any game.
    pub game: Option<&'static str>,
    /// The fields that the format can hold. Writing any other field gives `data-dropped`.
    pub holds: &'static [Field],
}

/// The ways in which a format differs from a typical one, which reads and writes whole packs.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// Whether the format can be read. If not, it is never detected.
    pub reads: bool,
    /// Whether the format can be written.
    pub writes: bool,
    /// Whether the format may drop more than [`FormatInfo::holds`] says. Its output then replaces
    /// an input only with `--force`.
    pub is_lossy: bool,
    /// Whether the format's files are read when they are found in a folder, and not only when they
    /// are named.
    pub is_found_in_folders: bool,
    /// The switch that makes the format write a shorter solution beside the stored one, instead of
    /// replacing it.
    pub second_solution: Option<&'static PluginOption>,
    /// The option and the choice that make the format show how a file was read. That output is
    /// written despite errors, since that is when it helps.
    pub shows_reading: Option<(&'static PluginOption, &'static str)>,
}

impl Traits {
    /// The traits of most formats. Give others as `Traits { writes: false, ..Traits::USUAL }`.
    pub const USUAL: Self = Self {
        reads: true,
        writes: true,
        is_lossy: false,
        is_found_in_folders: true,
        second_solution: None,
        shows_reading: None,
    };

    /// Whether `options` turn [`Traits::second_solution`] on.
    pub fn wants_second_solution(self, options: &impl OptionValues) -> bool {
        self.second_solution
            .is_some_and(|switch| options.is_on(switch))
    }

    /// Whether `options` make the choice of [`Traits::shows_reading`].
    pub fn is_showing_reading(self, options: &WriteOptions) -> bool {
        self.shows_reading
            .is_some_and(|(option, choice)| options.choice(option) == Some(choice))
    }
}

/// Reading and writing for a format that needs the host, to run a program or to read a template. An
/// error ends the run.
///
/// # Example
///
/// A format that writes the text of `header.txt`, and then the number of levels.
///
/// ```
/// use puzzlepipe_api::{Host, Hosted, Output, Pack, Registry, RunError, Source};
///
/// struct Banner;
///
/// impl Hosted for Banner {
///     fn read_on(&self, _: &Source, _: &Registry, _: &dyn Host, _: &mut Pack) -> Result<(), RunError> {
///         Err(RunError::Usage("a banner can only be written".to_owned()))
///     }
///     fn write_on(&self, pack: &Pack, host: &dyn Host, out: &mut Output) -> Result<(), RunError> {
///         let header = host.read_source("header.txt".as_ref())?;
///         out.text = format!("{}{} levels\n", header.text(), pack.levels.len());
///         Ok(())
///     }
/// }
/// ```
pub trait Hosted {
    /// Replaces [`Format::read`].
    fn read_on(
        &self,
        source: &Source,
        registry: &Registry,
        host: &dyn Host,
        pack: &mut Pack,
    ) -> Result<(), RunError>;

    /// Replaces [`Format::write`].
    fn write_on(&self, pack: &Pack, host: &dyn Host, out: &mut Output) -> Result<(), RunError>;
}

/// The options for reading a file. A format gets its own from here through
/// [`OptionValues`](crate::OptionValues).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    values: Options,
    /// Whether a layout of the config reads the file. The file is then never taken for a native one.
    pub is_declared: bool,
    /// The config's layout, for a format that has [`Format::layouts`]. The keys that it leaves out are proposed.
    pub declared: Option<AnyLayout>,
    /// The complete layout that the file is known to have, so that nothing is proposed. A file that was
    /// edited is read back with the layout that it had.
    pub settled: Option<AnyLayout>,
}

impl ReadOptions {
    /// The options for reading with these values.
    pub fn new(values: Options) -> Self {
        Self {
            values,
            ..Self::default()
        }
    }

    /// The values that were given.
    pub fn values(&self) -> &Options {
        &self.values
    }

    /// These options, with any missing values taken from `fallback`.
    pub fn over(&self, fallback: &Options) -> Self {
        Self {
            values: self.values.over(fallback),
            ..self.clone()
        }
    }
}

impl OptionValues for ReadOptions {
    fn given(&self, name: &str) -> Option<OptionValue> {
        self.values.given(name)
    }
}

/// A file that lists the packs of a folder, with their metadata.
///
/// # Example
///
/// The Android Vexed game lists its packs in `levelsets.txt`. An index is made from one entry for each pack.
///
/// ```
/// use puzzlepipe_api::{FolderIndex, Output, Pack};
///
/// fn new_index(index: &dyn FolderIndex, packs: &[Pack], out: &mut Output) -> String {
///     let entry = |pack: &Pack| index.entry(pack, &index.stem(&pack.name()), pack.levels.len(), out);
///     index.write(&packs.iter().map(entry).collect::<Vec<_>>(), None)
/// }
/// ```
pub trait FolderIndex: Sync {
    /// The index's file name, in lower case.
    fn file_name(&self) -> &'static str;

    /// The stem of the file that holds a pack of this name.
    fn stem(&self, name: &str) -> String;

    /// Gives the packs of a folder their metadata from `index`.
    fn read(&self, index: &Source, packs: &mut [&mut Pack]);

    /// A warning for each line of `index` whose pack is not among `files`, the names in its folder.
    fn lines_without_file(&self, _index: &Source, _files: &[PathBuf]) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// The line for a pack of `levels` levels, written to a file with this stem.
    fn entry(&self, pack: &Pack, stem: &str, levels: usize, out: &mut Output) -> String;

    /// The index with these entries, keeping what an `existing` one says of other packs.
    fn write(&self, entries: &[String], existing: Option<&Source>) -> String;
}

/// The lowest [`Format::resembles`] score at which a file in a folder is read as a pack with a
/// mistake. A file with a lower score may just be notes that contain a level.
pub const NEARLY_FITS: u8 = 30;

/// A file format. It knows nothing of solving or of the file system.
///
/// # Example
///
/// A format that has only the title of each level, one to a line.
///
/// ```
/// use puzzlepipe_api::*;
///
/// struct Titles;
///
/// impl Format for Titles {
///     fn info(&self) -> &'static FormatInfo {
///         &FormatInfo {
///             name: "titles",
///             about: "One title on each line",
///             extensions: &["titles"],
///             game: None,
///             holds: &[Field::Title],
///         }
///     }
///     fn sniff(&self, source: &Source) -> u8 {
///         if source.extension() == "titles" { 100 } else { 0 }
///     }
///     fn read(&self, source: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
///         for line in text::lines(source.text()) {
///             let mut level = Level::default();
///             level.title = Some(line.to_owned());
///             level.spans.level = Some(source.span(line));
///             pack.push(level);
///         }
///     }
///     fn write(&self, pack: &Pack, out: &mut Output) {
///         for level in &pack.levels {
///             let title = level.title.as_deref().unwrap_or_default();
///             let title = out.field(Some(level), "title", title, &[]);
///             out.text += &format!("{title}\n");
///         }
///     }
/// }
///
/// let registry = Registry::default().with_format(Titles);
/// assert_eq!(registry.format("titles").map(|format| format.extensions()), Ok(vec!["titles"]));
/// ```
pub trait Format: Send + Sync + 'static {
    /// The format's name and what it holds.
    fn info(&self) -> &'static FormatInfo;

    /// The name for `--from` and `--to`. This method and the next three default to the values in
    /// [`Format::info`]. Only a format that is declared at run time overrides them.
    fn name(&self) -> &str {
        self.info().name
    }

    /// One line for `list`.
    fn about(&self) -> &str {
        self.info().about
    }

    /// The usual extensions, in lower case. The first is used for output.
    fn extensions(&self) -> Vec<&str> {
        self.info().extensions.to_vec()
    }

    /// The game that the format holds; `None` for any.
    fn game(&self) -> Option<&'static str> {
        self.info().game
    }

    /// Whether a file's name ends in one of the format's extensions. An extension may have several
    /// parts, such as `levels.json`.
    fn has_extension_of(&self, path: &std::path::Path) -> bool {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let is_ending = |extension: &&str| {
            name.strip_suffix(extension).is_some_and(|stem| {
                stem.ends_with('.') || (stem.is_empty() && extension.contains('.'))
            })
        };
        self.extensions().iter().any(is_ending)
    }

    /// Whether the config says that this format reads the file, whatever the file holds. `path` has been
    /// resolved by the host.
    fn is_declared_for(&self, _path: &std::path::Path) -> bool {
        false
    }

    /// `Some(self)` for a format whose files a layout in the config can describe.
    fn layouts(&self) -> Option<&dyn Layouts> {
        None
    }

    /// The format's options, each of [`Scope::Reading`](crate::Scope::Reading) or
    /// [`Scope::Writing`](crate::Scope::Writing).
    fn options(&self) -> &'static [PluginOption] {
        &[]
    }

    /// The ways in which the format is unusual.
    fn traits(&self) -> Traits {
        Traits::USUAL
    }

    /// A score from 0 to 100 for how certain it is that `source` is in this format.
    fn sniff(&self, source: &Source) -> u8;

    /// The highest score that [`Format::sniff`] ever returns. Override this if sniffing is slow:
    /// with 60 here, a file that another format has scored 90 is not sniffed.
    fn highest_score(&self) -> u8 {
        u8::MAX
    }

    /// A score from 0 to 100 for how much a source that no format recognises resembles this one.
    /// The format with the highest score reads the source, and so reports what is wrong with it.
    /// Below [`NEARLY_FITS`], that happens only to a file that the user named.
    fn resembles(&self, _source: &Source) -> u8 {
        0
    }

    /// This format as a [`Hosted`] one, if it reads or writes through the host.
    fn hosted(&self) -> Option<&dyn Hosted> {
        None
    }

    /// Reads `source` into `pack`. Push a bad level too, after [`Level::reject`](crate::Level::reject), so that the other
    /// levels keep their numbers.
    fn read(&self, source: &Source, options: &ReadOptions, registry: &Registry, pack: &mut Pack);

    /// Writes a pack. The pack is of this format's game, and all its levels are playable.
    fn write(&self, pack: &Pack, out: &mut Output);

    /// The editor for a pack that this format has read. The default editor replaces values that are
    /// already in the file, and moves and removes levels that are whole lines.
    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        Box::new(InPlace(pack))
    }

    /// The index file that the format keeps beside its packs.
    fn index(&self) -> Option<&dyn FolderIndex> {
        None
    }

    /// The name, for `--target`, of the device that loads this format.
    fn device(&self) -> Option<&'static str> {
        None
    }

    /// Reports what the device of [`Format::device`] would reject or play wrongly.
    fn check_device(&self, _pack: &Pack, _out: &mut Output) {}
}
