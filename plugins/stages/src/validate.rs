//! The `validate` stage.

use puzzlepipe_api::text::{PathText, quoted, unknown};
use puzzlepipe_api::{
    Code, Context, Format, OptionError, Output, Pack, Puzzle, Registry, Run, RunError, Stage,
    StageInfo, codes,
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

/// A level's pack, and its place in that.
type Place = (usize, usize);

/// The groups of `places` whose puzzles have the same `form`.
fn alike(
    places: Vec<Place>,
    packs: &[Pack],
    form: fn(&Puzzle) -> Puzzle,
    context: Context,
) -> Vec<Vec<Place>> {
    let print = |place @ (pack, level): Place| {
        Some((
            form(packs[pack].levels[level].puzzle.as_ref()?).fingerprint(),
            place,
        ))
    };
    let mut prints: Vec<_> = places
        .into_par_iter()
        .filter(|_| !context.is_interrupted())
        .filter_map(print)
        .collect();
    prints.par_sort_unstable();
    let groups = prints
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|group| group.len() > 1);
    groups
        .map(|group| group.iter().map(|(_, place)| *place).collect())
        .collect()
}

/// Reports each level of `group` but the first, which `likeness` compares it with.
fn report_group(group: &[Place], code: &Code, likeness: &str, packs: &mut [Pack]) {
    let (home, place) = group[0];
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
    for &(pack, place) in &group[1..] {
        let message = if pack == home {
            &in_its_pack
        } else {
            &in_another
        };
        packs[pack].levels[place].report(code.says(format!("{message}{likeness}")));
    }
}

/// Reports each level whose puzzle an earlier one of `packs` has, as it is or in another guise.
fn report_duplicates(packs: &mut [Pack], context: Context) {
    let places_of =
        |(at, pack): (usize, &Pack)| (0..pack.levels.len()).map(move |level| (at, level));
    let mut places: Vec<Place> = packs.iter().enumerate().flat_map(places_of).collect();
    let twins = alike(places.clone(), packs, Puzzle::normalized, context);
    let later_twins: rustc_hash::FxHashSet<&Place> =
        twins.iter().flat_map(|group| &group[1..]).collect();
    places.retain(|place| !later_twins.contains(place) && !packs[place.0].levels[place.1].damaged);
    for group in alike(places, packs, Puzzle::canonical, context) {
        report_group(
            &group,
            &codes::SIMILAR_LEVEL,
            ", recoloured or mirrored",
            packs,
        );
    }
    for group in &twins {
        report_group(group, &codes::DUPLICATE_LEVEL, "", packs);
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
            run.checked_codes
                .extend([&codes::DUPLICATE_LEVEL, &codes::SIMILAR_LEVEL]);
        }
        if let Some(format) = device {
            run.packs
                .par_iter_mut()
                .for_each(|pack| check_device(pack, format));
        }
        Ok(())
    }
}
