//! What the command line says about itself.

use crate::harness::Folder;

/// The names in the `Commands:` list of a help text.
fn subcommands(help: &str) -> Vec<String> {
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .map(String::from)
        .collect()
}

/// Every command, those below `generate` included, with its help.
fn all_helps(folder: &Folder) -> Vec<(String, String)> {
    let mut helps = vec![(String::new(), folder.run("--help").ends(0))];
    let mut next = 0;
    while let Some((parent, help)) = helps.get(next).cloned() {
        for name in subcommands(&help) {
            let command = format!("{parent} {name}").trim().to_owned();
            helps.push((
                command.clone(),
                folder.run(&format!("{command} --help")).ends(0),
            ));
        }
        next += 1;
    }
    helps
}

#[cfg(feature = "serve")]
#[test]
fn each_command_has_its_help() {
    for (command, help) in all_helps(&Folder::new()) {
        let lines: Vec<_> = help.lines().map(str::trim_end).collect();
        insta::assert_snapshot!(
            format!("puzzlepipe {command}").trim().replace(' ', "-"),
            lines.join("\n")
        );
    }
}

#[test]
fn each_command_has_examples_that_run() {
    let folder = Folder::new();
    for (command, help) in all_helps(&folder).into_iter().skip(1) {
        let examples: Vec<_> = help
            .lines()
            .filter_map(|line| line.strip_prefix("  puzzlepipe "))
            .collect();
        assert!((2..=3).contains(&examples.len()), "{command}");
        let project = Folder::new();
        if command != "init" {
            project.init();
        }
        for shard in (1..=2).filter(|_| command == "merge") {
            project
                .run(&format!(
                    "check packs --shard {shard}/2 --report json -o shard-{shard}.json"
                ))
                .ends(0);
        }
        // These would wait for a person.
        let ending = if ["serve", "play"].contains(&&*command) {
            " --help"
        } else {
            ""
        };
        for example in examples {
            let without_shell = example.split(['>', '|']).next().unwrap();
            project.run(&format!("{without_shell}{ending}")).ends(0);
        }
    }
}

#[test]
fn list_names_what_is_registered() {
    insta::assert_snapshot!(Folder::new().run("list").ends(0));
}

#[test]
fn the_schemas_are_as_published() {
    for of in ["config", "pack", "report"] {
        insta::assert_snapshot!(
            format!("schema-{of}"),
            Folder::new().run(&format!("schema {of}")).ends(0)
        );
    }
}
