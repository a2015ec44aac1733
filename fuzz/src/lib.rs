//! What must hold for any bytes that a reader is given.

use std::sync::{Arc, LazyLock};

use puzzlepipe::api::{Budget, Meter, Output, Pack, Registry, Request, Source, Verdict, codes};
use puzzlepipe_stages::Reader;

static REGISTRY: LazyLock<Registry> = LazyLock::new(puzzlepipe::builtin);

fn read(format: &str, bytes: &[u8]) -> Pack {
    Reader { format: Some(format), ..Reader::new(&REGISTRY) }.read(Arc::new(Source::new("pack", bytes)))
}

/// Nothing panics, whatever is read can be played, and whatever is written is read back the same.
pub fn reader(format: &str, bytes: &[u8]) {
    let mut pack = read(format, bytes);
    REGISTRY.formats().for_each(|format| _ = format.sniff(&pack.source));
    REGISTRY
        .formats()
        .filter_map(|format| format.index())
        .for_each(|index| index.read(&pack.source, &mut [&mut pack.clone()]));
    pack.findings().for_each(|(_, finding)| _ = finding.location(&pack.source));
    for level in pack.levels.iter_mut().take(3) {
        level.puzzle.iter().for_each(|puzzle| _ = puzzle.draw(None).to_string());
        let Some(puzzle) = level.playable() else { continue };
        _ = (puzzle.validate(), puzzle.prune(), puzzle.canonical());
        level.solution.iter().for_each(|solution| _ = puzzle.replay(solution));
        if let Some(solution) =
            puzzle.solve(&Request::default(), &mut Meter::new(&Budget::states(30))).solution
        {
            assert!(matches!(puzzle.replay(&solution), Verdict::Wins(_)));
        }
    }
    pack.levels.retain_mut(|level| level.playable().is_some() && !level.damaged);
    let Some(game) = pack.game.filter(|_| !pack.levels.is_empty()) else { return };
    for info in REGISTRY
        .formats()
        .map(|format| format.info())
        .filter(|info| info.game.is_none_or(|name| name == game.name))
    {
        let mut out = Output::default();
        REGISTRY.format(info.name).expect("a listed format").write(&pack, &mut out);
        let is_whole = !out
            .findings
            .iter()
            .any(|(_, finding)| finding.is(&codes::UNWRITABLE) || finding.is(&codes::DATA_DROPPED));
        if let Some(bytes) = out.bytes().filter(|_| is_whole) {
            let again = read(info.name, &bytes);
            let essence = |pack: &Pack| -> Vec<_> {
                let levels = pack.levels.iter().filter(|level| !level.damaged);
                levels
                    .map(|level| {
                        (
                            level.title.clone().unwrap_or_default(),
                            level.puzzle.as_ref().map(|puzzle| puzzle.normalized().to_json()),
                        )
                    })
                    .collect()
            };
            assert!(
                !again.damaged && essence(&again) == essence(&pack),
                "as {}: {}",
                info.name,
                bytes.escape_ascii()
            );
        }
    }
}
