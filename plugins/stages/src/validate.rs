//! The `validate` stage.

use puzzlepipe_api::text::{PathText, quoted, unknown};
use puzzlepipe_api::{
    Context, Format, OptionError, Output, Pack, Registry, Run, RunError, Stage, StageInfo, codes,
};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::levels::for_each_playable;

/// Checks shapes, counts and ranges, and finds unsettled starts and duplicate levels.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Validate {
    /// Also report what this device would reject or misplay; `puzzlepipe list` names the devices.
    pub target: Option<String>,
    /// Also find the levels that stand in an earlier pack.
    #[serde(default)]
    pub across_packs: bool,
}

impl Validate {
    fn device<'a>(&self, registry: &'a Registry) -> Result<Option<&'a dyn Format>, OptionError> {
        let find = |name: &String| {
            let found = registry
                .formats()
                .find(|format| format.device() == Some(name));
            let devices = registry.formats().filter_map(Format::device);
            found.ok_or_else(|| OptionError::new("target", unknown("target", name, devices)))
        };
        self.target.as_ref().map(find).transpose()
    }
}

/// Reports each level whose puzzle an earlier one of `packs` has.
fn report_duplicates(packs: &mut [Pack], context: Context) {
    let levels = packs.par_iter().enumerate().flat_map(|(at, pack)| {
        let numbered = pack.levels.par_iter().enumerate();
        numbered.map(move |(place, level)| ((at, place), level))
    });
    let mut prints: Vec<_> = levels
        .filter(|_| !context.is_interrupted())
        .filter_map(|(place, level)| {
            Some((level.puzzle.as_ref()?.normalized().fingerprint(), place))
        })
        .collect();
    prints.par_sort_unstable();
    for twins in prints
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|twins| twins.len() > 1)
    {
        let (home, place) = twins[0].1;
        let first = &packs[home].levels[place];
        let title = first
            .title
            .as_deref()
            .map(|title| format!(" ({})", quoted(title)));
        let in_its_pack = format!(
            "the same puzzle as level {}{}",
            first.index,
            title.unwrap_or_default()
        );
        let in_another = format!("{in_its_pack} of {}", packs[home].source.path().shown());
        for &(_, (pack, place)) in &twins[1..] {
            let message = if pack == home {
                &in_its_pack
            } else {
                &in_another
            };
            packs[pack].levels[place].report(codes::DUPLICATE_LEVEL.says(message.as_str()));
        }
    }
}

fn check_device(pack: &mut Pack, format: &dyn Format) {
    if pack.game.map(|game| game.name) != format.info().game {
        return;
    }
    let mut found = Output::default();
    format.check_device(pack, &mut found);
    let places: rustc_hash::FxHashMap<_, _> = pack
        .levels
        .iter()
        .zip(0..)
        .map(|(level, at)| (level.index, at))
        .collect();
    for (index, diagnostic) in found.diagnostics {
        match index.and_then(|index| pack.levels.get_mut::<usize>(*places.get(&index)?)) {
            Some(level) => level.report(diagnostic),
            None => pack.diagnostics.push(diagnostic),
        }
    }
}

impl Stage for Validate {
    const INFO: &'static StageInfo = &StageInfo::new(
        "validate",
        "Check shapes, counts and ranges; find unsettled starts and duplicates",
    );
    const IS_QUICK: bool = true;

    fn check(&self, context: Context) -> Result<(), OptionError> {
        self.device(context.registry).map(drop)
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        for_each_playable(&mut run.packs, context, |level, puzzle| {
            for diagnostic in puzzle.validate() {
                level.report(diagnostic);
            }
            if puzzle.game().has_par && puzzle.is_won() {
                level.report(codes::ALREADY_SOLVED.says("the level is won before any move"));
            }
        });
        let device = self.device(context.registry)?;
        let compared = if self.across_packs {
            run.packs.len().max(1)
        } else {
            1
        };
        run.packs
            .par_chunks_mut(compared)
            .for_each(|packs| report_duplicates(packs, context));
        run.checked_codes.extend([
            &codes::INVALID_PUZZLE,
            &codes::UNSETTLED_START,
            &codes::ALREADY_SOLVED,
        ]);
        if compared >= run.packs.len() {
            run.checked_codes.push(&codes::DUPLICATE_LEVEL);
        }
        if let Some(format) = device {
            run.packs
                .par_iter_mut()
                .for_each(|pack| check_device(pack, format));
        }
        Ok(())
    }
}
