//! `init` in folders that have something already, and what the CI files rely on.

use crate::harness::Folder;

const PACK: &str = "Easy;a.a;1\n";

fn inputs(folder: &Folder, config: &str) -> String {
    let config: toml::Table = folder.read(config).parse().unwrap();
    config["stage"][0]["inputs"].to_string()
}

#[test]
fn the_config_names_the_packs_and_nothing_else() {
    let folder = Folder::empty();
    folder
        .write("game/assets/levels/one.txt", PACK)
        .write("game/assets/levels/more/two.txt", "Far;a..a;2\n")
        .write("game/setup.ini", "[setup]\nname = game\n")
        .write("mixed/three.txt", "Three;b.b;1\n")
        .write("mixed/tox.ini", "[tox]\nenvlist = py3\n")
        .write("target/copy.txt", PACK)
        .write("it's [new].txt", "Four;c..c;2\n")
        .write("pytest.ini", "[pytest]\naddopts = -q\n")
        .write("README.md", "# Game\n")
        .write(".gitignore", "target");
    folder.run("init").says(0, "found 4 packs");
    assert_eq!(
        inputs(&folder, "puzzlepipe.toml"),
        r#"["*", "game/assets/levels", "mixed"]"#
    );
    let config = folder.read("puzzlepipe.toml");
    assert!(
        config.contains(r#"exclude = ["./mixed/tox.ini","./pytest.ini"]"#),
        "{config}"
    );
    assert_eq!(
        folder.read(".gitignore"),
        "target\n/.puzzlepipe-cache/\n/out/\n"
    );
    assert!(!folder.path("packs").exists());
    folder.run("run").says(0, "4 levels in 4 packs");
}

#[test]
fn outputs_take_the_place_of_nothing() {
    let folder = Folder::empty();
    folder
        .write("a/one.txt", PACK)
        .write("a/out/one.json", "mine");
    folder.run("init a").ends(0);
    folder.run("run a/puzzlepipe.toml").ends(0);
    assert_eq!(folder.list("a/puzzlepipe-out"), ["one.json"]);
    assert_eq!(folder.read("a/out/one.json"), "mine");

    folder.write("b/x/one.txt", PACK).write("b/y/One.txt", PACK);
    folder.run("init b").says(0, "no `emit` stage");
    folder.run("run b/puzzlepipe.toml").ends(0);
}

#[test]
fn the_file_for_the_host_is_offered_and_goes_to_the_root() {
    let folder = Folder::empty();
    folder.write(
        ".git/config",
        "[remote \"origin\"]\nurl = git@gitlab.example:packs\n",
    );
    folder.run("init levels").says(0, "init --ci gitlab levels");
    folder.run("init --ci gitlab levels").ends(0);
    let job = folder.read(".gitlab-ci.yml");
    assert!(job.contains("CONFIG: \"levels/puzzlepipe.toml\""), "{job}");
    folder.run("init --ci gitlab levels").says(0, "`include`");
    folder.run("init --ci github levels").ends(0);
    assert_eq!(folder.list(".github/workflows"), ["packs.yml"]);
    folder
        .run("init --ci github levels")
        .says(2, "exists already");
}

#[test]
fn one_run_makes_several_reports() {
    let folder = Folder::empty();
    folder.write("one.txt", "Proud;b...b;2\n");
    let printed = folder
        .run("check one.txt --solve --also github=- --also markdown=summary.md")
        .ends(1);
    assert!(printed.starts_with("::error file=one.txt"), "{printed}");
    assert!(printed.contains("error[par-unreachable]"), "{printed}");
    assert!(folder.read("summary.md").contains("par-unreachable"));
    folder
        .run("check one.txt --also junit")
        .says(2, "FORM=FILE");
}

#[test]
fn two_configs_are_compared_by_the_packs_that_they_name() {
    let folder = Folder::empty();
    folder.write("old/levels/one.txt", PACK);
    folder.write("new/levels/one.txt", "Easy;a.a;1\nAdded;a..a;2\n");
    folder.run("init old").ends(0);
    folder.run("init new").ends(0);
    folder.write("new/unnamed.txt", PACK);
    let printed = folder
        .run("diff old/puzzlepipe.toml new/puzzlepipe.toml")
        .ends(1);
    assert!(
        printed.contains("Added") && !printed.contains("unnamed"),
        "{printed}"
    );
}

#[cfg(unix)]
#[test]
fn a_windows_glob_is_told_what_to_write() {
    let folder = Folder::empty();
    folder.write("packs/one.txt", PACK);
    folder
        .run(r"check 'packs\*.txt'")
        .says(2, "write `/` between folders");
}
