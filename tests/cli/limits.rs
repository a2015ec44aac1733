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
    assert_eq!(first_moves.len(), 2604);
    assert!(first_moves.iter().all(|first| first["status"] == "unknown"));
    assert_eq!(analysis["stopped_by"], "states");
}

fn selecting(expression: &str) -> Folder {
    let folder = Folder::empty();
    let select = format!("{{ type = 'select', where = '{expression}' }}");
    folder
        .write("a.txt", "A;a.a;1\n")
        .config("'a.txt'", &select, "");
    folder
}

#[test]
fn a_long_chain_of_operators_is_refused_before_it_is_compiled() {
    let chain = "1+".repeat(10_000) + "1";
    selecting(&chain)
        .run("run --no-exec")
        .says(2, "than the limit of 300");
    with_template(&format!("\n{{{{ {chain} }}}}"), "1s")
        .run("run --no-exec")
        .says(2, "t.j2:2: an expression has more operators");
}

#[test]
fn large_constants_are_computed_under_the_memory_cap() {
    let constants = format!("[{}]|length > 1", [r#""x"*99999999"#; 8].join(","));
    selecting(&constants)
        .run("run --no-exec --memory 128MiB")
        .says(2, "MiB of memory");
}

#[test]
fn aliases_are_limited_by_the_bytes_that_they_stand_for() {
    let levels = "- {tubes: [[1,2],[2,1],[]], note: *n}\n".repeat(2000);
    let yaml = format!("note: &n {}\nlevels:\n{levels}", "x".repeat(100_000));
    Folder::empty()
        .write("a.yaml", yaml)
        .run("check a.yaml")
        .says(1, "limit-exceeded");
}

#[test]
fn a_glob_of_nested_braces_is_refused() {
    let folder = Folder::empty();
    for depth in [400, 100_000] {
        let glob = "{a,".repeat(depth) + &"}".repeat(depth);
        folder.write("a.txt", "A;a.a;1\n");
        folder.config(
            "'a.txt'",
            &format!("{{ type = 'select', titles = '{glob}' }}"),
            "",
        );
        folder.run("run").ends(2);
        folder
            .config(&format!("'{glob}'"), "", "")
            .run("run")
            .ends(2);
    }
}

#[test]
fn shards_that_were_read_by_different_layouts_are_not_merged() {
    let folder = Folder::empty();
    folder.write(
        "a.lvl",
        r#"[{"jars":[[1,2,2],[2,1,1],[]]},{"jars":[[1,2],[2,1],[]]}]"#,
    );
    for (shard, rule) in [(1, "ball"), (2, "water")] {
        let layout = format!(
            "[format.m]\ngame = 'ballsort'\nextensions = ['lvl']\ntop-first = false\nrule = '{rule}'"
        );
        folder.config("'a.lvl'", "{ type = 'solve' }", &layout);
        folder
            .run(&format!("run --shard {shard}/2 --also json={shard}.json"))
            .ends(0);
    }
    folder.run("merge 1.json 2.json").ends(2);
}

#[test]
fn stages_that_keep_doubling_a_value_end_with_an_error() {
    let folder = Folder::empty();
    for (label, error) in [
        ("title = '{title}{title}'", "longer than the limit"),
        ("keys = { x = '[extra.x | default(1)] * 4' }", "memory"),
    ] {
        let stages = format!("{{ type = 'label', {label} }}, ").repeat(40);
        folder
            .write("a.txt", "A;a.a;1\n")
            .config("'a.txt'", &stages, "");
        folder.run("run --memory 64MiB").says(2, error);
    }
}
