//! Baselines that are missing, or that have outlived what they suppress.

use crate::harness::Folder;

const CHECK: &str = "check in --baseline known.json";

fn project() -> Folder {
    let folder = Folder::empty();
    folder
        .write("in/a.txt", "Lonely;a.b;1\nProud;b...b;2\n")
        .write("in/b.txt", "Floating;a./.a;1\n");
    folder
        .run(&format!("{CHECK} --solve --update-baseline"))
        .ends(0);
    folder
}

#[test]
fn a_missing_baseline_says_how_to_make_one() {
    let folder = project();
    folder.run("check in --baseline other.json").says(
        2,
        "other.json does not exist; `--update-baseline` writes it",
    );
}

#[test]
fn an_entry_is_not_stale_while_the_run_could_not_have_found_it() {
    let folder = project();
    for line in [
        CHECK.to_owned(),
        format!("{CHECK} --level 1"),
        format!("{CHECK} --solve --shard 2/2"),
        "check in/a.txt --baseline known.json".to_owned(),
    ] {
        let printed = folder.run(&format!("{line} --deny warnings")).ends(0);
        assert!(!printed.contains("stale"), "{line}: {printed}");
    }
}

#[test]
fn an_entry_is_stale_once_its_level_is_repaired_or_its_pack_is_gone() {
    let folder = project();
    folder.write("in/a.txt", "Lonely;a.b;1\nProud;b...b;3\n");
    std::fs::remove_file(folder.path("in/b.txt")).unwrap();
    let ran = folder.run(CHECK);
    ran.says(
        0,
        "`par-unreachable` of `Proud` in in/a.txt suppresses nothing",
    );
    ran.says(
        0,
        "`unsettled-start` of `Floating` in in/b.txt suppresses nothing",
    );
    assert!(!ran.out.contains("Lonely"));
    folder.run(&format!("{CHECK} --update-baseline")).ends(0);
    folder.run(&format!("{CHECK} --deny warnings")).ends(0);
}
