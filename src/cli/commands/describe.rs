//! `describe`: says how files are read, as a config.

use puzzlepipe_api::codes;
use puzzlepipe_engine::Error;
use puzzlepipe_engine::describe::Describer;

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
  files = [\"data/level*.json\"] # globs from the config's folder
  levels = \"$.stages[*]\"       # from the document: one match for each level
  tubes = \"$.jars[*].fill\"     # from a level: one match for each tube. Vexed has `board`
  par = \"$.best\"               # likewise title, solution, limit, capacity, rule and empty
  top-first = true             # any reading option
  rule = \"water\"")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    inputs: Inputs,
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let mut job = args.inputs.job_or_nearest(app)?;
    Reporting::default().apply(&mut job, app);
    let mut finished = reports::run(&mut job, app)?;
    let describer = Describer {
        registry: &finished.registry,
        host: &app.disk,
        folder: &job.flags.base,
    };
    let layouts = describer.layouts(&finished.run.packs.iter().collect::<Vec<_>>(), &[]);
    if !layouts.is_empty() {
        stdout::print(&format!("version = 1\n{layouts}"))?;
    }
    // The printed layout shows what is left open, so ambiguity is not an error here.
    for pack in finished
        .run
        .packs
        .iter_mut()
        .filter(|pack| !pack.layout.candidates.is_empty())
    {
        pack.diagnostics
            .retain(|found| !found.is(&codes::AMBIGUOUS));
    }
    Display::ASIDE.present(&job, finished, app, |_| Ok(()))
}
