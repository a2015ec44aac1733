//! The `parse` stage.

mod find;

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::text::list;
use puzzlepipe_api::{
    Context, Format, Level, MAX_FILE_BYTES, OptionError, Pack, ReadOptions, Registry, Run, RunError, Source,
    Stage, StageInfo, Zero, codes, interrupted,
};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) use self::find::sibling;
use self::find::{Found, extension};
use crate::levels::apply_rule;
use crate::options::{check_choice, one_or_many};

/// Reads packs from files, folders, globs or standard input.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Parse {
    /// Files, folders and globs; `-` is standard input.
    #[serde(deserialize_with = "one_or_many")]
    pub inputs: Vec<PathBuf>,
    /// The format, where it should not be told from the content.
    #[serde(alias = "from")]
    pub format: Option<String>,
    /// The rule for levels that name none.
    pub rule: Option<String>,
    /// Tubes list their balls from the top.
    #[serde(default)]
    pub top_first: bool,
    /// What `0` means in a tube.
    pub zero: Option<Zero>,
    /// Inputs that are already in memory.
    #[serde(skip)]
    pub sources: Vec<Arc<Source>>,
}

/// Text files that share a pack's extension but not its purpose.
const OTHER_STEMS: [&str; 10] = [
    "authors",
    "changelog",
    "copying",
    "credits",
    "licence",
    "license",
    "notes",
    "package",
    "readme",
    "requirements",
];

/// The bytes of a file or of standard input; `None` if there are more than [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let reader: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        if length > MAX_FILE_BYTES {
            return Ok(None);
        }
        bytes.try_reserve_exact(length as usize)?;
        Box::new(file)
    };
    let mut reader = reader.take(MAX_FILE_BYTES);
    reader.read_to_end(&mut bytes)?;
    Ok((reader.into_inner().read(&mut [0])? == 0).then_some(bytes))
}

fn is_index(path: &Path, registry: &Registry) -> bool {
    let name = path.file_name().unwrap_or_default();
    registry.formats().filter_map(Format::index).any(|index| name.eq_ignore_ascii_case(index.file_name()))
}

/// The formats that use the extension of `path`.
fn by_extension<'a>(path: &Path, registry: &'a Registry) -> Vec<&'a dyn Format> {
    registry.formats().filter(|format| format.info().extensions.contains(&extension(path).as_str())).collect()
}

fn sniff<'a>(source: &Source, registry: &'a Registry) -> Option<&'a dyn Format> {
    let scored = registry.formats().map(|format| (format.sniff(source), format));
    scored.filter(|(score, _)| *score > 0).max_by_key(|(score, _)| *score).map(|(_, format)| format)
}

/// Checks that a level's solutions can be read, whatever its format.
fn check_solutions(level: &mut Level) {
    let Some(puzzle) = level.puzzle.clone() else { return };
    let solutions =
        [(level.solution.as_deref(), level.spans.solution), (level.shorter.as_deref(), level.spans.shorter)];
    let faults = solutions.map(|(solution, span)| Some((puzzle.count_moves(solution?).err()?, span)));
    for (fault, span) in faults.into_iter().flatten() {
        level.damaged = true;
        level.report_within(span, fault);
    }
}

impl Parse {
    /// Reads one source into a pack. Whatever is wrong with it is in the pack's diagnostics.
    pub fn read(&self, source: Arc<Source>, registry: &Registry) -> Pack {
        let mut pack = Pack::new(source.clone());
        let is_binary = source.binary().is_some();
        let named = self.format.as_ref().and_then(|name| registry.format(name).ok());
        // With nothing to go by in the content, the extension's reader can say best what is wrong.
        let guessed = || {
            by_extension(source.path(), registry)
                .first()
                .copied()
                .filter(|_| !is_binary && extension(source.path()) != "txt")
        };
        if !is_binary && source.text().trim().is_empty() {
            pack.reject(codes::SYNTAX.says("the file is empty"));
            return pack;
        }
        let Some(format) = named.or_else(|| sniff(&source, registry)).or_else(guessed) else {
            let formats = list(registry.formats().map(|format| format.info().name), 20);
            let what = if is_binary { "binary, damaged or cut short, and in" } else { "in" };
            let fault = codes::SYNTAX
                .says(format!("the file is {what} none of the formats ({formats}); `--from` names one"));
            pack.reject(
                fault.at(puzzlepipe_api::text::lines(source.text()).next().map(|line| source.span(line))),
            );
            return pack;
        };
        let info = format.info();
        let mut options = ReadOptions::default();
        (options.top_first, options.zero) = (self.top_first, self.zero);
        (pack.format, pack.origin) = (Some(info.name.to_owned()), info.game.map(|_| info.name.to_owned()));
        pack.game = info.game.and_then(|name| registry.game(name).ok()).map(|game| game.info);
        format.read(&source, &options, registry, &mut pack);
        if pack.levels.is_empty() && !pack.damaged && info.game.is_some() && !interrupted() {
            let what = if is_binary { "is binary, and has" } else { "has" };
            pack.reject(
                codes::SYNTAX.says(format!("the file {what} no level in the `{}` format", info.name)),
            );
        }
        pack.levels.shrink_to_fit();
        pack.levels.par_iter_mut().filter(|_| !interrupted()).for_each(check_solutions);
        pack
    }

