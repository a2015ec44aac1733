//! The `emit` stage. It only prepares files; they are written once the whole pipeline has succeeded.

mod pattern;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::text::{count, list};
use puzzlepipe_api::{
    Context, Encoding, Format, LineEnding, OptionError, Output, Pack, PendingFile, Registry, Run, RunError,
    Source, Stage, StageInfo, WriteOptions, codes, interrupted,
};
use schemars::JsonSchema;
use serde::Deserialize;

use self::pattern::Pattern;
pub use self::view::Solutions;
use crate::levels::for_each_playable;
use crate::parse::{read_file, sibling};

/// Writes packs in any format.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Emit {
    /// The format; by default that of each input.
    pub format: Option<String>,
    /// The path, with `{stem}`, `{name}`, `{pack}`, `{dir}`, `{ext}`, `{level}` or `{title}`; `-` is standard output.
    pub output: String,
    /// Write only the packs of this game.
    pub game: Option<String>,
    /// Which solutions and pars are written.
    #[serde(default)]
    pub solutions: Solutions,
    /// The encoding of text.
    #[serde(default)]
    pub encoding: Encoding,
    /// The end of each line.
    #[serde(default)]
    pub line_ending: LineEnding,
    /// Write the other levels of a pack in which some can't be read or written.
    #[serde(default)]
    pub skip_bad_levels: bool,
    /// Replace characters that the format can't hold, instead of refusing.
    #[serde(default)]
    pub substitute: bool,
    /// Write kVexed's fifth field.
    #[serde(default)]
    pub kvexed: bool,
    /// Write all packs as one.
    #[serde(default)]
    pub join: bool,
    /// The name of the joined pack.
    pub name: Option<String>,
    /// Write the format's index beside the packs; by default, when there is a file for each pack.
    pub index: Option<bool>,
}

/// One output file.
struct Target<'a> {
    path: PathBuf,
    format: &'a dyn Format,
    /// The packs that it is made from. Findings about the whole go to the first.
    packs: Vec<usize>,
    /// Its levels, as the place of the pack and the place in that pack.
    levels: Vec<(usize, usize)>,
}

/// The lines for one folder's index, each with its place in the index that it came from.
struct Listing<'a> {
    format: &'a dyn Format,
    from: Arc<Source>,
    entries: Vec<(usize, String)>,
}

