//! The `parse` stage.

mod find;
mod folders;
mod indexes;
mod open;
mod ranking;
mod reader;
mod skipping;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use puzzlepipe_api::text::{PathText, list, printable};
use puzzlepipe_api::{
    Access, Context, Input, MemoryPool, OptionError, Options, PathKind, Product, Run, RunError,
    Scope, Stage, StageInfo, codes,
};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

use self::find::{Excluded, Found};
pub use self::find::{before_wildcards, overlaps};
use self::open::Opened;
pub(crate) use self::ranking::by_content;
pub use self::reader::Reader;
use self::skipping::Skipped;
pub use self::skipping::holds_a_pack;
use crate::levels::deal_out;
use crate::options::{OneOrMany, one_or_many};

/// Reads packs. A config may start with several `parse` and `generate` stages.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(deny_unknown_fields)]
#[schemars(transform = parse_aliases)]
pub struct Parse {
    /// Files, folders and globs (`*`, `**`, `?`, `[ab]`, `{a,b}`; any letter case); `-` is standard
    /// input.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<PathBuf>")]
    pub inputs: Vec<PathBuf>,
    /// Globs to leave out, except files that `inputs` names. A name without `/` matches in every
    /// folder.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub exclude: Vec<String>,
    /// The format, instead of detecting it from the content.
    #[serde(alias = "from")]
    pub format: Option<String>,
    /// Read the files of each folder as one pack, in natural order, so that `level2` comes before
    /// `level10`.
    #[serde(default)]
    pub folder_as_pack: bool,
    /// Options of formats and games.
    #[serde(flatten)]
    #[schemars(skip)]
    pub options: Options,
}

impl Parse {
    /// The reader for the file at the resolved path `file`. An input of the run is read as the config
    /// reads it.
    fn reader<'a>(&'a self, file: &Path, memory: &MemoryPool, context: Context<'a>) -> Reader<'a> {
        let readings = if context.settings.inputs.is_empty() {
            &[]
        } else {
            &context.settings.readings[..]
        };
        let reader = Reader::for_file(file, readings, context);
        Reader {
            format: self.format.as_deref().or(reader.format),
            options: reader.options.over(&self.options),
            memory: memory.clone(),
            ..reader
        }
    }

    /// The inputs of the run, or else those of this stage, each with the folder that it is relative
    /// to.
    fn paths<'a>(&'a self, context: Context<'a>) -> Vec<(&'a Path, &'a Path)> {
        let settings = context.settings;
        if settings.inputs.is_empty() {
            return self
                .inputs
                .iter()
                .map(|input| (&*settings.base, &**input))
                .collect();
        }
        let path = |input: &'a Input| match input {
            Input::Path(path) => Some((Path::new(""), &**path)),
            Input::Source(_) => None,
        };
        settings.inputs.iter().filter_map(path).collect()
    }

    /// Every file that the inputs match, without duplicates. Fails if the host forbids one.
    fn find(&self, failures: &mut Vec<RunError>, context: Context) -> Result<Vec<Found>, RunError> {
        let excluded = Excluded::new(&self.exclude)?;
        let is_named = |link: &Path| {
            let mut inputs = self.paths(context).into_iter();
            inputs.any(|(base, input)| {
                find::without_dots(&base.join(input)).starts_with(find::without_dots(link))
            })
        };
        let mut files = Vec::new();
        for (base, input) in self.paths(context) {
            let found = find::files(base, input, &excluded, context);
            if found.is_none() {
                let input = input.portable();
                let advice = if !cfg!(windows) && input.contains('\\') {
                    "; write `/` between folders, which works on every system"
                } else {
                    ""
                };
                let input = printable(&input);
                failures.push(RunError::Usage(format!("no input matched {input}{advice}")));
            }
            for file in found.into_iter().flatten() {
                match file {
                    Ok(file) => {
                        context.host.check_access(Access::Read(&file.path))?;
                        files.push(file);
                    }
                    Err(forbidden @ RunError::Forbidden { .. }) => return Err(forbidden),
                    Err(RunError::Link { path, .. }) if is_named(&path) => {}
                    Err(failure) => failures.push(failure),
                }
            }
        }
        let mut seen = HashSet::new();
        files.retain_mut(|file| {
            if indexes::is_index(&file.path, context.registry) {
                // An index is not a pack, but it counts as an input so that no report overwrites
                // it.
                _ = context.host.read(&file.path, 0);
                return false;
            }
            file.resolved = context.host.resolve(&file.path);
            seen.insert(file.resolved.clone())
        });
        Ok(files)
    }
}

