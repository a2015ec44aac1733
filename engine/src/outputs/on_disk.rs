//! Compares what a run emits with the files that are already on disk.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use puzzlepipe_api::pending::Destination;
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Context, Format, Host, Pack, PendingFile, Run, Source, codes};
use regex_automata::meta::Regex;

/// Whether two files differ only as git may make them differ in a checkout.
fn differ_only_in_line_endings(one: Vec<u8>, other: Vec<u8>) -> bool {
    let [one, other] = [one, other].map(|bytes| Source::new("", bytes));
    let with_line_feeds = |source: &Source| source.text().replace("\r\n", "\n");
    one.encoding().is_some()
        && one.encoding() == other.encoding()
        && with_line_feeds(&one) == with_line_feeds(&other)
}

/// What is wrong with the copy of `file` on the host, if anything.
fn difference(file: &PendingFile, host: &dyn Host) -> Option<&'static str> {
    // A copy that is longer than this differs in more than its line endings.
    let Ok(copy) = host.read(&file.path, 2 * file.bytes.len() as u64 + 1) else {
        // No checkout has a file that git ignores.
        return (!host.is_ignored(&file.path)).then_some("missing");
    };
    let is_same = copy == file.bytes
        || (!file.exact_line_endings && differ_only_in_line_endings(copy, file.bytes.clone()));
    (!is_same).then_some("out of date")
}

/// Reports each emitted file that differs from the one that is there.
pub fn report_out_of_date(run: &mut Run, host: &dyn Host) {
    let mut packs: HashMap<_, _> = run
        .packs
        .iter_mut()
        .map(|pack| (Arc::as_ptr(&pack.source), pack))
        .collect();
    for file in run.files.iter().filter(|file| file.path != *"-") {
        if let Some(state) = difference(file, host)
            && let Some(pack) = packs.get_mut(&Arc::as_ptr(&file.from))
        {
            pack.diagnostics
                .push(codes::OUT_OF_DATE.says(format!("{} is {state}", file.path.shown())));
        }
    }
}

fn files_that_fit(destination: &Destination, host: &dyn Host) -> Vec<PathBuf> {
    let Destination::Pattern {
        folder,
        depth,
        regex,
    } = destination
    else {
        return Vec::new();
    };
    let Ok(regex) = Regex::new(regex) else {
        return Vec::new();
    };
    let fits = |file: &PathBuf| regex.is_match(&file.portable());
    host.files_in(folder, *depth)
        .into_iter()
        .flatten()
        .filter(fits)
        .map(|file| folder.join(file))
        .collect()
}

/// The files that fit a destination but come from no input, each as an empty pack with a
/// `stale-output` warning. `is_accounted_for` knows the other files of the run, such as its inputs
/// and reports.
pub fn stale_files(
    run: &Run,
    destinations: &[Destination],
    is_accounted_for: impl Fn(&Path) -> bool,
    context: Context,
) -> Vec<Pack> {
    // The outputs of a pack are unknown while a part of it can't be read.
    if run.packs.iter().any(|pack| pack.damaged) {
        return Vec::new();
    }
    let host = context.host;
    let emitted = run
        .planned
        .iter()
        .map(|(path, _)| path)
        .chain(run.files.iter().map(|file| &file.path));
    let mut known: HashSet<PathBuf> = emitted.map(|path| host.resolve(path)).collect();
    let is_index = |path: &Path| {
        let name = path.file_name().unwrap_or_default();
        context
            .registry
            .formats()
            .filter_map(Format::index)
            .any(|index| name.eq_ignore_ascii_case(index.file_name()))
    };
    let mut stale = Vec::new();
    for path in destinations
        .iter()
        .flat_map(|destination| files_that_fit(destination, host))
    {
        if known.insert(host.resolve(&path)) && !is_index(&path) && !is_accounted_for(&path) {
            let message = format!(
                "{} fits the output of an `emit` stage, but comes from no input",
                path.shown()
            );
            let mut entry = Pack::new(Arc::new(Source::new(path, "")));
            entry.diagnostics.push(codes::STALE_OUTPUT.says(message));
            stale.push(entry);
        }
    }
    stale
}

/// Whether `pack` is not a real pack, but an entry from [`stale_files`] or a baseline with stale
/// entries.
pub fn is_stale_entry(pack: &Pack) -> bool {
    pack.diagnostics
        .first()
        .is_some_and(|first| first.is_any(&[&codes::STALE_OUTPUT, &codes::STALE_BASELINE]))
}
