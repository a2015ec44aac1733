//! The commands, configs and sample files in the docs work.

use std::fs;

use crate::harness::{Block, Folder, doc_blocks, doc_pages, pages_in, repository};

fn project() -> Folder {
    let folder = Folder::new();
    folder.init();
    folder
        .run("convert packs/ballsort.json --level 1 --to png -o shot.png")
        .ends(0);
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
        for line in text
            .lines()
            .filter_map(|line| line.strip_prefix("puzzlepipe "))
        {
            let words: Vec<&str> = line
                .split(' ')
                .take_while(|word| !["#", ">"].contains(word))
                .collect();
            let line = words.join(" ");
            let waits_for_the_user =
                ["play", "serve"].contains(&words[0]) || words.contains(&"--watch");
            // Of those, only the flags can be tried.
            let ran = folder.run(&if waits_for_the_user {
                line.clone() + " --help"
            } else {
                line.clone()
            });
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
        if tag == "toml" && text.contains(r#"type = "parse""#) {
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
        .map(|format| format.name())
    {
        assert!(
            name == "pdb" || formats.iter().any(|page| page == name),
            "docs/formats/{name}.md needs a sample"
        );
    }
}

#[test]
fn every_link_between_pages_leads_to_a_heading() {
    let anchor = |heading: &str| {
        let words = heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    let pages = doc_pages()
        .into_iter()
        .chain(pages_in("docs/guides"))
        .chain(["CHANGELOG.md", "CONTRIBUTING.md"].map(repository));
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, part) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let has_part = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == part)
            };
            assert!(
                target.exists() && (part.is_empty() || has_part()),
                "{}: {link}",
                page.display()
            );
        }
    }
}
