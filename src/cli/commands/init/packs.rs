//! Finding the packs that a folder has already.
//!
//! The config names folders and globs, never single files, so that it also covers the packs that
//! are added later, and those that can't be read yet.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use puzzlepipe_api::text::{PathText, list};
use puzzlepipe_api::{Options, Pack, Registry, Run, RunError, Severity};
use puzzlepipe_engine::describe::Describer;
use puzzlepipe_engine::{Error, Job};
use puzzlepipe_stages::holds_a_pack;
use serde_json::json;

use super::questions::{ask, open_question};
use crate::cli::app::App;
use crate::cli::plugin_flags;

/// Folders that build tools fill. A pack in one of them is a copy.
const BUILT: [&str; 7] = [
    "build",
    "dist",
    "node_modules",
    "out",
    "puzzlepipe-out",
    "target",
    "venv",
];
/// A folder with this name is meant for packs, even while it has none.
const PACKS: &str = "packs";
/// The input for the files in the project's own folder.
const TOP_FILES: &str = "*";

#[derive(Default)]
pub(super) struct Packs {
    pub inputs: Vec<String>,
    /// The files among those inputs that only have a pack's extension, as `pytest.ini` has.
    pub exclude: Vec<String>,
    /// What was left out and why, for the user.
    pub left_out: Vec<String>,
    pub count: usize,
    /// Whether a layout has keys that the user must still choose.
    pub is_ambiguous: bool,
    /// The layouts of the packs that have another tool's shape.
    pub layouts: String,
    /// Whether two packs have the same file name apart from the extension.
    pub have_namesakes: bool,
}

/// What `parse` would read in `folder`. A new config ignores the files that can't be read.
fn read(folder: &Path, options: &Options, app: &App) -> Result<Run, Error> {
    // Source code is read only if a glob asks for it.
    let inputs = ["", "**/*.js", "**/*.mjs", "**/*.ts", "**/*.py"];
    let exclude = BUILT.map(|name| {
        if name == "node_modules" {
            name.to_owned()
        } else {
            format!("./{name}")
        }
    });
    let parse = json!({"type": "parse", "inputs": inputs, "exclude": exclude});
    let mut job = Job::from_json(&json!({"stage": [parse]}), &app.registry)?;
    job.flags.base = folder.to_owned();
    job.flags.options = options.clone();
    Ok(puzzlepipe_engine::run(&job, &app.registry, &app.disk, &())?.run)
}

/// Reads `folder`, and asks the user about each ambiguity that a flag can settle. An answer holds for all files.
fn read_asking(folder: &Path, app: &App) -> Result<Run, Error> {
    let mut options = plugin_flags::values(app.matches);
    loop {
        let run = read(folder, &options, app)?;
        let mut questions = run
            .packs
            .iter()
            .filter_map(|pack| Some((pack, open_question(pack, &app.registry)?)));
        let answer = questions
            .next()
            .map(|(pack, meanings)| ask(pack, meanings))
            .transpose()?
            .flatten();
        match answer
            .map(|answer| answer.over(&options))
            .filter(|more| *more != options)
        {
            Some(more) => options = more,
            None => return Ok(run),
        }
    }
}

/// Whether `pack` is certainly a pack. A table or a note may resemble a format too.
fn is_sure(pack: &Pack, registry: &Registry) -> bool {
    let format = pack
        .format
        .as_ref()
        .and_then(|name| registry.format(name).ok());
    let mut puzzles = pack.levels.iter().filter_map(|level| level.puzzle.as_ref());
    let is_claimed = || format.is_some_and(|format| format.sniff(&pack.source) > 0);
    let is_ambiguous = || !pack.layout.candidates.is_empty() && is_claimed();
    puzzles.any(|puzzle| puzzle.fault().is_none())
        || is_ambiguous()
        || (!pack.layout.is_foreign && is_claimed())
}

/// The first folder of `path`; empty for a file in the project's own folder.
fn top_folder(path: &Path) -> &Path {
    let folders = path.ancestors().skip(1);
    folders
        .filter(|folder| *folder != "")
        .last()
        .unwrap_or(Path::new(""))
}

/// The deepest folder that holds all of `paths`.
fn common_folder<'a>(paths: &[&'a Path]) -> &'a Path {
    let mut folders = paths
        .first()
        .into_iter()
        .flat_map(|path| path.ancestors().skip(1));
    let common = folders.find(|folder| paths.iter().all(|path| path.starts_with(folder)));
    common.unwrap_or(Path::new(""))
}

