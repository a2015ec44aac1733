//! The walk-throughs, followed from top to bottom in an empty folder.

use crate::harness::{Block, Folder, blocks_of, repository};

/// A block tagged `file=NAME` is saved. Each command of a `console` block must print what is shown
/// below it, and `echo $?` shows the exit code of the last.
fn follow(name: &str) {
    let folder = Folder::empty();
    let mut exit = None;
    for Block { tag, text, .. } in blocks_of(&repository(&format!("docs/guides/{name}.md"))) {
        if let Some((_, file)) = tag.split_once(" file=") {
            folder.write(file, &text);
        }
        for step in format!("\n{text}")
            .split("\n$ ")
            .skip(1)
            .filter(|_| tag == "console")
        {
            let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
            let printed = match line.split_once(' ').unwrap() {
                ("puzzlepipe", arguments) => {
                    let ran = folder.run(arguments);
                    exit = Some(ran.exit);
                    ran.out + &ran.err
                }
                ("cat", file) => folder.read(file),
                ("echo", "$?") => exit.unwrap().to_string(),
                _ => panic!("{line}"),
            };
            let trimmed = |text: &str| {
                text.trim_end()
                    .lines()
                    .map(str::trim_end)
                    .collect::<Vec<_>>()
                    .join("\n")
            };
            assert_eq!(trimmed(&printed), trimmed(shown), "{name}: {line}");
        }
    }
    assert_eq!(exit, Some(0), "{name} must end well");
}

#[test]
fn checking_a_game_under_its_own_rules() {
    follow("own-rules");
}

#[test]
fn converting_a_pack_for_a_device() {
    follow("convert");
}

#[test]
fn repairing_a_broken_solution() {
    follow("fix");
}

#[test]
fn guarding_a_repository() {
    follow("guard");
}

#[test]
fn adopting_a_games_own_file() {
    follow("adopt");
}

#[test]
fn adding_levels_to_a_unity_game() {
    follow("unity");
}

#[test]
fn designing_a_pack() {
    follow("design");
}
