//! `convert`: writes packs in another format.

use std::path::{Path, PathBuf, is_separator};

use puzzlepipe_api::text::{misspelling_of, printable};
use puzzlepipe_api::{Registry, Stage};
use puzzlepipe_engine::Error;
use puzzlepipe_stages::{Emit, PLACEHOLDERS, Solve};

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Judging, ReportForms, Searching};
use crate::cli::reports::Display;
use crate::cli::stage_flags::StageFlags;
use crate::exit::Exit;

pub(in crate::cli) const EMIT_FLAGS: StageFlags = StageFlags {
    stage: Emit::INFO.name,
    except: &["format"],
    heading: Some("Writing"),
};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The format to write [default: that of the output's extension, or else each pack's own text]
    #[arg(long, value_name = "FORMAT")]
    to: Option<String>,
    /// A file, a folder, or a pattern such as out/{stem}.{ext} [default: standard output]
    ///
    /// A pattern may have {stem}, {name}, {pack}, {dir} and {ext} for each pack, or {number},
    /// {level} and {title} for each level.
    #[arg(short, long, value_name = "OUT")]
    output: Option<String>,
    /// Solve each level, and write the solutions and pars that are found
    #[arg(long)]
    solve: bool,
    /// Set a key in each level that is written, such as `maxMoves=2*length`
    #[arg(long, value_name = "KEY=EXPR")]
    set: Vec<String>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    reporting: ReportForms,
    #[command(flatten)]
    judging: Judging,
}

/// What `-o` names.
#[derive(Debug, PartialEq)]
pub(super) enum Output<'a> {
    Pattern(&'a str),
    File(&'a str),
    Folder(&'a str),
}

impl<'a> Output<'a> {
    /// Classifies the value of `-o`. `is_one_pack` says that there can only be one output.
    pub fn read(text: &'a str, is_one_pack: bool, registry: &Registry) -> Self {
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
        let mut extensions = registry.formats().flat_map(|format| format.extensions());
        let is_named_like_a_pack = extensions.any(|known| extension.eq_ignore_ascii_case(known));
        if is_one_pack || text == "-" || is_named_like_a_pack {
            Self::File(text)
        } else {
            Self::Folder(text)
        }
    }

    pub fn pattern(&self) -> String {
        match self {
            Self::Pattern(pattern) => (*pattern).to_owned(),
            Self::File(path) => path.replace('{', "{{"),
            Self::Folder(path) => path.replace('{', "{{") + "/{dir}/{pack}.{ext}",
        }
    }
}

fn is_one_file(paths: &[PathBuf]) -> bool {
    matches!(paths, [only] if *only == *"-" || (only.exists() && !only.is_dir()))
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let job = args.inputs.job(app)?;
    let flags = app.stage::<Emit>().keys;
    let joins = flags.contains_key("join");
    let appends = flags.contains_key("append");
    let given = args.output.as_deref().unwrap_or("-");
    let output = match appends {
        true => Output::File(given),
        false => Output::read(
            given,
            joins || is_one_file(&args.inputs.paths),
            &job.registry(&app.registry)?,
        ),
    };
    if joins && matches!(output, Output::Folder(_)) {
        return Err(Error::usage(format!(
            "`--join` makes one file, and {} is a folder; name the file",
            printable(given)
        )));
    }
    let mut emit = app
        .emit_to(&output.pattern())
        .with("format", args.to.as_deref());
    match flags.get("solutions") {
        None if args.solve => {
            emit = emit.with(
                "solutions",
                Emit::solutions_when_solved(&job.flags.options, &app.registry),
            )
        }
        Some(solutions) if solutions != "stored" && !args.solve => {
            return Err(Error::usage(
                "`--solutions` asks for found solutions; pass `--solve` too",
            ));
        }
        _ => {}
    }
    let mut job = job
        .checking(app.checks(args.solve.then(|| app.stage::<Solve>())))
        .then_all(app.setting(&args.set)?)
        .then(emit);
    args.searching.apply(&mut job, app);
    args.reporting.apply(None, &mut job, app);
    args.judging.apply(&mut job, app)?;
    Display {
        is_stdout_taken: given == "-",
        ..Display::unfolded(args.reporting.all)
    }
    .carry_out(job, app)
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