/// Whether the input for `folder` includes `file`.
fn covers(folder: &Path, file: &Path) -> bool {
    if folder == "" {
        top_folder(file) == ""
    } else {
        file.starts_with(folder)
    }
}

impl Packs {
    pub fn find(project: &Path, app: &App) -> Result<Self, Error> {
        let run = read_asking(project, app)?;
        let registry = &*app.registry;
        let below = |path| Path::strip_prefix(path, project).unwrap_or(path);
        // An empty file may be a pack that was cut short.
        let is_meant = |pack: &&Pack| match pack.layout.is_foreign {
            true => is_sure(pack, registry),
            false => holds_a_pack(&pack.source, registry) || pack.source.is_empty(),
        };
        let (packs, others): (Vec<&Pack>, Vec<&Pack>) = run.packs.iter().partition(is_meant);

        let mut by_top_folder: BTreeMap<&Path, Vec<&Pack>> = BTreeMap::new();
        for &pack in &packs {
            by_top_folder
                .entry(top_folder(below(pack.source.path())))
                .or_default()
                .push(pack);
        }
        by_top_folder
            .retain(|top, packs| *top != PACKS && packs.iter().any(|pack| is_sure(pack, registry)));
        let mut folders = Vec::from_iter(project.join(PACKS).is_dir().then_some(Path::new(PACKS)));
        for packs in by_top_folder.values() {
            let paths: Vec<&Path> = packs.iter().map(|pack| below(pack.source.path())).collect();
            folders.push(common_folder(&paths));
        }

        let is_covered = |file| folders.iter().any(|folder| covers(folder, below(file)));
        let mut found = Self::default();
        let (foreign, native): (Vec<&Pack>, Vec<&Pack>) = packs
            .iter()
            .filter(|pack| is_covered(pack.source.path()))
            .partition(|pack| pack.layout.is_foreign);
        found.layouts = Describer {
            registry,
            host: &app.disk,
            folder: project,
        }
        .layouts(&foreign, &native);
        found.is_ambiguous = foreign
            .iter()
            .any(|pack| !pack.layout.candidates.is_empty());
        let mut stems = HashSet::new();
        for pack in packs.iter().filter(|pack| is_covered(pack.source.path())) {
            found.count += 1;
            found.have_namesakes |= !stems.insert(pack.source.stem().to_lowercase());
        }
        for &folder in &folders {
            found.inputs.push(if folder == "" {
                TOP_FILES.to_owned()
            } else {
                folder.portable()
            });
        }
        for failure in &run.failures {
            if let RunError::Link { path, .. } = failure
                && is_covered(path)
            {
                found
                    .exclude
                    .push(format!("./{}", globset::escape(&below(path).portable())));
            }
        }
        // A file beside levels whose name differs only in its number is a level too, however it reads.
        let without_digits =
            |path: &Path| path.portable().replace(|c: char| c.is_ascii_digit(), "");
        let numbered: HashSet<String> = foreign
            .iter()
            .map(|pack| without_digits(pack.source.path()))
            .collect();
        let is_no_level = |file: &&Path| !numbered.contains(&without_digits(file));
        let is_source_code = |file: &Path| {
            file.extension().is_some_and(|extension| {
                ["js", "mjs", "ts", "py"]
                    .iter()
                    .any(|code| extension == *code)
            })
        };
        let files = others
            .iter()
            .map(|other| other.source.path())
            .chain(run.skipped.iter().map(|file| &**file));
        let excluded: Vec<&Path> = files
            .filter(is_no_level)
            .filter(|file| is_covered(file) && !is_source_code(file))
            .collect();
        found.exclude.extend(
            excluded
                .iter()
                .map(|file| format!("./{}", globset::escape(&below(file).portable()))),
        );
        found.exclude.sort();
        if !found.exclude.is_empty() {
            found.left_out.push(format!(
                "left out as no packs: {}",
                list(&found.exclude, 10)
            ));
        }
        for pack in others
            .iter()
            .filter(|pack| pack.layout.is_foreign && is_no_level(&pack.source.path()))
            .take(10)
        {
            let error = pack
                .all_diagnostics()
                .find(|(_, found)| found.severity == Severity::Error)
                .map(|(_, error)| error.message.to_string());
            let fault = || {
                pack.levels
                    .iter()
                    .find_map(|level| Some(level.puzzle.as_ref()?.fault()?.message.to_string()))
            };
            found.left_out.push(format!(
                "left out {}, which has no valid level: {}",
                pack.source.path().shown(),
                error.or_else(fault).unwrap_or_default()
            ));
        }
        Ok(found)
    }
}
