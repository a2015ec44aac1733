//! `convert`: writes packs in another format.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf, is_separator};

use puzzlepipe_api::text::{PathText, misspelling_of};
use puzzlepipe_api::{Context, Encoding, LineEnding, Registry, Run, RunError, Stage, StageInfo};
use puzzlepipe_engine::Error;
use puzzlepipe_engine::policy::Deny;
use puzzlepipe_engine::report::Form;
use puzzlepipe_stages::{Emit, PLACEHOLDERS, PruneCheck, Solutions, Solve};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Judging, Reporting, Searching};
use crate::cli::notes::Notes;
use crate::cli::pick::Pick;
use crate::cli::plan::Plan;
use crate::cli::project::{Project, WithoutPath};
use crate::cli::reports::Reports;
use crate::cli::values::{as_in_config, listed};
use crate::exit::Exit;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    to: String,
    /// A file, a folder, or a pattern such as out/{stem}.{ext} [default: standard output]
    ///
    /// A pattern may have {stem}, {name}, {pack}, {dir} and {ext} for each pack, or {level} and
    /// {title} for each level.
    #[arg(short, long, value_name = "OUT")]
    output: Option<String>,
    /// Write all packs as one
    #[arg(long)]
    join: bool,
    /// The name of the joined pack
    #[arg(long, requires = "join")]
    name: Option<String>,
    /// Split each pack into packs of at most N levels; {part} in OUT numbers them
    #[arg(long, value_name = "N", requires = "output")]
    max_levels: Option<NonZeroUsize>,
    /// Solve each level, and write the solutions and pars that are found
    #[arg(long)]
    solve: bool,
    /// Which solutions and pars to write [default: found with --solve]
    #[arg(long, value_name = "stored|found|missing", value_parser = as_in_config::<Solutions>)]
    solutions: Option<Solutions>,
    /// utf-8, utf-8-bom, utf-16le, utf-16be or windows-1252
    #[arg(help_heading = "Writing", long, default_value = "utf-8", value_parser = as_in_config::<Encoding>)]
    encoding: Encoding,
    /// lf, crlf or cr [default: lf]
    #[arg(help_heading = "Writing", long, value_name = "ENDING", value_parser = as_in_config::<LineEnding>)]
    line_ending: Option<LineEnding>,
    /// Write a pack even if it has errors, such as an unsolvable level
    #[arg(long, help_heading = "Writing")]
    allow_errors: bool,
    /// Write over a pack even if something in it is lost by that
    #[arg(long, help_heading = "Writing")]
    force: bool,
    /// Write the other levels of a pack in which some can't be read or written
    #[arg(long, help_heading = "Writing")]
    skip_bad_levels: bool,
    /// Replace characters that the format can't hold
    #[arg(long, help_heading = "Writing")]
    substitute: bool,
    /// The form of the report [default: text]
    #[arg(long, value_name = "FORM", value_parser = listed::<Form>())]
    report: Option<Form>,
    /// Treat warnings, such as dropped data, as errors
    #[arg(long, value_name = "WHAT", value_parser = listed::<Deny>())]
    deny: Option<Deny>,
    #[command(flatten)]
    pick: Pick,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    searching: Searching,
}