    /// The pack in a file; `None` for a file that was only come across and is no pack.
    fn open(&self, found: Found, registry: &Registry) -> Result<Option<Pack>, RunError> {
        let _span = tracing::info_span!("file", path = %found.path.display()).entered();
        let stem = found.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let should_be_pack = found.named
            || !by_extension(&found.path, registry).is_empty() && !OTHER_STEMS.contains(&stem.as_str());
        let Some(bytes) = read_file(&found.path).map_err(RunError::reading(&found.path))? else {
            let mut pack = Pack::new(Arc::new(Source::new(found.path, "")));
            pack.reject(codes::LIMIT_EXCEEDED.says("the file is larger than the limit of 256 MiB"));
            return Ok(should_be_pack.then_some(pack));
        };
        let source = Arc::new(Source::new(found.path, bytes));
        if !found.named && (is_own_record(&source) || !should_be_pack && sniff(&source, registry).is_none()) {
            return Ok(None);
        }
        let mut pack = self.read(source, registry);
        pack.subfolder = found.subfolder;
        Ok(Some(pack))
    }
}

/// Whether this is a baseline, a JSON report or a cache entry, which may well be kept among the packs.
fn is_own_record(source: &Source) -> bool {
    let start: String = source.text().chars().take(200).filter(|c| !c.is_whitespace()).collect();
    ["{\"version\":1,\"packs\":", "{\"version\":1,\"findings\":", "{\"checksum\":"]
        .iter()
        .any(|opening| start.starts_with(opening))
}

/// Gives each pack what the index in its folder says of it.
fn read_indexes(packs: &mut [Pack], registry: &Registry) -> Vec<RunError> {
    let mut folders: BTreeMap<_, Vec<&mut Pack>> = BTreeMap::new();
    for pack in packs.iter_mut().filter(|pack| pack.source.path() != "-") {
        let folder = pack.source.path().parent().unwrap_or(Path::new("")).to_owned();
        folders.entry((folder, pack.format.clone().unwrap_or_default())).or_default().push(pack);
    }
    let read = |((folder, format), mut packs): ((PathBuf, String), Vec<&mut Pack>)| {
        let index = registry.format(&format).ok()?.index()?;
        let path = sibling(&folder, index.file_name())?;
        let bytes = read_file(&path).and_then(|bytes| bytes.ok_or(io::ErrorKind::FileTooLarge.into()));
        bytes
            .map(|bytes| index.read(&Source::new(&path, bytes), &mut packs))
            .map_err(RunError::reading(&path))
            .err()
    };
    folders.into_iter().filter_map(read).collect()
}

impl Stage for Parse {
    const INFO: &'static StageInfo =
        &StageInfo::new("parse", "Read packs from files, folders, globs or standard input");

    fn check(&self, earlier: &[&str], context: Context) -> Result<(), OptionError> {
        if let Some(other) = earlier.iter().find(|name| **name != Self::INFO.name) {
            return Err(OptionError::new("type", format!("`parse` must come before `{other}`")));
        }
        if self.inputs.is_empty() && self.sources.is_empty() {
            return Err(OptionError::new("inputs", "`inputs` names no file"));
        }
        if let Some(Err(message)) = self.format.as_ref().map(|name| context.registry.format(name)) {
            return Err(OptionError::new("format", message));
        }
        check_choice("rule", self.rule.as_deref(), context.registry)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let (registry, first) = (context.registry, run.packs.len());
        let mut seen = HashSet::new();
        let mut all = Vec::new();
        for input in &self.inputs {
            let failures = run.failures.len();
            let found = find::files(&context.settings.base, input, &mut run.failures);
            if found.is_empty() && run.failures.len() == failures {
                run.failures.push(RunError::Usage(format!("no input matched {}", input.display())));
            }
            let packs = found.into_iter().filter(|found| !is_index(&found.path, registry));
            all.extend(packs.filter(|found| {
                seen.insert(found.path.canonicalize().unwrap_or_else(|_| found.path.clone()))
            }));
        }
        let opened: Vec<_> =
            all.into_par_iter().filter(|_| !interrupted()).map(|found| self.open(found, registry)).collect();
        for pack in opened {
            match pack {
                Ok(pack) => run.packs.extend(pack),
                Err(failure) => run.failures.push(failure),
            }
        }
        run.failures.extend(read_indexes(&mut run.packs[first..], registry));
        run.packs.extend(self.sources.iter().map(|source| self.read(source.clone(), registry)));
        if run.packs.len() == first && run.failures.is_empty() && !interrupted() {
            let inputs = list(self.inputs.iter().map(|input| input.display()), 5);
            return Err(RunError::Usage(format!("no input matched: there is no level pack in {inputs}")));
        }
        apply_rule(&mut run.packs[first..], self.rule.as_deref(), context);
        if let Some(shard) = context.settings.shard {
            // Dealing levels out in turn spreads a pack of hard ones over all shards.
            let levels = run.packs.iter_mut().flat_map(|pack| &mut pack.levels);
            levels
                .zip((1..=shard.count).cycle())
                .for_each(|(level, turn)| level.elsewhere = turn != shard.index);
        }
        Ok(())
    }
}