impl Stage for Parse {
    const INFO: &'static StageInfo = &StageInfo::new(
        "parse",
        "Read packs from files, folders, globs or standard input",
    );

    const PROVIDES: &'static [Product] = &[Product::Levels];
    const TAKES: &'static [Scope] = &[Scope::Reading, Scope::Playing];

    fn check(&self, context: Context) -> Result<(), OptionError> {
        if self.inputs.is_empty() && context.settings.inputs.is_empty() {
            return Err(OptionError::new("inputs", "`inputs` names no file"));
        }
        for (base, input) in self.paths(context) {
            let path = base.join(before_wildcards(input));
            context
                .host
                .check_access(Access::Read(&path))
                .map_err(OptionError::at("inputs"))?;
        }
        if let Some(name) = &self.format {
            let format = context
                .registry
                .format(name)
                .map_err(OptionError::at("format"))?;
            if !format.traits().reads {
                return Err(OptionError::new(
                    "format",
                    format!("the format `{}` can only be written", format.name()),
                ));
            }
        }
        Excluded::new(&self.exclude)?;
        context.registry.check_options(&self.options, Self::TAKES)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let first = run.packs.len();
        let memory = run.memory.clone();
        let reader = |file: &Path| self.reader(file, &memory, context);
        let files = self.find(&mut run.failures, context)?;
        let open = |file: &Found| {
            (!context.is_interrupted())
                .then(|| open::open(file, &reader(&file.resolved), context.host))
        };
        let opened: Vec<_> = files.par_iter().map(open).collect();
        let mut doubtful = Vec::new();
        for (file, mut pack) in files.iter().zip(opened) {
            // Another file may have held the memory until it was refused, so this one is tried
            // again.
            let can_be_reread = || {
                files.len() > 1 && matches!(context.host.kind(&file.path), Ok(PathKind::File(_)))
            };
            if matches!(pack, Some(Err(RunError::Memory { .. }))) && can_be_reread() {
                pack = open(file);
            }
            match pack {
                Some(Ok(Opened::Pack(pack))) => run.packs.push(*pack),
                Some(Ok(Opened::Skipped(skipped))) => {
                    skipped.trace(&file.path);
                    doubtful.extend((skipped == Skipped::Doubtful).then(|| file.path.clone()));
                }
                Some(Err(failure)) => run.failures.push(failure),
                None => {}
            }
        }
        if !doubtful.is_empty() {
            run.remarks.push(format!(
        "note: skipped, since no format fits: {}. In a config, `exclude` leaves such files out",
        list(doubtful.iter().map(|path| path.shown()), 5) ));
        }
        run.skipped.extend(doubtful);
        run.checked_codes.extend(codes::OF_READING);
        run.failures
            .extend(indexes::read(&mut run.packs[first..], context));
        if self.folder_as_pack {
            let files = run.packs.split_off(first);
            run.packs
                .extend(folders::join(files, context.registry, context.host)?);
        }
        for input in &context.settings.inputs {
            if let Input::Source(source) = input {
                run.packs.push(open::read(
                    source.clone(),
                    &reader(source.path()),
                    context.host,
                )?);
            }
        }
        if run.packs.len() == first && run.failures.is_empty() && !context.is_interrupted() {
            let inputs = list(
                self.paths(context).iter().map(|(_, input)| input.shown()),
                5,
            );
            return Err(RunError::Usage(format!(
                "no input matched: there is no level pack in {inputs}; `-v` lists what was skipped"
            )));
        }
        deal_out(&mut run.packs, context);
        Ok(())
    }
}

fn parse_aliases(schema: &mut schemars::Schema) {
    puzzlepipe_api::aliases(&[("from", "format")])(schema);
}
