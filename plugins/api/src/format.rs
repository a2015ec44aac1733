//! The trait that a file format implements.

use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::editor::{Editor, InPlace};
use crate::layout::Layouts;
use crate::text::{is_control, quoted};
use crate::{
    AnyLayout, Cancel, Diagnostic, Encoding, Host, Level, MemoryPool, OptionValue, OptionValues,
    Options, Pack, PluginOption, Registry, RunError, Source, codes,
};

/// A part of the model that a format may be unable to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// The pack's name.
    Name,
    /// The pack's author.
    Author,
    /// The pack's URL.
    Url,
    /// The pack's description.
    Description,
    /// The pack's other keys.
    PackExtra,
    /// Level titles.
    Title,
    /// Stored solutions.
    Solution,
    /// Second, shorter solutions.
    Shorter,
    /// Pars that no stored solution gives.
    Par,
    /// The levels' other keys.
    LevelExtra,
}

impl Field {
    /// Every field.
    pub const ALL: &[Self] = &[
        Self::Name,
        Self::Author,
        Self::Url,
        Self::Description,
        Self::PackExtra,
        Self::Title,
        Self::Solution,
        Self::Shorter,
        Self::Par,
        Self::LevelExtra,
    ];
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Name => "the pack's name",
            Self::Author => "the pack's author",
            Self::Url => "the pack's URL",
            Self::Description => "the pack's description",
            Self::PackExtra => "the pack's other keys",
            Self::Title => "titles",
            Self::Solution => "stored solutions",
            Self::Shorter => "second, shorter solutions",
            Self::Par => "pars",
            Self::LevelExtra => "the levels' other keys",
        })
    }
}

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

/// How lines end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(transform = line_ending_aliases)]
pub enum LineEnding {
    /// As on Unix.
    #[default]
    #[serde(alias = "LF")]
    Lf,
    /// As on Windows.
    #[serde(alias = "CRLF")]
    Crlf,
    /// As on the classic Mac.
    #[serde(alias = "CR")]
    Cr,
}

/// The options for writing a pack. A format gets its own from here through
/// [`OptionValues`](crate::OptionValues).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The encoding of text.
    pub encoding: Encoding,
    /// The end of each line.
    pub line_ending: LineEnding,
    /// Replace characters that the format can't hold, instead of refusing.
    pub substitute: bool,
    values: Options,
}

impl WriteOptions {
    /// The options for writing with these values, in UTF-8 with LF.
    pub fn new(values: Options) -> Self {
        Self {
            values,
            ..Self::default()
        }
    }
}

impl OptionValues for WriteOptions {
    fn given(&self, name: &str) -> Option<OptionValue> {
        self.values.given(name)
    }
}

/// The result of a writer: text with LF line endings or else bytes, and diagnostics.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// The options for writing.
    pub options: WriteOptions,
    /// The file, if it is text.
    pub text: String,
    /// The file, if it is binary.
    pub binary: Option<Vec<u8>>,
    /// Diagnostics, each with the [`Level::index`] that it is about. An `unwritable` one stops the
    /// write.
    pub diagnostics: Vec<(Option<u32>, Diagnostic)>,
    /// What is left of the run's memory.
    pub memory: MemoryPool,
    /// A slow writer should stop once this is set.
    pub cancel: Cancel,
}

impl Output {
    /// An empty output.
    pub fn new(options: WriteOptions) -> Self {
        Self {
            options,
            ..Self::default()
        }
    }

    /// Records a diagnostic about a level, or about the pack.
    pub fn report(&mut self, level: Option<&Level>, diagnostic: Diagnostic) {
        self.diagnostics
            .push((level.map(|level| level.index), diagnostic));
    }

    /// Records that a level can't be written.
    pub fn refuse(&mut self, level: &Level, reason: impl Into<Box<str>>) {
        self.report(Some(level), codes::UNWRITABLE.says(reason));
    }

    /// Records that something was left out or changed, once for the pack.
    pub fn dropped(&mut self, message: impl Into<Box<str>>) {
        let warning = (None, codes::DATA_DROPPED.says(message));
        if !self.diagnostics.contains(&warning) {
            self.diagnostics.push(warning);
        }
    }

    /// Makes a user's text safe for one field of a line.
    ///
    /// A control character, a character in `reserved` (each paired with its replacement) or a
    /// character that the encoding lacks is refused. It is replaced instead if the user allows
    /// that.
    pub fn field(
        &mut self,
        level: Option<&Level>,
        what: &str,
        text: &str,
        reserved: &[(char, char)],
    ) -> String {
        let encoding = self.options.encoding;
        let stand_in = |c: char| match reserved.iter().find(|pair| pair.0 == c) {
            Some(pair) => Some(pair.1),
            None if is_control(c) && c != '\t' => Some(' '),
            None if c.is_ascii() || encoding != Encoding::Windows1252 => None,
            None => encoding
                .encode(c.encode_utf8(&mut [0; 4]))
                .is_none()
                .then_some('?'),
        };
        let given = text;
        // Readers also trim a byte-order mark, which concatenating files leaves behind.
        let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
        let text = text.trim_matches(is_space);
        if text != given {
            self.dropped(format!("spaces around a {what} were dropped"));
        }
        let Some(bad) = text.chars().find(|&c| stand_in(c).is_some()) else {
            return text.to_owned();
        };
        if self.options.substitute {
            self.dropped(format!(
                "characters that the output can't hold in a {what} were replaced"
            ));
        } else {
            let message = format!(
                "the {what} {} has {}, which the output can't hold; change it, or pass `--substitute` to replace it",
                quoted(text),
                quoted(&bad.to_string()),
            );
            let span = level.and_then(|level| level.spans.title.filter(|_| what == "title"));
            self.report(level, codes::UNWRITABLE.says(message).at(span));
        }
        text.chars()
            .map(|c| stand_in(c).unwrap_or(c))
            .collect::<String>()
            .trim_matches(is_space)
            .to_owned()
    }

    /// The bytes of the file, or `None` if the encoding lacks a character.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        if let Some(bytes) = &self.binary {
            return Some(bytes.clone());
        }
        let encode = |text: &str| {
            self.options
                .encoding
                .encode(text)
                .map(|bytes| bytes.into_owned())
        };
        match self.options.line_ending {
            LineEnding::Lf => encode(&self.text),
            LineEnding::Crlf => encode(&self.text.replace('\n', "\r\n")),
            LineEnding::Cr => encode(&self.text.replace('\n', "\r")),
        }
    }
}

/// A file that lists the packs of a folder, with their metadata.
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

    /// Reads `source` into `pack`. Push a bad level too, after [`Level::reject`], so that the other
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

fn line_ending_aliases(schema: &mut schemars::Schema) {
    crate::aliases(&[("LF", "lf"), ("CRLF", "crlf"), ("CR", "cr")])(schema);
}
