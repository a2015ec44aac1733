//! Caches, templates and budgets keep to what they promise, whatever they are given.

use std::fs;

use serde_json::{Value, json};

use crate::harness::Folder;

fn cache_entries(folder: &Folder) -> Vec<String> {
    let subfolders = folder
        .list("cache")
        .into_iter()
        .filter(|name| name != ".gitignore");
    let entries = |sub: String| {
        folder
            .list(&format!("cache/{sub}"))
            .into_iter()
            .map(move |name| format!("cache/{sub}/{name}"))
    };
    subfolders.flat_map(entries).collect()
}

#[test]
fn an_entry_that_was_edited_or_signed_by_another_is_not_believed() {
    let folder = Folder::empty();
    let line = "solve dead.txt --cache cache --report json";
    folder
        .write("dead.txt", "Three in a row;a.a.a;2\n")
        .run(line)
        .says(1, "0 reused, 1 searched");
    folder.run(line).says(1, "1 reused, 0 searched");

    let [entry] = &cache_entries(&folder)[..] else {
        panic!()
    };
    let mut forged: Value = serde_json::from_str(&folder.read(entry)).unwrap();
    forged["entry"]["outcome"] = json!({"status": "unknown"});
    let ran = folder.write(entry, forged.to_string()).run(line);
    ran.says(1, "0 reused, 1 searched");
    assert_eq!(ran.column("/outcome/status"), json!(["unsolvable"]));

    let clone = Folder::empty();
    clone
        .write("dead.txt", folder.read("dead.txt"))
        .write(entry, folder.read(entry));
    clone.run(line).says(1, "0 reused, 1 searched");
}

#[cfg(unix)]
#[test]
fn a_key_that_others_can_read_is_not_used() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::empty();
    let line = "solve a.txt --cache cache";
    folder.write("a.txt", "A;a.a;1\n").run(line).ends(0);
    fs::set_permissions(folder.cache_key(), fs::Permissions::from_mode(0o644)).unwrap();
    let ran = folder.run(line);
    ran.says(0, "0 reused, 1 searched");
    ran.says(0, "others than its owner may use its key");
}

fn with_template(template: &str, timeout: &str) -> Folder {
    let folder = Folder::empty();
    folder
        .write("a.txt", "A;a.a;1\n")
        .write("t.j2", template)
        .config(
            "'a.txt'",
            "{ type = 'emit', format = 't', output = 'out.t' }",
            &format!("[format.t]\ntemplate = 't.j2'\ntimeout = '{timeout}'\n"),
        );
    folder
}

#[test]
fn a_template_that_doubles_a_string_is_stopped_within_the_memory_cap() {
    let doubling = r#"{% set n = namespace(s="x") %}{% for i in range(44) %}{% set n.s = n.s ~ n.s %}{% endfor %}"#;
    let folder = with_template(doubling, "60s");
    folder
        .run("run --memory 128MiB")
        .says(2, "t.j2: the template took more than 86 MiB of memory");
    assert!(!folder.path("out.t").exists());
}

#[test]
fn a_template_of_few_and_long_steps_is_stopped_in_time() {
    let slow = r#"{% set s = "x" * 9000000 %}{% for i in range(99999) %}{% set t = s|upper %}{% endfor %}"#;
    with_template(slow, "300ms")
        .run("run")
        .says(2, "did not finish within 300ms");
}

#[test]
fn one_count_of_states_covers_every_first_move() {
    let folder = Folder::empty();
    folder.write(
        "wide.tubes",
        "rule: water\n".to_owned() + &"a b b\nb a a b\na\n-\n".repeat(21),
    );
    let ran = folder.run("analyse wide.tubes --max-states 300 --report json");
    let analysis = &ran.column("/analysis")[0];
    let first_moves = analysis["first_moves"].as_array().unwrap();
    assert_eq!(first_moves.len(), 2562);
    assert!(first_moves.iter().all(|first| first["status"] == "unknown"));
    assert_eq!(analysis["stopped_by"], "states");
}
