//! The `validate` stage.

use puzzlepipe_api::text::{PathText, quoted, unknown};
use puzzlepipe_api::{
    Code, Context, Format, Level, OptionError, Output, Pack, Puzzle, Registry, Run, RunError,
    Stage, StageInfo, codes,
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
    /// Also find the levels that duplicate one in an earlier pack.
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

/// The index of a level's pack, and of the level in that pack.
type Place = (u32, u32);

/// A puzzle's fingerprint, and its place. The fingerprint is split in two, since the alignment of a
/// `u128` would add padding.
type Print = ([u64; 2], Place);

fn level_at(packs: &[Pack], (pack, level): Place) -> &Level {
    &packs[pack as usize].levels[level as usize]
}

/// Puts `prints` in groups whose puzzles have the same `hash`, each in the order of the files.
fn group<'a>(
    prints: &'a mut [Print],
    packs: &[Pack],
    hash: fn(&Puzzle) -> u128,
    context: Context,
) -> impl Iterator<Item = &'a [Print]> + use<'a> {
    prints
        .par_iter_mut()
        .filter(|_| !context.is_interrupted())
        .for_each(|(halves, place)| {
            let whole = level_at(packs, *place).puzzle.as_ref().map_or(0, hash);
            *halves = [(whole >> 64) as u64, whole as u64];
        });
    let prints = if context.is_interrupted() {
        &mut []
    } else {
        prints
    };
    prints.par_sort_unstable();
    prints.chunk_by(|a, b| a.0 == b.0)
}

/// Reports each level of `group` as a duplicate of the first. `likeness` ends the message.
fn report_group(
    group: &[Print],
    code: &Code,
    likeness: &str,
    packs: &mut [Pack],
    context: Context,
) {
    if group.len() < 2
        || context
            .settings
            .muted
            .iter()
            .any(|muted| muted == code.name)
    {
        return;
    }
    let (_, place @ (home, _)) = group[0];
    let first = level_at(packs, place);
    let title = first
        .title
        .as_deref()
        .map(|title| format!(" ({})", quoted(title)));
    let in_its_pack = format!(
        "the same puzzle as level {}{}",
        first.index,
        title.unwrap_or_default()
    );
    let in_another = format!(
        "{in_its_pack} of {}",
        packs[home as usize].source.path().shown()
    );
    for &(_, (pack, place)) in &group[1..] {
        let message = if pack == home {
            &in_its_pack
        } else {
            &in_another
        };
        packs[pack as usize].levels[place as usize]
            .report(code.says(format!("{message}{likeness}")));
    }
}

/// Reports each level whose puzzle appears earlier in `packs`, unchanged, recoloured or mirrored.
fn report_duplicates(packs: &mut [Pack], context: Context) {
    let mut prints: Vec<Print> =
        Vec::with_capacity(packs.iter().map(|pack| pack.levels.len()).sum());
    for (pack, at) in packs.iter().zip(0..) {
        let read = pack
            .levels
            .iter()
            .zip(0..)
            .filter(|(level, _)| level.puzzle.is_some());
        prints.extend(read.map(|(_, place)| ([0; 2], (at, place))));
    }
    let invariant = |puzzle: &Puzzle| u128::from(puzzle.invariant());
    let mut prints: Vec<Print> = group(&mut prints, packs, invariant, context)
        .filter(|group| group.len() > 1)
        .flatten()
        .copied()
        .collect();
    let normalized = |puzzle: &Puzzle| puzzle.normalized().fingerprint();
    for twins in group(&mut prints, packs, normalized, context) {
        report_group(twins, &codes::DUPLICATE_LEVEL, "", packs, context);
    }
    prints.dedup_by_key(|(halves, _)| *halves);
    prints.retain(|(_, place)| !level_at(packs, *place).damaged);
    let canonical = |puzzle: &Puzzle| puzzle.canonical().fingerprint();
    for alike in group(&mut prints, packs, canonical, context) {
        report_group(
            alike,
            &codes::SIMILAR_LEVEL,
            ", recoloured or mirrored",
            packs,
            context,
        );
    }
}

fn check_device(pack: &mut Pack, format: &dyn Format) {
    if pack.game.map(|game| game.name) != format.game() {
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
