//! Each code, from the fixture that is named after it.

use crate::harness::Folder;

#[test]
fn every_code_has_a_fixture_that_triggers_it() {
    let folder = Folder::new();
    folder.config(
        "'packs/vexed.ini'",
        "{ type = 'emit', output = 'out/{stem}.ini', encoding = 'windows-1252' }",
        "",
    );
    for code in puzzlepipe::builtin().codes().iter().map(|code| code.name) {
        let file = folder
            .list("bad")
            .into_iter()
            .find(|file| file.split('.').next() == Some(code))
            .unwrap_or_default();
        let ran = folder.run(&match code {
            "out-of-date" => "run --check".to_owned(),
            "requirement-unmet" => {
                folder.write("require.toml", format!("version = 1\nstage = [{{ type = 'parse', inputs = ['bad/{file}'] }}, {{ type = 'require', that = 'par >= 2' }}]"));
                "run require.toml".to_owned()
            }
            "stale-output" => {
                folder.write("out/deleted.ini", "");
                "run".to_owned()
            }
            "stale-baseline" => {
                let line = "check repaired.txt --baseline known.json";
                folder.write("repaired.txt", "Lonely;a.b;1\n");
                folder.run(&format!("{line} --update-baseline")).ends(0);
                folder.write("repaired.txt", "Lonely;a.a;1\n");
                line.to_owned()
            }
            "data-dropped" | "unwritable" | "not-written" => {
                format!("convert bad/{file} --to android")
            }
            "target-rejects" | "target-misplays" => format!("check bad/{file} --target flipper"),
            "unclear-picture" => {
                // No tube has room, as if the empty ones were cut off.
                let tubes = "rule: ball\nempty: 0\nred blue lime\nblue lime red\nlime red blue\n";
                folder
                    .pipe(
                        "convert - --to png -o shot.png --severity unsolvable=off",
                        tubes,
                    )
                    .ends(0);
                "check shot.png".to_owned()
            }
            "expression-failed" => format!("fix bad/{file} --set par=extra.stars"),
            "rule-kept" => format!("check bad/{file} --rule water"),
            _ => format!("check bad/{file} --solve --max-states 100"),
        });
        assert!(
            ran.to_string().contains(&format!("[{code}]")),
            "{code}: {ran}"
        );
        insta::assert_snapshot!(code, ran);
        folder.run(&format!("explain {code}")).says(0, code);
    }
}

#[test]
fn the_palm_target_knows_the_devices_limits() {
    let level = format!(
        "[Level]\nboard=10/10/10/4i~i3/10/10/10/10\npar=128\ntitle={}\n[Level]\nboard=a~a\n",
        "x".repeat(64)
    );
    let folder = Folder::new();
    folder.write("A name of more than thirty-one bytes.ini", level);
    let ran = folder.run("check . --target palm --report json --from palm");
    for words in [
        "pack name of at most 31",
        "title of at most 59",
        "par of at most 127",
        "not `i`",
        "this one is 3 × 1",
    ] {
        ran.says(1, words);
    }
    folder
        .run("convert 'A name of more than thirty-one bytes.ini' --to palm")
        .says(0, "warning[target-rejects]");
}
