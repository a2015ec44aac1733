//! The `parse` stage.

mod find;
mod indexes;
mod open;
mod reader;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use puzzlepipe_api::text::{PathText, list, printable};
use puzzlepipe_api::{
    Context, OptionError, Options, PathKind, Product, ReadOptions, Run, RunError, Scope, Source,
    Stage, StageInfo, interrupted,
};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

use self::find::Found;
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
    fn find(&self, failures: &mut Vec<RunError>, context: Context) -> Vec<Found> {
        let mut files = Vec::new();
        for input in &self.inputs {
            let found = find::files(input, context);
            if found.is_empty() {
                let input = input.to_string_lossy();
                let advice = if !cfg!(windows) && input.contains('\\') {
                    "; write `/` between folders, which works on every system"
                } else {
                    ""
                };
                let input = printable(&input);
                failures.push(RunError::Usage(format!("no input matched {input}{advice}")));
            }
            for file in found {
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
        context.registry.check_options(&self.options, Self::TAKES)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let first = run.packs.len();
        let reader = Reader {
            memory: run.memory.clone(),
            ..self.reader(context)
        };
        let files = self.find(&mut run.failures, context);
        let open = |file| {
            if interrupted() {
                Ok(None)
            } else {
                open::open(file, &reader, context.host)
            }
        };
        let opened: Vec<_> = files.par_iter().map(open).collect();
        for (file, mut pack) in files.iter().zip(opened) {
            // It may have found the memory taken by another file, which was then refused.
            let can_be_reread = || {
                files.len() > 1 && matches!(context.host.kind(&file.path), Ok(PathKind::File(_)))
            };
            if matches!(pack, Err(RunError::Memory { .. })) && can_be_reread() {
                pack = open(file);
            }
            match pack {
                Ok(pack) => run.packs.extend(pack),
                Err(failure) => run.failures.push(failure),
            }
        }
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
                "no input matched: there is no level pack in {inputs}"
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