impl Emit {
    fn format_for<'a>(&self, pack: &Pack, registry: &'a Registry) -> Result<&'a dyn Format, RunError> {
        let format = registry
            .format(self.format.as_deref().or(pack.format.as_deref()).unwrap_or_default())
            .map_err(RunError::Usage)?;
        let game = pack.game.map(|game| game.name);
        let fits = |format: &&dyn Format| format.info().game.is_none() || format.info().game == game;
        if fits(&format) {
            return Ok(format);
        }
        Err(RunError::Usage(format!(
            "{} holds {} levels, and `{}` is a format for {}; these formats would work: {}",
            pack.source.path().display(),
            game.unwrap_or_default(),
            format.info().name,
            format.info().game.unwrap_or_default(),
            list(registry.formats().filter(fits).map(|format| format.info().name), 20),
        )))
    }

    fn targets<'a>(
        &self,
        packs: &[Pack],
        pattern: &Pattern,
        context: Context<'a>,
    ) -> Result<Vec<Target<'a>>, RunError> {
        let is_wanted = |pack: &Pack| match pack.game {
            Some(game) => self.game.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(game.name)),
            None => false,
        };
        let mut targets = Vec::new();
        for (at, pack) in packs.iter().enumerate().filter(|(_, pack)| is_wanted(pack)) {
            let format = self.format_for(pack, context.registry)?;
            let target = |level: Option<usize>, levels| {
                let path = pattern.path(pack, level.map(|place| &pack.levels[place]), format);
                Target {
                    path: if path == Path::new("-") { path } else { context.settings.base.join(path) },
                    format,
                    packs: vec![at],
                    levels,
                }
            };
            let places = (0..pack.levels.len()).filter(|&place| !pack.levels[place].elsewhere);
            match pattern.splits() {
                true => targets.extend(places.map(|place| target(Some(place), vec![(at, place)]))),
                false => targets.push(target(None, places.map(|place| (at, place)).collect())),
            }
        }
        if self.join && !targets.is_empty() {
            let mut joined = targets.remove(0);
            for target in targets.drain(..) {
                let [first, other] = [&joined, &target].map(|target| &packs[target.packs[0]]);
                if first.game.map(|game| game.name) != other.game.map(|game| game.name) {
                    let [first, other] = [first, other].map(|pack| pack.source.path().display());
                    return Err(RunError::Usage(format!(
                        "{first} and {other} are of different games, and can't be joined; set `game`"
                    )));
                }
                joined.packs.extend(target.packs);
                joined.levels.extend(target.levels);
            }
            // A file that could not be read at all may have been meant for the joined pack.
            joined.packs.extend((0..packs.len()).filter(|&at| packs[at].game.is_none()));
            joined.levels.sort_by_key(|&(pack, place)| packs[pack].levels[place].rank);
            targets.push(joined);
        }
        Ok(targets)
    }

    fn output(&self) -> Output {
        let mut options = WriteOptions::default();
        (options.encoding, options.line_ending) = (self.encoding, self.line_ending);
        (options.substitute, options.kvexed) = (self.substitute, self.kvexed);
        Output::new(options)
    }

    /// Writes the levels of `target` that are not `left_out`, numbered by their place in it. Also gives the
    /// line for the index.
    fn render(
        &self,
        target: &Target,
        packs: &[Pack],
        left_out: &BTreeSet<u32>,
        indexed: bool,
    ) -> (Output, Option<String>) {
        let (first, format) = (&packs[target.packs[0]], target.format);
        let mut out = self.output();
        let stem = target.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut view =
            Pack::new(if self.join { Arc::new(Source::new(&target.path, "")) } else { first.source.clone() });
        let members: Vec<&Pack> =
            target.packs.iter().map(|&at| &packs[at]).filter(|pack| pack.game.is_some()).collect();
        view.game = first.game;
        view.origin = first.origin.clone().filter(|_| members.iter().all(|pack| pack.origin == first.origin));
        view.metadata = if members.len() > 1 {
            view::shared_metadata(&members, &mut out)
        } else {
            first.metadata.clone()
        };
        view.metadata.name = self.name.clone().or(view.metadata.name);
        let kept = target.levels.iter().zip(0..).filter(|(_, index)| !left_out.contains(index));
        view.levels = kept
            .map(|(&(pack, place), index)| {
                view::level(&packs[pack].levels[place], index, self.solutions, format, self.kvexed)
            })
            .collect();
        format.write(&view, &mut out);
        let entry = format
            .index()
            .filter(|_| indexed)
            .map(|index| index.entry(&view, &stem, view.levels.len(), &mut out));
        view::report_dropped(&view, format, entry.is_some(), &stem, &mut out);
        (out, entry)
    }

    /// The bytes of `target` and its line for the index, unless it must not be written.
    fn prepare(
        &self,
        target: &Target,
        packs: &mut [Pack],
        indexed: bool,
    ) -> Option<(Vec<u8>, Option<String>)> {
        let is_damaged = |&(&(pack, place), _): &(&(usize, usize), u32)| packs[pack].levels[place].damaged;
        let mut left_out: BTreeSet<u32> =
            target.levels.iter().zip(0..).filter(is_damaged).map(|(_, index)| index).collect();
        let (mut out, mut entry) = self.render(target, packs, &left_out, indexed);
        let (refusals, others): (Vec<_>, Vec<_>) =
            out.findings.drain(..).partition(|(_, finding)| finding.is(&codes::UNWRITABLE));
        left_out.extend(refusals.iter().filter_map(|(index, _)| *index));
        let is_whole_refused = refusals.iter().any(|(index, _)| index.is_none());
        let has_faults = !left_out.is_empty() || target.packs.iter().any(|&pack| packs[pack].damaged);
        let may_write = !is_whole_refused
            && (!has_faults || self.skip_bad_levels && left_out.len() < target.levels.len());
        if may_write && !refusals.is_empty() {
            (out, entry) = self.render(target, packs, &left_out, indexed);
        }
        let bytes = may_write.then(|| out.bytes()).flatten();
        for (index, finding) in refusals.into_iter().chain(others.into_iter().filter(|_| bytes.is_some())) {
            let pack = &mut packs[target.packs[0]].diagnostics;
            match index.and_then(|index| target.levels.get(index as usize)) {
                Some(&(pack, place)) => packs[pack].levels[place].report(finding),
                None if !pack.contains(&finding) => pack.push(finding),
                None => {}
            }
        }
        let path =
            if target.path == Path::new("-") { "the output".into() } else { target.path.to_string_lossy() };
        let bad = count(left_out.len(), "level");
        let finding = match (&bytes, left_out.len()) {
            (Some(_), 0) => None,
            (Some(_), _) => Some(
                codes::DATA_DROPPED
                    .says(format!("{path} leaves out {bad} that could not be read or written")),
            ),
            (None, _) if may_write => Some(
                codes::NOT_WRITTEN.says(format!("{path} was not written: its encoding lacks a character")),
            ),
            (None, 0) => Some(
                codes::NOT_WRITTEN
                    .says(format!("{path} was not written, because of the errors in this pack")),
            ),
            (None, _) => Some(
                codes::NOT_WRITTEN
                    .says(format!("{path} was not written: {bad} could not be read or written")),
            ),
        };
        packs[target.packs[0]].diagnostics.extend(finding);
        Some((bytes?, entry))
    }

    fn index_file(&self, folder: &Path, mut listing: Listing) -> Result<Option<PendingFile>, RunError> {
        let Some(index) = listing.format.index() else { return Ok(None) };
        let existing = sibling(folder, index.file_name());
        let read = |path: &PathBuf| {
            read_file(path)
                .map(|bytes| Source::new(path, bytes.unwrap_or_default()))
                .map_err(RunError::reading(path))
        };
        listing.entries.sort_by_key(|entry| entry.0);
        let entries: Vec<String> = listing.entries.into_iter().map(|entry| entry.1).collect();
        let mut out = self.output();
        out.text = index.write(&entries, existing.as_ref().map(read).transpose()?.as_ref());
        let path = existing.unwrap_or_else(|| folder.join(index.file_name()));
        let bytes = out.bytes().ok_or_else(|| {
            RunError::Usage(format!("{} has a character that the encoding lacks", path.display()))
        })?;
        Ok(Some(PendingFile { path, bytes, from: listing.from }))
    }
}

