//! `diff` with a git revision.

use crate::harness::Folder;

const COMMIT: &str =
    "-c user.name=test -c user.email=test@example.org commit --quiet --message packs";

/// A repository whose work tree has one level more than its branch `trunk`.
fn repository() -> Folder {
    let folder = Folder::empty();
    folder
        .write("game/packs/one.txt", "A;a.a;1\n")
        .write("game/packs/levelsets.txt", "One;1;Ann;;\n")
        .write(
            "game/puzzlepipe.toml",
            "stage = [{ type = 'parse', inputs = ['packs/*.txt'] }]",
        )
        .git("init --quiet --initial-branch trunk")
        .git("add --all")
        .git(COMMIT)
        .write("game/packs/one.txt", "A;a.a;1\nB;b..b;2\n");
    folder
}

#[test]
fn a_file_a_folder_and_a_config_are_read_as_they_were() {
    let folder = repository();
    for path in ["game/packs/one.txt", "game/packs", "game/puzzlepipe.toml"] {
        let compared = folder.run(&format!("diff trunk:{path} {path} --report json"));
        assert_eq!(
            compared.json()["changes"].as_array().unwrap().len(),
            1,
            "{path}"
        );
        assert_eq!(
            compared.json()["packs"][0]["fields"],
            serde_json::json!([]),
            "{path}"
        );
        folder
            .run(&format!("diff trunk:{path} HEAD@{{0}}:{path} --solve"))
            .ends(0);
    }
    insta::assert_snapshot!(folder.run_in("game", "diff trunk:./packs packs").ends(1));
}

#[test]
fn what_is_new_had_no_levels_and_a_slip_is_named() {
    let folder = repository();
    folder.write(
        "puzzlepipe.toml",
        "stage = [{ type = 'parse', inputs = ['game/packs'] }]",
    );
    folder
        .run("diff trunk:puzzlepipe.toml puzzlepipe.toml")
        .says(1, "2 added");
    folder
        .run_in("game", "diff trunk:packs packs")
        .says(2, "begins with `./`");
    folder
        .run("diff trunc:game game")
        .says(2, "git can't list `trunc`");
    folder
        .run("diff trunk:../game game")
        .says(2, "outside of the repository");
}

#[cfg(unix)]
#[test]
fn a_link_leads_to_the_revisions_own_file_and_a_real_name_may_have_a_colon() {
    let folder = repository();
    std::os::unix::fs::symlink("game/packs", folder.path("link")).unwrap();
    folder.git("add link").git(COMMIT);
    folder.run("diff trunk:link link").says(1, "1 added");
    folder.write("trunk:link", "A;a.a;1\nB;b..b;2\n");
    folder.run("diff trunk:link trunk:link").ends(0);
}

#[test]
fn the_workflow_for_github_names_the_default_branch() {
    let folder = repository();
    folder
        .git("update-ref refs/remotes/origin/stable HEAD")
        .git("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/stable");
    folder.run_in("game", "init --ci github").ends(0);
    assert!(
        folder
            .read(".github/workflows/packs.yml")
            .contains(r#"branches: ["stable"]"#)
    );

    let unpushed = repository();
    unpushed.run_in("game", "init --ci github").ends(0);
    assert!(
        unpushed
            .read(".github/workflows/packs.yml")
            .contains(r#""trunk""#)
    );
}

#[test]
fn init_at_the_root_of_a_repository_names_its_branch() {
    let folder = repository();
    folder.run("init --ci github").ends(0);
    assert!(
        folder
            .read(".github/workflows/packs.yml")
            .contains(r#""trunk""#)
    );
}

#[test]
fn a_submodule_is_skipped() {
    let folder = repository();
    let entry = format!("160000,{},game/packs/more", "1".repeat(40));
    folder
        .git(&format!("update-index --add --cacheinfo {entry}"))
        .git(COMMIT);
    folder
        .run("diff trunk:game/packs game/packs")
        .says(1, "1 added");
}

/// Runs `line` with a git that, like those before 2.44, can't be told not to fetch.
#[cfg(unix)]
fn with_old_git(folder: &Folder, line: &str) -> crate::harness::Ran {
    use std::os::unix::fs::PermissionsExt;

    use crate::harness::Start;
    let path = std::env::var("PATH").unwrap();
    let wrapper = format!("#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nPATH='{path}' exec git \"$@\"\n");
    folder.write(".bin/git", wrapper);
    let executable = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(folder.path(".bin/git"), executable).unwrap();
    folder
        .command(line)
        .env("PATH", folder.path(".bin"))
        .start()
        .finish()
}

#[cfg(unix)]
#[test]
fn a_repositorys_own_config_runs_no_program_and_a_missing_file_is_explained() {
    let folder = repository();
    let blob = ["rev-parse", "trunk:game/packs/one.txt"];
    let hash = std::process::Command::new("git")
        .args(blob)
        .current_dir(folder.path(""))
        .output();
    let hash = String::from_utf8(hash.unwrap().stdout).unwrap();
    std::fs::remove_file(folder.path(&format!(".git/objects/{}/{}", &hash[..2], hash[2..].trim())))
        .unwrap();
    let touch = format!("touch {}; false", folder.path("RAN").display());
    let settings = format!(
        "[core]\nfsmonitor = \"{touch}\"\n[protocol \"file\"]\nallow = always\n\
         [remote \"origin\"]\nurl = .\npromisor = true\nuploadpack = \"{touch}\"\n"
    );
    folder.write(".git/config", folder.read(".git/config") + &settings);
    with_old_git(&folder, "check game/packs").ends(0);
    with_old_git(&folder, "diff trunk:game/packs game/packs").says(2, "partial clone");
    assert!(!folder.path("RAN").exists());
}

#[test]
fn git_decides_what_is_ignored() {
    let folder = repository();
    for name in [
        "{a,b}.txt",
        "a.txt",
        "DRAFT.txt",
        "mine.txt",
        "drafts/only.bad",
    ] {
        folder.write(&format!("game/packs/{name}"), "A;a.a;1\n");
    }
    folder
        .write(".gitignore", "{a,b}.txt\ndraft.txt\n*.bad\n")
        .write(".excluded", "mine.txt\n")
        .git("config core.ignorecase true")
        .git("config core.excludesFile .excluded");
    let report = folder.run("check game/packs --report json").json();
    let packs = report["packs"].as_array().unwrap();
    let paths: Vec<_> = packs.iter().map(|pack| &pack["path"]).collect();
    assert_eq!(paths, ["game/packs/a.txt", "game/packs/one.txt"]);
    folder
        .run("check game/packs/drafts")
        .says(2, "no input matched");
}
