//! `describe`: says how files are read, as a config.

use puzzlepipe_engine::{Error, describe};

use crate::cli::app::App;
use crate::cli::flags::{Inputs, Reporting};
use crate::cli::reports::{self, Display};
use crate::disk::stdout;
use crate::exit::Exit;

#[derive(clap::Args)]
#[command(after_long_help = "\
The layout goes into puzzlepipe.toml, where it can be corrected. Its paths are JSONPath:

  [format.mine]
  game = \"ballsort\"
  extensions = [\"json\"]
  levels = \"$.stages[*]\"      # from the document: one match for each level
  tubes = \"$.jars[*].fill\"    # from a level: one match for each tube. Vexed has `board`
  par = \"$.best\"              # likewise title, solution, capacity, rule and empty
  top-first = true            # any reading option")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    inputs: Inputs,
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let mut job = args.inputs.job_or_nearest(app)?;
    Reporting::default().apply(&mut job, app);
    let finished = reports::run(&mut job, app)?;
    let layouts = describe::layouts(finished.run.packs.iter(), &finished.registry);
    if !layouts.is_empty() {
        stdout::print(&format!("version = 1\n{layouts}"))?;
    }
    Display::ASIDE.present(&job, finished, app, |_| Ok(()))
}
