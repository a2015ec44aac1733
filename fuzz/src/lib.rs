//! What must hold for any bytes that a reader is given.

use std::sync::{Arc, LazyLock};

use puzzlepipe::api::{
    Budget, Format, Level, Mend, Meter, Output, Pack, Registry, Request, Source, Verdict, codes,
};
use puzzlepipe_stages::Reader;

static REGISTRY: LazyLock<Registry> = LazyLock::new(puzzlepipe::builtin);

fn read(format: &str, bytes: &[u8]) -> Pack {
    let reader = Reader {
        format: Some(format),
        ..Reader::new(&REGISTRY)
    };
    reader.read(Arc::new(Source::new("pack", bytes)))
}

/// Shows the pack and its text to everything in a format that looks at them.
fn inspect(pack: &Pack, format: &dyn Format) {
    assert!(format.sniff(&pack.source) <= format.highest_score());
    format.resembles(&pack.source);
    format.check_device(pack, &mut Output::default());
    if let Some(index) = format.index() {
        index.read(&pack.source, &mut [&mut pack.clone()]);
    }
    if pack.format.as_deref() == Some(format.info().name) && pack.source.binary().is_none() {
        let mut mend = Mend::default();
        mend.par = Some(1);
        mend.solution = Some("aA".to_owned());
        for level in pack
            .levels
            .iter()
            .filter(|level| level.puzzle.is_some())
            .take(3)
        {
            format
                .edit(&pack.source, level, &mend)
                .map(|edits| pack.source.edited(edits));
        }
    }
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
        let name = format.info().name;
        let again = read(name, &bytes);
        assert!(
            !again.damaged && essence(&again) == essence(pack),
            "as {name}: {}",
            bytes.escape_ascii()
        );
    }
}

/// Nothing panics, whatever is read can be played, and whatever is written is read back the same.
pub fn reader(format: &str, bytes: &[u8]) {
    let mut pack = read(format, bytes);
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
            && format.info().game.is_none_or(|name| name == game.name)
    }) {
        write_and_read_back(&pack, format);
    }
}
