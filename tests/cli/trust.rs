//! A config can't reach further than the user meant.

use std::os::unix::fs::{MetadataExt, chown, symlink};

use crate::harness::Folder;

const SECRET: &str = "Secret;a.a;1\n";
const PARSE: &str = "[[stage]]\ntype = 'parse'\ninputs = ['packs']\n";

/// A repository in `project`, with a pack and a link to the folder above, where a secret lies.
fn project(config: &str) -> Folder {
    let folder = Folder::empty();
    folder
        .write("secret.txt", SECRET)
        .write("project/packs/a.txt", "A;a...a;1\n");
    folder
        .write("project/t.j2", "replaced")
        .write("project/puzzlepipe.toml", config)
        .git("init --quiet project");
    symlink("..", folder.path("project/up")).unwrap();
    folder
}

fn emitting(output: &str) -> String {
    format!("{PARSE}[[stage]]\ntype = 'emit'\nformat = 'json'\nforce = true\noutput = '{output}'\n")
}

/// Gives a file away, if the user may.
fn give_away(folder: &Folder, name: &str) -> bool {
    let own = folder.path(name).metadata().unwrap().uid();
    chown(folder.path(name), Some(own + 1), None).is_ok()
}

#[test]
fn a_config_that_was_only_found_runs_no_program() {
    let folder = project(&format!(
        "{PARSE}[format.w]\nread = ['sh', '-c', 'touch RAN; exit 1']\n"
    ));
    folder.write("project/packs/x.w", "x");
    for command in [
        "check",
        "show",
        "analyse",
        "fix",
        "diff puzzlepipe.toml puzzlepipe.toml",
    ] {
        folder.run_in("project", command).says(2, "`--allow-exec`");
    }
    for command in ["run --no-exec", "check --config puzzlepipe.toml --no-exec"] {
        folder.run_in("project", command).says(2, "`--no-exec`");
    }
    assert!(!folder.path("project/RAN").exists());
    for command in [
        "check --allow-exec",
        "check --config puzzlepipe.toml",
        "run",
    ] {
        folder.run_in("project", command);
        std::fs::remove_file(folder.path("project/RAN")).expect(command);
    }
}

#[test]
fn no_path_of_an_untrusted_config_leaves_its_project() {
    let template = |path: &str| {
        format!(
            "{PARSE}[[stage]]\ntype = 'emit'\nformat = 't'\noutput = '-'\n[format.t]\ntemplate = '{path}'\n"
        )
    };
    for config in [
        emitting("../secret.txt"),
        emitting("up/secret.txt"),
        emitting("ABSOLUTE/secret.txt"),
        emitting("../{stem}.json"),
        emitting("new/../../secret.txt"),
        emitting(".git/hooks/pre-commit"),
        emitting(".GIT/config"),
        template("../secret.txt"),
        template(".git/config"),
        format!("{PARSE}[[report]]\nformat = 'text'\noutput = '../report.txt'"),
        format!("cache = '../cache'\n{PARSE}"),
        format!("{PARSE}[[stage]]\ntype = 'solve'\ncache = 'up/cache'"),
        format!("baseline = '../secret.txt'\n{PARSE}"),
        PARSE.replace("packs", "../secret.txt"),
        PARSE.replace("packs", "up/*.txt"),
        PARSE.replace("packs", ".."),
    ] {
        let folder = project("");
        folder.write(
            "project/puzzlepipe.toml",
            config.replace("ABSOLUTE", folder.path("").to_str().unwrap()),
        );
        let ran = folder.run_in("project", "run --no-exec --report json");
        assert!(
            ran.exit == 2 && ran.err.contains("`--no-exec` forbids"),
            "{config}\n{ran}"
        );
        assert!(!ran.to_string().contains("Secret"), "{config}\n{ran}");
        assert_eq!(
            (folder.list(""), &*folder.read("secret.txt")),
            (vec!["project".into(), "secret.txt".into()], SECRET)
        );
    }
}

#[test]
fn a_link_among_the_packs_is_neither_read_nor_repaired() {
    let folder = project(PARSE);
    folder.write("secret.txt", "Secret;a...a;1\n");
    symlink("../../secret.txt", folder.path("project/packs/link.txt")).unwrap();
    for command in ["show", "fix"] {
        let ran = folder.run_in("project", command);
        assert!(
            ran.exit == 2 && !ran.to_string().contains("Secret"),
            "{ran}"
        );
    }
    assert_eq!(folder.read("secret.txt"), "Secret;a...a;1\n");
}