/// What `-o` names.
#[derive(Debug, PartialEq)]
enum Output<'a> {
    Pattern(&'a str),
    File(&'a str),
    Folder(&'a str),
}

impl<'a> Output<'a> {
    /// `is_one_pack` if there can't be several outputs.
    fn read(text: &'a str, is_one_pack: bool, registry: &Registry) -> Self {
        // A misspelt placeholder makes a pattern too, and so gets an error. Other braces are just
        // characters.
        let mut in_braces = text
            .split('{')
            .skip(1)
            .filter_map(|rest| Some(rest.split_once('}')?.0));
        if in_braces.any(|name| misspelling_of(name, PLACEHOLDERS).is_some()) {
            return Self::Pattern(text);
        }
        if text != "-" && (text.ends_with(is_separator) || Path::new(text).is_dir()) {
            return Self::Folder(text);
        }
        let extension = Path::new(text).extension().unwrap_or_default();
        let mut extensions = registry
            .formats()
            .flat_map(|format| format.info().extensions);
        let is_named_like_a_pack = extensions.any(|known| extension.eq_ignore_ascii_case(known));
        if is_one_pack || text == "-" || is_named_like_a_pack {
            Self::File(text)
        } else {
            Self::Folder(text)
        }
    }

    fn pattern(&self) -> String {
        match self {
            Self::Pattern(pattern) => (*pattern).to_owned(),
            Self::File(path) => path.replace('{', "{{"),
            Self::Folder(path) => path.replace('{', "{{") + "/{dir}/{pack}.{ext}",
        }
    }
}

/// Refuses several packs for one file, before any is solved.
#[derive(Debug, Deserialize, JsonSchema)]
struct OnePack {
    output: String,
}

impl Stage for OnePack {
    const INFO: &'static StageInfo =
        &StageInfo::new("one-pack", "Refuse several packs for one file");

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        let packs = run.packs.iter().filter(|pack| pack.game.is_some()).count();
        if packs <= 1 {
            return Ok(());
        }
        let output = if self.output == "-" {
            "standard output"
        } else {
            &self.output
        };
        Err(RunError::Usage(format!(
            "{packs} packs would all be written to {output}; pass `--join` to make one pack of them, \
             or give `-o` a folder that ends in `/`"
        )))
    }
}

fn is_one_file(paths: &[PathBuf]) -> bool {
    matches!(paths, [only] if *only == *"-" || only.exists() && !only.is_dir())
}

impl Args {
    fn solutions(&self, wants_second_solution: bool) -> Result<Solutions, Error> {
        match self.solutions {
            Some(Solutions::Stored) => Ok(Solutions::Stored),
            Some(_) if !self.solve => Err(Error::usage(
                "`--solutions` asks for found solutions; pass `--solve` too",
            )),
            Some(named) => Ok(named),
            None if !self.solve => Ok(Solutions::Stored),
            None if wants_second_solution => Ok(Solutions::Missing),
            None => Ok(Solutions::Found),
        }
    }
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let settings = args.searching.settings(&app.options);
    let mut project = Project::reading(&args.inputs, settings, WithoutPath::Refuse, app)?;
    let mut given = args.output.clone().unwrap_or("-".to_owned());
    // The config's inputs start from its folder, but `-o` starts from the working folder.
    if given != "-" && project.pipeline.settings.base != *"" {
        given = std::path::absolute(&given)
            .map_err(RunError::writing(&given))?
            .portable();
    }
    let output = Output::read(
        &given,
        args.join || is_one_file(&args.inputs.paths),
        &project.pipeline.registry,
    );
    if args.join && matches!(output, Output::Folder(_)) {
        return Err(Error::usage(format!(
            "`--join` makes one file, and {given} is a folder; name the file"
        )));
    }
    let mut emit = Emit {
        format: Some(args.to.clone()),
        output: output.pattern(),
        join: args.join,
        max_levels: args.max_levels,
        name: args.name.clone(),
        encoding: args.encoding,
        line_ending: args.line_ending,
        allow_errors: args.allow_errors,
        force: args.force,
        skip_bad_levels: args.skip_bad_levels,
        substitute: args.substitute,
        ..Emit::default()
    };
    emit.solutions =
        args.solutions(emit.wants_second_solution(project.pipeline.context(&app.disk, &())))?;
    project.pipeline = project
        .pipeline
        .then_if(args.pick.is_given(), args.pick.clone())?
        .then_if(
            matches!(output, Output::File(_)) && !args.join,
            OnePack {
                output: given.clone(),
            },
        )?
        .then_if(args.solve, PruneCheck::default())?
        .then_if(args.solve, Solve::default())?
        .then(emit)?;
    let mut reports = Reports::new(
        &Reporting {
            report: args.report,
            ..Reporting::default()
        },
        Vec::new(),
    );
    reports.is_stdout_taken = given == "-";
    let mut notes = Notes::new(&args.searching, args.solve, app);
    notes.add_for_output(&args.to, app);
    Plan::new(
        project,
        &Judging {
            deny: args.deny,
            ..Judging::default()
        },
        reports,
        notes,
    )?
    .carry_out(app)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_packs_go_to_a_folder_unless_the_name_is_that_of_a_pack() {
        let registry = puzzlepipe_engine::builtin();
        let read = |text| Output::read(text, false, &registry);
        assert_eq!(read("new-v1.2"), Output::Folder("new-v1.2"));
        assert_eq!(read("all.JSON"), Output::File("all.JSON"));
        assert_eq!(read("all.json/"), Output::Folder("all.json/"));
        assert_eq!(read("x.{ext}"), Output::Pattern("x.{ext}"));
        assert_eq!(read("{odd}.txt").pattern(), "{{odd}.txt");
    }
}
