//! The `parse` stage.

mod find;
mod indexes;
mod open;
mod passing;
mod reader;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use puzzlepipe_api::text::{PathText, list, printable};
use puzzlepipe_api::{
    Context, OptionError, Options, PathKind, Product, ReadOptions, Run, RunError, Scope, Source,
    Stage, StageInfo, codes, interrupted,
};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

use self::find::{Excluded, Found};
use self::open::Opened;
use self::passing::Passed;
pub use self::passing::holds_a_pack;
pub use self::reader::Reader;
pub(crate) use self::reader::by_content;
use crate::levels::{apply_rules, deal_out};
use crate::options::{OneOrMany, one_or_many};

/// Reads packs from files, folders, globs or standard input.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(deny_unknown_fields)]
#[schemars(transform = parse_aliases)]
pub struct Parse {
    /// Files, folders and globs; `-` is standard input.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<PathBuf>")]
    pub inputs: Vec<PathBuf>,
    /// Globs for the files and folders to leave out. A name without `/` counts in every folder.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub exclude: Vec<String>,
    /// The format, where it should not be told from the content.
    #[serde(alias = "from")]
    pub format: Option<String>,
    /// Options of formats and games.
    #[serde(flatten)]
    #[schemars(skip)]
    pub options: Options,
    /// Inputs that are already in memory.
    #[serde(skip)]
    pub sources: Vec<Arc<Source>>,
}

impl Parse {
    /// A reader with this stage's format and options.
    pub fn reader<'a>(&'a self, context: Context<'a>) -> Reader<'a> {
        let options = ReadOptions::new(context.settings.options().over(&self.options));
        Reader {
            format: self.format.as_deref(),
            options,
            ..Reader::new(context.registry)
        }
    }

    /// Every file that the inputs stand for, each once.
    fn find(
        &self,
        excluded: &Excluded,
        failures: &mut Vec<RunError>,
        context: Context,
    ) -> Vec<Found> {
        let mut files = Vec::new();
        for input in &self.inputs {
            let found = find::files(input, excluded, context);
            if found.is_none() {
                let input = input.to_string_lossy();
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
                    Ok(file) => files.push(file),
                    Err(failure) => failures.push(failure),
                }
            }
        }
        let mut seen = HashSet::new();
        files.retain(|file| {
            if indexes::is_index(&file.path, context.registry) {
                // It is no pack, but it is the user's, even if no pack beside it is read.
                _ = context.host.read(&file.path, 0);
                return false;
            }
            seen.insert(context.host.resolve(&file.path))
        });
        files
    }
}

impl Stage for Parse {
    const INFO: &'static StageInfo = &StageInfo::new(
        "parse",
        "Read packs from files, folders, globs or standard input",
    );

    const PROVIDES: &'static [Product] = &[Product::Levels];
    const TAKES: &'static [Scope] = &[Scope::Reading, Scope::Playing];

    fn check(&self, _: &[&str], context: Context) -> Result<(), OptionError> {
        if self.inputs.is_empty() && self.sources.is_empty() {
            return Err(OptionError::new("inputs", "`inputs` names no file"));
        }
        if let Some(name) = &self.format {
            let format = context
                .registry
                .format(name)
                .map_err(|message| OptionError::new("format", message))?;
            if !format.can_read() {
                return Err(OptionError::new(
                    "format",
                    format!("the format `{}` can only be written", format.info().name),
                ));
            }
        }
        Excluded::new(&self.exclude)?;
        context.registry.check_options(&self.options, Self::TAKES)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let first = run.packs.len();
        let reader = Reader {
            memory: run.memory.clone(),
            ..self.reader(context)
        };
        let excluded =
            Excluded::new(&self.exclude).map_err(|error| RunError::Usage(error.message))?;
        let files = self.find(&excluded, &mut run.failures, context);
        let open = |file| (!interrupted()).then(|| open::open(file, &reader, context.host));
        let opened: Vec<_> = files.par_iter().map(open).collect();
        let mut doubtful = Vec::new();
        for (file, mut pack) in files.iter().zip(opened) {
            // It may have found the memory taken by another file, which was then refused.
            let can_be_reread = || {
                files.len() > 1 && matches!(context.host.kind(&file.path), Ok(PathKind::File(_)))
            };
            if matches!(pack, Some(Err(RunError::Memory { .. }))) && can_be_reread() {
                pack = open(file);
            }
            match pack {
                Some(Ok(Opened::Pack(pack))) => run.packs.push(*pack),
                Some(Ok(Opened::Passed(passed))) => {
                    passed.trace(&file.path);
                    doubtful.extend((passed == Passed::Doubtful).then(|| file.path.clone()));
                }
                Some(Err(failure)) => run.failures.push(failure),
                None => {}
            }
        }
        if !doubtful.is_empty() {
            run.remarks.push(format!(
        "note: passed over, since no format fits: {}. In a config, `exclude` leaves such files out",
        list(doubtful.iter().map(|path| path.shown()), 5) ));
        }
        run.passed_over.extend(doubtful);
        run.checked_codes.extend(codes::OF_READING);
        run.failures
            .extend(indexes::read(&mut run.packs[first..], context));
        let reader = self.reader(context);
        for source in &self.sources {
            run.packs
                .push(reader.read_on(context.host, source.clone())?);
        }
        if run.packs.len() == first && run.failures.is_empty() && !interrupted() {
            let inputs = list(self.inputs.iter().map(|input| input.shown()), 5);
            return Err(RunError::Usage(format!(
                "no input matched: there is no level pack in {inputs}; `-v` lists what was passed over"
            )));
        }
        apply_rules(&mut run.packs[first..], &self.options, context);
        deal_out(&mut run.packs, context);
        Ok(())
    }
}

fn parse_aliases(schema: &mut schemars::Schema) {
    puzzlepipe_api::aliases(&[("from", "format")])(schema);
}
