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

/// What a format says about itself.
#[derive(Debug)]
pub struct FormatInfo {
    /// The name for `--from` and `--to`.
    pub name: &'static str,
    /// One line for `list`.
    pub about: &'static str,
    /// Its usual extensions, in lower case. The first is used for output.
    pub extensions: &'static [&'static str],
    /// The game that it holds; `None` for any.
    pub game: Option<&'static str>,
    /// The fields that it holds. Others are reported as dropped.
    pub holds: &'static [Field],
}

/// How a format differs from the usual one, which reads and writes whole packs.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// Whether it has a reader. If not, no file is taken to be in it.
    pub reads: bool,
    /// Whether it has a writer.
    pub writes: bool,
    /// Whether it may leave out more than [`FormatInfo::holds`] says. Its files then replace an
    /// input only by force.
    pub is_lossy: bool,
    /// Whether its files are read when they are only come across in a folder.
    pub is_found_in_folders: bool,
    /// The switch under which it writes a shorter solution beside the stored one, and not in its
    /// place.
    pub second_solution: Option<&'static PluginOption>,
    /// The option and the choice under which it shows how a file was read. That output is written
    /// despite errors, since that is when it helps.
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
    /// Takes the place of [`Format::read`].
    fn read_on(
        &self,
        source: &Source,
        registry: &Registry,
        host: &dyn Host,
        pack: &mut Pack,
    ) -> Result<(), RunError>;

    /// Takes the place of [`Format::write`].
    fn write_on(&self, pack: &Pack, host: &dyn Host, out: &mut Output) -> Result<(), RunError>;
}

/// What a file can't say about itself. A format reads its options from it by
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

    /// These options, and the values of `fallback` that they lack.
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

/// How a pack is to be written. A format reads its options from it by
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

/// What a writer makes: text with LF line ends or else bytes, and diagnostics.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// How to write.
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
    /// A writer that takes long may stop once this is set.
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

    /// A user's text, made fit for one field of a line.
    ///
    /// A control character, one of `reserved` (each paired with its stand-in) or one that the
    /// encoding lacks is refused, or replaced if the user allows it.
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
        // Readers also trim the mark that joining files leaves.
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
    /// Its file name, in lower case.
    fn file_name(&self) -> &'static str;

    /// The stem of the file that holds a pack of this name.
    fn stem(&self, name: &str) -> String;

    /// Gives the packs of a folder what `index` says of them.
    fn read(&self, index: &Source, packs: &mut [&mut Pack]);

    /// A warning for each line of `index` whose pack is none of `files`, the names in its folder.
    fn lines_without_file(&self, _index: &Source, _files: &[PathBuf]) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// The line for a pack of `levels` levels, written to a file with this stem.
    fn entry(&self, pack: &Pack, stem: &str, levels: usize, out: &mut Output) -> String;

    /// The index with these entries, keeping what an `existing` one says of other packs.
    fn write(&self, entries: &[String], existing: Option<&Source>) -> String;
}

/// From this value of [`Format::resembles`] on, a file that is found in a folder is taken for a pack
/// with a mistake. Below it, the file may as well be notes with a level in them.
pub const NEARLY_FITS: u8 = 30;

/// A file format. It knows nothing of solving or of the file system.
pub trait Format: Send + Sync + 'static {
    /// The format's name and what it holds.
    fn info(&self) -> &'static FormatInfo;

    /// The name for `--from` and `--to`. This and the next three methods give what [`Format::info`]
    /// says. Only a format that is declared at run time overrides them.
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

    /// Whether the name of a file ends in one of the format's extensions. Those may have several
    /// parts, as `levels.json` has.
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

    /// Its options, each of [`Scope::Reading`](crate::Scope::Reading) or
    /// [`Scope::Writing`](crate::Scope::Writing).
    fn options(&self) -> &'static [PluginOption] {
        &[]
    }

    /// What is unusual about it.
    fn traits(&self) -> Traits {
        Traits::USUAL
    }

    /// How sure it is, from 0 to 100, that `source` is in this format.
    fn sniff(&self, source: &Source) -> u8;

    /// The most that [`Format::sniff`] ever gives. State it if sniffing is slow: with 60 here, a
    /// file that another format has scored 90 is not sniffed.
    fn highest_score(&self) -> u8 {
        u8::MAX
    }

    /// How near, from 0 to 100, a source comes that is in no format but was meant as a pack. The
    /// nearest format reads it, and so says what is off. Below [`NEARLY_FITS`], that happens only to
    /// a file that is named.
    fn resembles(&self, _source: &Source) -> u8 {
        0
    }

    /// This format as a [`Hosted`] one, if it reads or writes through the host.
    fn hosted(&self) -> Option<&dyn Hosted> {
        None
    }

    /// Reads `source` into `pack`. A bad level is pushed too, with [`Level::reject`], so that the
    /// rest keep their numbers.
    fn read(&self, source: &Source, options: &ReadOptions, registry: &Registry, pack: &mut Pack);

    /// Writes a pack of its game whose levels are all playable.
    fn write(&self, pack: &Pack, out: &mut Output);

    /// What changes `pack`, which it has read, in that pack's own text. By default, values that stand
    /// in the file are replaced, and levels that are whole lines are moved and removed.
    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        Box::new(InPlace(pack))
    }

    /// The index that it keeps beside its packs.
    fn index(&self) -> Option<&dyn FolderIndex> {
        None
    }

    /// The name for `--target` of the device that loads it.
    fn device(&self) -> Option<&'static str> {
        None
    }

    /// Reports what that device would reject or misplay.
    fn check_device(&self, _pack: &Pack, _out: &mut Output) {}
}

fn line_ending_aliases(schema: &mut schemars::Schema) {
    crate::aliases(&[("LF", "lf"), ("CRLF", "crlf"), ("CR", "cr")])(schema);
}