#[test]
fn the_user_may_name_any_path_and_a_trusted_config_may_too() {
    let folder = project(PARSE);
    folder
        .run_in(
            "project",
            "run --no-exec --cache ../cache --also json=../report.json",
        )
        .ends(0);
    assert!(folder.path("report.json").exists());
    folder
        .write("project/puzzlepipe.toml", emitting("../out.json"))
        .run_in("project", "run")
        .ends(0);
    assert!(folder.path("out.json").exists());
}

#[test]
fn the_project_is_the_whole_work_tree() {
    let folder = project("");
    folder.write(
        "project/ci/levels.toml",
        emitting("../out.json").replace("'packs'", "'../packs'"),
    );
    folder
        .run_in("project", "run ci/levels.toml --no-exec")
        .ends(0);
    assert!(folder.path("project/out.json").exists());
}

#[test]
fn the_search_for_a_config_ends_at_the_root_of_the_repository() {
    let folder = project("");
    std::fs::remove_file(folder.path("project/puzzlepipe.toml")).unwrap();
    folder.write("puzzlepipe.toml", PARSE.replace("packs", "secret.txt"));
    let ran = folder.run_in("project", "show");
    assert!(ran.exit == 2 && !ran.out.contains("Secret"), "{ran}");
    folder
        .write("other/file", "")
        .run_in("other", "show")
        .says(0, "Secret");
}

/// Only root can give a file away, so for other users the second half has nothing to try.
#[test]
fn a_config_of_another_owner_is_used_only_when_it_is_named() {
    let folder = project(PARSE);
    folder.run_in("project", "show").ends(0);
    if give_away(&folder, "project/puzzlepipe.toml") {
        folder
            .run_in("project", "show")
            .says(2, "belongs to another user");
        folder
            .run_in("project", "show --config puzzlepipe.toml")
            .ends(0);
    }
}

#[test]
fn a_repaired_file_keeps_its_owner() {
    let folder = project(PARSE);
    give_away(&folder, "project/packs/a.txt");
    let owner = || folder.path("project/packs/a.txt").metadata().unwrap().uid();
    let before = owner();
    folder.run_in("project", "fix").says(0, "Changed 1 level");
    assert_eq!(owner(), before);
}

/// A repository whose files are `links`, beside a folder that none of them may reach.
fn with_links(links: &[(&str, &str)]) -> Folder {
    let folder = project("");
    std::fs::remove_file(folder.path("project/puzzlepipe.toml")).unwrap();
    std::fs::remove_file(folder.path("project/up")).unwrap();
    folder.write("outside/levels.txt", "Secret;a...a;1\n");
    for (link, target) in links {
        let link = folder.path(&format!("project/{link}"));
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(folder.path(target), link).unwrap();
    }
    folder
}

#[test]
fn a_link_that_nobody_named_is_not_followed_out_of_the_repository() {
    for (link, target, command) in [
        ("packs/b.txt", "outside/levels.txt", "fix packs"),
        ("packs/b.txt", "outside/levels.txt", "show packs/*.txt"),
        ("packs/b.txt", "project/.git/config", "show packs"),
        ("packs/more", "outside", "diff packs/a.txt packs"),
        (".gitignore", "outside/levels.txt", "init"),
        (".github", "outside", "init --ci github"),
        ("puzzlepipe.toml", "outside/levels.txt", "run"),
        (
            "out/a.txt",
            "outside/levels.txt",
            "convert packs --allow-errors --to android -o out/",
        ),
        (
            "out/levelsets.txt",
            "outside/levels.txt",
            "convert packs --allow-errors --to android -o out/",
        ),
    ] {
        let folder = with_links(&[(link, target)]);
        let ran = folder.run_in("project", command);
        ran.says(2, &format!("the link {link} leads out"));
        assert!(!ran.to_string().contains("Secret"), "{command}: {ran}");
        assert_eq!(folder.list("outside"), ["levels.txt"]);
        assert_eq!(folder.read("outside/levels.txt"), "Secret;a...a;1\n");
    }
}

#[test]
fn a_link_is_followed_if_it_is_named_or_stays_inside() {
    let folder = with_links(&[
        ("packs/named.txt", "outside/levels.txt"),
        ("packs/README.md", "outside/levels.txt"),
        ("copies/a.txt", "project/packs/a.txt"),
    ]);
    folder.run_in("project", "show copies").ends(0);
    folder
        .run_in("project", "show packs packs/named.txt")
        .says(0, "Secret");
}

#[test]
fn without_a_repository_a_link_stays_in_the_named_folder() {
    let folder = with_links(&[("copies/a.txt", "project/packs/a.txt")]);
    std::fs::remove_dir_all(folder.path("project/.git")).unwrap();
    folder.run_in("project", "show copies").says(2, "leads out");
    folder.run_in("project", "show .").ends(0);
}
