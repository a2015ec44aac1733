//! Formats that a config declares, and the examples of them.

use crate::harness::{Folder, repository};

fn examples() -> Folder {
    let folder = Folder::empty();
    folder.copy(&repository("examples/formats"), "");
    folder
}

/// A folder whose config has the format `mine`, with these keys.
fn declaring(keys: &str) -> Folder {
    let folder = Folder::new();
    folder.write("own.toml", format!("version = 1\n[format.mine]\n{keys}\n"));
    folder
}

const CONVERT: &str = "convert packs/vexed.ini --config own.toml --to mine";

#[test]
fn the_example_templates_write_code_and_tables() {
    // The example's reader needs Python, and these tests need only cargo.
    let folder = examples();
    let pack = "Tom's \"Cave\", deep;a..a;2\n=1+1;b.b;1\n";
    for format in ["header", "table", "module"] {
        let line = format!("convert - --config puzzlepipe.toml --solve --to {format}");
        insta::assert_snapshot!(format, folder.pipe(&line, pack).ends(0));
    }
}

#[test]
fn a_declared_format_is_listed_and_kept_up_to_date() {
    let folder = Folder::new();
    let emit = "{ type = 'emit', format = 'mine', output = 'out/{stem}.{ext}' }";
    folder
        .config("'packs/vexed.ini'", emit, "[format.mine]\ntemplate = 't'")
        .write("t", "{{ pack.levels | length }}\n");
    folder.run("list --config puzzlepipe.toml").says(0, "mine");
    folder.run("run --no-exec").ends(0);
    assert_eq!(folder.read("out/vexed.mine"), "4\n");
    folder.run("run --check").ends(0);
    folder.write("t", "changed").run("run --check").ends(1);
    folder.run("run --report json -o t").ends(2);
}

#[test]
fn a_reader_points_into_the_users_file() {
    let folder = declaring("game = 'vexed'\nread = ['cat', 'model.json']");
    let levels = r#"[{"puzzle": "a.a", "line": 1}, {"puzzle": "a.b", "line": 3}]"#;
    let model = format!(r#"{{"version": 1, "game": "vexed", "levels": {levels}}}"#);
    folder
        .write("model.json", model)
        .write("in/p.MINE", "one\n\ntwo\n");
    folder.run("check in --config own.toml").says(1, "p.MINE:3");
    let refused = folder.run("check in --config own.toml --no-exec");
    refused.says(2, "`--no-exec` forbids");
}

#[test]
fn a_refused_file_is_bad_input_and_a_broken_reader_ends_the_run() {
    for (script, exit, words) in [
        ("echo row 3 is short >&2; exit 1", 1, "row 3 is short"),
        ("echo nonsense", 2, "printed no pack"),
    ] {
        let folder = declaring(&format!("read = ['sh', '-c', '{script}']"));
        let ran = folder
            .write("p.mine", "x")
            .run("check p.mine --config own.toml");
        ran.says(exit, words);
    }
}

#[test]
fn a_writer_is_given_the_model() {
    let folder = declaring("write = ['cat']");
    let model = folder.run("convert packs/vexed.ini --to json").ends(0);
    assert_eq!(folder.run(CONVERT).ends(0), model);
    let reading = folder.run("check packs --config own.toml --from mine");
    reading.ends(2);
}

#[test]
fn a_template_reaches_no_file_and_ends() {
    let forever = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
    for (template, words) in [
        ("{% include 'own.toml' %}", "t:1: template not found"),
        (forever, "too many steps"),
        (
            "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
            "recursion",
        ),
        ("\n{% for %}", "t:2: syntax error"),
    ] {
        let folder = declaring("template = 't'");
        folder.write("t", template).run(CONVERT).says(2, words);
    }
}

#[test]
fn a_mistake_in_a_declaration_is_named() {
    for (keys, words) in [
        ("", "needs `read`, `write` or `template`"),
        ("read = []", "names no program"),
        ("write = ['cat']\ntemplate = 't'", "not both"),
        ("write = ['cat']\ngame = 'vexd'", "vexed"),
        ("template = 'missing.j2'", "missing.j2"),
        ("write = ['cat']\n[format.palm]\nwrite = ['cat']", "already"),
    ] {
        declaring(keys).run(CONVERT).says(2, words);
    }
}
