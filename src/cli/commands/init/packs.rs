//! Finding the packs that a folder has already.

use std::collections::HashSet;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use puzzlepipe_api::{Pack, Settings};
use puzzlepipe_engine::{Error, Pipeline};
use puzzlepipe_stages::Parse;

use crate::cli::app::App;

/// Folders that tools fill. A pack in one is a copy.
const BUILT: [&str; 7] = [
    "build",
    "dist",
    "node_modules",
    "out",
    "puzzlepipe-out",
    "target",
    "venv",
];

#[derive(Default)]
pub(super) struct Packs {
    /// What a config should name to read them, and nothing else.
    pub inputs: Vec<String>,
    pub count: usize,
    /// Whether two have one file name, but for the extension.
    pub have_namesakes: bool,
}

/// What `parse` would read of `input`. Files that it can't read are no concern of a new config.
fn read(folder: &Path, input: &Path, app: &App) -> Result<Vec<Pack>, Error> {
    let mut settings = Settings::default();
    settings.base = folder.to_owned();
    let pipeline = Pipeline::new(&app.registry, settings).reading(Parse {
        inputs: vec![input.to_owned()],
        ..Parse::default()
    })?;
    let mut run = pipeline.start(&app.disk);
    _ = pipeline.read(&mut run, pipeline.context(&app.disk, &()));
    Ok(run.packs)
}

/// Unlike `pytest.ini`, which only has a pack's extension.
fn has_a_level(pack: &Pack) -> bool {
    pack.levels.iter().any(|level| level.puzzle.is_some())
}

/// The inputs for the `packs` among all files that were `read`: their folder, unless that has such
/// other files.
fn inputs_for(packs: &[&Path], read: &[Pack], folder: &Path) -> Vec<PathBuf> {
    let mut folders = packs
        .first()
        .into_iter()
        .flat_map(|pack| pack.ancestors().skip(1));
    let common = folders.find(|above| packs.iter().all(|pack| pack.starts_with(above)));
    let has_only_packs = |common: &&Path| {
        let mut inside = read
            .iter()
            .filter(|file| file.source.path().starts_with(common));
        *common != folder && inside.all(has_a_level)
    };
    match common.filter(has_only_packs) {
        Some(common) => vec![common.to_owned()],
        None => packs.iter().map(PathBuf::from).collect(),
    }
}

impl Packs {
    pub fn find(folder: &Path, app: &App) -> Result<Self, Error> {
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten();
        let mut places: Vec<String> = entries
            .flatten()
            .filter(|entry| entry.path().is_dir())
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| !name.starts_with('.') && !BUILT.contains(&name.as_str()))
            .collect();
        places.sort();
        places.push("*".to_owned());

        let (mut found, mut stems) = (Self::default(), HashSet::new());
        for place in places {
            let read = read(folder, Path::new(&place), app)?;
            let packs: Vec<&Pack> = read.iter().filter(|pack| has_a_level(pack)).collect();
            found.count += packs.len();
            for pack in &packs {
                found.have_namesakes |= !stems.insert(pack.source.stem().to_lowercase());
            }
            // A folder with this name is meant for packs, even while it has none.
            if place == "packs" {
                found.inputs.push(place);
                continue;
            }
            let paths: Vec<&Path> = packs.iter().map(|pack| pack.source.path()).collect();
            for input in inputs_for(&paths, &read, folder) {
                let input = input.strip_prefix(folder).unwrap_or(&input);
                let input = input.to_string_lossy().replace(MAIN_SEPARATOR, "/");
                found.inputs.push(input);
            }
        }
        Ok(found)
    }
}
