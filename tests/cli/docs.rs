//! The commands, configs and sample files in the docs work.

use std::fmt::Write;
use std::fs;

use crate::harness::{Block, Folder, doc_blocks, repository};

fn project() -> Folder {
    let folder = Folder::new();
    folder.init();
    folder
}

#[test]
fn commands_run_and_print_what_is_shown() {
    let mut count = 0;
    for Block { page, tag, text } in doc_blocks()
        .into_iter()
        .filter(|block| ["sh", "console"].contains(&&*block.tag))
    {
        let folder = project();
        if tag == "console" {
            for (line, shown) in text
                .split("$ puzzlepipe ")
                .skip(1)
                .map(|part| part.split_once('\n').unwrap())
            {
                assert_eq!(
                    folder.run(line).out.trim_end(),
                    shown.trim_end(),
                    "{page}: {line}"
                );
            }
        }
        // Those that wait for input, or need what only the reader has, are left out.
        let commands = text
            .lines()
            .filter_map(|line| line.strip_prefix("puzzlepipe "));
        for line in commands.filter(|line| {
            !["init", "serve", "play", "--watch", "shot.png", "$"]
                .iter()
                .any(|word| line.contains(word))
        }) {
            let ran = folder.run(
                line.split([' '])
                    .take_while(|word| !["#", ">"].contains(word))
                    .collect::<Vec<_>>()
                    .join(" ")
                    .as_str(),
            );
            assert_eq!(ran.exit, 0, "{page}: {line}: {ran}");
            count += 1;
        }
    }
    assert!(count > 20);
}

#[test]
fn configs_build_and_sample_files_are_clean() {
    let (registry, mut formats) = (puzzlepipe::builtin(), Vec::new());
    for Block { page, tag, text } in doc_blocks() {
        if tag == "toml" && text.contains("[[stage]]") {
            puzzlepipe::Pipeline::from_toml(&text, ".", &registry)
                .map(drop)
                .unwrap_or_else(|error| panic!("{page}: {error}"));
            if !text.contains("exec") {
                project()
                    .write("known.json", r#"{"version": 1, "findings": []}"#)
                    .write("puzzlepipe.toml", &text)
                    .run("run")
                    .ends(0);
            }
        } else if registry.format(&page).is_ok() && !["sh", "ebnf"].contains(&&*tag) {
            let ran = project().pipe("check - --solve --deny warnings --report json", &text);
            assert!(
                ran.exit == 0 && ran.json()["packs"][0]["format"] == *page,
                "{page}: {ran}"
            );
            formats.push(page);
        }
    }
    for name in registry
        .formats()
        .filter(|format| format.traits().reads && format.traits().writes)
        .map(|format| format.info().name)
    {
        assert!(
            name == "pdb" || formats.iter().any(|page| page == name),
            "docs/formats/{name}.md needs a sample"
        );
    }
}

/// `UPDATE_DOCS=1 cargo test` rewrites the part of the page that comes from the code.
#[test]
fn every_code_is_documented() {
    const HEADING: &str = "## Codes\n";
    let page = fs::read_to_string(repository("docs/diagnostics.md")).unwrap();
    let mut wanted = page.split_once(HEADING).unwrap().0.to_owned() + HEADING;
    for code in puzzlepipe::builtin().codes() {
        _ = writeln!(
            wanted,
            "\n### `{}` ({})\n\n{}. {}\n\n{}",
            code.name, code.severity, code.summary, code.explanation, code.help
        );
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(repository("docs/diagnostics.md"), wanted).unwrap();
    }
    assert_eq!(page, wanted);
}

#[test]
fn every_stage_option_is_documented() {
    let page = fs::read_to_string(repository("docs/config.md")).unwrap();
    let schema = Folder::new().run("schema config").json();
    for table in schema["properties"]["stage"]["items"]["oneOf"]
        .as_array()
        .unwrap()
        .iter()
        .chain([&schema])
    {
        for (key, _) in table["properties"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(_, key)| key.get("x-alias-of").is_none())
        {
            assert!(
                page.contains(&format!("`{key}`")) || page.contains(&format!("[{key}]")),
                "{key}"
            );
        }
    }
}