impl Stage for Emit {
    const INFO: &'static StageInfo =
        &StageInfo::new("emit", "Write packs in any format, each to a file or joined into one");

    fn check(&self, earlier: &[&str], context: Context) -> Result<(), OptionError> {
        let at = |key| move |message| OptionError::new(key, message);
        self.format
            .iter()
            .try_for_each(|name| context.registry.format(name).map(drop))
            .map_err(at("format"))?;
        self.game.iter().try_for_each(|name| context.registry.game(name).map(drop)).map_err(at("game"))?;
        let pattern = Pattern::parse(&self.output).map_err(at("output"))?;
        let faults = [
            (self.output.is_empty(), "output", "`output` is empty"),
            (
                self.join && (pattern.splits() || pattern.fills_a_folder()),
                "output",
                "a joined pack has one path, not one for each pack or level",
            ),
            (self.name.is_some() && !self.join, "name", "`name` is for a joined pack: set `join = true`"),
            (
                self.solutions != Solutions::Stored && !earlier.contains(&"solve"),
                "solutions",
                "nothing has been solved yet: put a `solve` stage before this one, or pass `--solve`",
            ),
        ];
        faults
            .into_iter()
            .find(|fault| fault.0)
            .map_or(Ok(()), |(_, key, message)| Err(OptionError::new(key, message)))
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let pattern = Pattern::parse(&self.output).map_err(RunError::Usage)?;
        // Marks the levels that break their game's rules, if no stage has yet.
        for_each_playable(&mut run.packs, |_, _| {});
        let indexed = self.index.unwrap_or(pattern.fills_a_folder()) && self.output != "-";
        let mut listings = BTreeMap::new();
        for target in self.targets(&run.packs, &pattern, context)?.into_iter().take_while(|_| !interrupted())
        {
            let Some((bytes, entry)) = self.prepare(&target, &mut run.packs, indexed) else { continue };
            let pack = &run.packs[target.packs[0]];
            if let Some(entry) = entry {
                let listing =
                    Listing { format: target.format, from: pack.source.clone(), entries: Vec::new() };
                let listing = listings
                    .entry(target.path.parent().unwrap_or(Path::new("")).to_owned())
                    .or_insert(listing);
                listing.entries.push((pack.listed_at.unwrap_or(usize::MAX), entry));
            }
            run.files.push(PendingFile { path: target.path, bytes, from: pack.source.clone() });
        }
        for (folder, listing) in listings {
            run.files.extend(self.index_file(&folder, listing)?);
        }
        Ok(())
    }
}
