//! What must hold for any bytes that a reader is given.

use std::sync::{Arc, LazyLock};

use puzzlepipe::api::{
    Budget, Context, Format, Level, Meter, Output, Pack, Registry, Request, Settings, Source,
    Verdict, codes,
};
use puzzlepipe_stages::Reader;
use puzzlepipe_stages::writer::{self, Base, Plan};

static REGISTRY: LazyLock<Registry> = LazyLock::new(puzzlepipe::builtin);

fn read(format: &str, name: &str, bytes: &[u8]) -> Pack {
    let reader = Reader {
        format: Some(format),
        ..Reader::new(&REGISTRY)
    };
    reader.read(Arc::new(Source::new(name, bytes)))
}

/// Shows the pack and its text to everything in a format that looks at them.
fn inspect(pack: &Pack, format: &dyn Format) {
    assert!(format.sniff(&pack.source) <= format.highest_score());
    format.resembles(&pack.source);
    format.check_device(pack, &mut Output::default());
    if let Some(index) = format.index() {
        index.read(&pack.source, &mut [&mut pack.clone()]);
    }
}

/// What `file` holds after the writer has given it these levels, each with its place in that file.
fn rewritten(
    file: &Pack,
    format: &dyn Format,
    wanted: Vec<(Level, Option<usize>)>,
) -> Option<Pack> {
    let mut pack = file.clone();
    let homes;
    (pack.levels, homes) = wanted.into_iter().unzip();
    let plan = Plan {
        path: file.source.path(),
        format,
        pack: &pack,
        base: Some(Base::new(file, homes)),
    };
    let settings = Settings::default();
    let context = Context::new(&REGISTRY, &settings, &());
    writer::write(plan, context, &mut Output::default())
        .ok()?
        .read_back
}

/// Written back as it is, a text keeps its bytes. Any change to it is made or refused.
fn write_into_its_text(pack: &Pack) {
    let format = pack
        .format
        .as_deref()
        .and_then(|name| REGISTRY.format(name).ok());
    let Some(format) =
        format.filter(|format| pack.source.binary().is_none() && !format.traits().is_lossy)
    else {
        return;
    };
    let own = || pack.levels.iter().cloned().zip((0..).map(Some));
    let same = rewritten(pack, format, own().collect());
    assert_eq!(
        same.as_ref().and_then(|same| same.source.bytes()),
        pack.source.bytes()
    );

    let mut changed: Vec<_> = own().skip(1).collect();
    changed.reverse();
    for level in pack.levels.iter().filter(|level| !level.damaged).take(2) {
        let mut level = level.clone();
        level.par = Some(1);
        level.title = Some("New".to_owned());
        changed.push((level, None));
    }
    rewritten(pack, format, changed);
}

fn play(level: &mut Level) {
    if let Some(puzzle) = &level.puzzle {
        _ = puzzle.draw(None).to_string();
    }
    let Some(puzzle) = level.playable() else {
        return;
    };
    _ = (puzzle.validate(), puzzle.prune(), puzzle.canonical());
    if let Some(stored) = &level.solution {
        puzzle.replay(stored);
    }
    let outcome = puzzle.solve(&Request::default(), &mut Meter::new(&Budget::states(30)));
    if let Some(found) = outcome.solution {
        assert!(matches!(puzzle.replay(&found), Verdict::Wins(_)));
    }
}

/// The title and the puzzle of each level.
fn essence(pack: &Pack) -> Vec<(String, Option<String>)> {
    let of_level = |level: &Level| {
        let puzzle = level
            .puzzle
            .as_ref()
            .map(|puzzle| puzzle.normalized().to_json().to_string());
        (level.title.clone().unwrap_or_default(), puzzle)
    };
    pack.levels
        .iter()
        .filter(|level| !level.damaged)
        .map(of_level)
        .collect()
}

fn write_and_read_back(pack: &Pack, format: &dyn Format) {
    let mut out = Output::default();
    format.write(pack, &mut out);
    let is_whole = !out
        .diagnostics
        .iter()
        .any(|(_, found)| found.is_any(&[&codes::UNWRITABLE, &codes::DATA_DROPPED]));
    if let Some(bytes) = out.bytes().filter(|_| is_whole) {
        let name = format.name();
        let again = read(name, "pack", &bytes);
        assert!(
            !again.damaged && essence(&again) == essence(pack),
            "as {name}: {}",
            bytes.escape_ascii()
        );
    }
}

/// Gives the bytes to the reader of `format`.
pub fn reader(format: &str, bytes: &[u8]) {
    check(read(format, "pack", bytes));
}

/// Gives them to each reader of documents, as a file of this name.
pub fn document(name: &str, bytes: &[u8]) {
    check(read("ballsort", name, bytes));
    check(read("vexed-json", name, bytes));
}

/// Nothing panics, whatever is read can be played, and whatever is written is read back the same.
fn check(mut pack: Pack) {
    write_into_its_text(&pack);
    for format in REGISTRY.formats() {
        inspect(&pack, format);
    }
    for (_, diagnostic) in pack.all_diagnostics() {
        diagnostic.location(&pack.source);
    }
    pack.levels.iter_mut().take(3).for_each(play);
    pack.levels
        .retain_mut(|level| level.playable().is_some() && !level.damaged);
    let Some(game) = pack.game.filter(|_| !pack.levels.is_empty()) else {
        return;
    };
    for format in REGISTRY.formats().filter(|format| {
        format.traits().reads
            && format.traits().writes
            && format.game().is_none_or(|name| name == game.name)
    }) {
        write_and_read_back(&pack, format);
    }
}
