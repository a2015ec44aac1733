//! Bad input and failed runs.

use crate::harness::{Folder, Start};

#[test]
fn hostile_input_is_an_error_that_names_the_file_and_the_cause() {
    let tubes =
        |tube: &str, count: usize| format!("{{\"tubes\": [{}]}}", vec![tube; count].join(","));
    let cases = [
        (String::new(), "empty"),
        ("\0\0\0\u{1}\u{2}".repeat(40), "binary"),
        ("[General]\nAuthor=Cut off he".to_owned(), "no level"),
        ("{\"tubes\": [[\"a\", ".to_owned(), "the text ends"),
        ("[Level]\nboard=a~a\nBoard=b~b".to_owned(), "duplicate key"),
        (
            "{\"tubes\": [], \"tubes\": [[]]}".to_owned(),
            "duplicate key",
        ),
        (
            "[Level]\nboard=a~a\nsolution=aAb".to_owned(),
            "the length is odd",
        ),
        (
            format!("[Level]\nboard=a~a\nsolution={}", "aA".repeat(100_001)),
            "limit of 100,000 moves",
        ),
        (
            format!("Tall;{}a.a;1", "X/".repeat(16)),
            "more rows than the limit",
        ),
        ("[".repeat(1_000_000), "nested deeper"),
        (tubes("[]", 129), "more tubes"),
        (tubes(&format!("\"{}\"", "a".repeat(33)), 1), "more balls"),
        (
            format!(
                "{{\"tubes\": [{}]}}",
                (0..101)
                    .map(|colour| format!("[{}]", colour + 1))
                    .collect::<Vec<_>>()
                    .join(",")
            ),
            "more colours",
        ),
    ];
    let folder = Folder::new();
    for (text, cause) in cases {
        let ran = folder.write("the-input", text).run("check the-input");
        ran.says(1, cause);
        ran.says(1, "the-input");
    }
    std::fs::File::create(folder.path("huge"))
        .unwrap()
        .set_len((256 << 20) + 1)
        .unwrap();
    folder.run("check huge").says(1, "limit of 256 MiB");
}

#[test]
fn a_path_that_cannot_be_read_exits_2_but_the_rest_is_reported() {
    let folder = Folder::new();
    let ran = folder.run("check missing.ini packs");
    ran.says(2, "can't read missing.ini");
    ran.says(2, "9 levels in 3 packs");
    folder
        .run("check 'packs/*.nothing'")
        .says(2, "no input matched");
    folder
        .run("solve packs --level Nowhere")
        .says(2, "no level has");
}

#[test]
fn a_pack_with_a_bad_level_leaves_the_old_file_unless_asked() {
    let folder = Folder::new();
    folder
        .write("old.txt", "old")
        .run("convert bad/not-written.txt --to android -o old.txt")
        .ends(1);
    assert_eq!(folder.read("old.txt"), "old");
    folder
        .run("convert bad/not-written.txt --to android -o old.txt --skip-bad-levels")
        .says(1, "leaves out 1 level");
    assert_eq!(folder.read("old.txt"), "Fine;a.a;1\n");
}

#[test]
fn nothing_is_written_if_two_outputs_clash_or_one_fails() {
    let folder = Folder::new();
    folder
        .write("in/a.txt", "A;a.a;1")
        .write("in/A.ini", "[Level]\nboard=b~b")
        .write("in/b.txt", "B;a.a;1");
    folder
        .run("convert in --to json -o out")
        .says(2, "would both be written");
    assert!(folder.list("out").is_empty());
    folder
        .write("out/a.json", "old")
        .write("out/b.json/in-the-way", "")
        .run("convert 'in/*.txt' --to json -o out")
        .says(2, "can't write");
    assert_eq!(
        (folder.read("out/a.json"), folder.list("out").len()),
        ("old".to_owned(), 2)
    );
    folder
        .run("check in/a.txt -o in/a.txt")
        .says(2, "a report would replace it");
}

#[test]
fn a_title_cannot_leave_the_output_folder() {
    let folder = Folder::new();
    folder
        .write("evil.txt", "../../up;a.a;1\n..;b.b;1\n")
        .run("convert evil.txt --to json -o 'out/{title}.json'")
        .ends(0);
    assert_eq!(folder.list("out"), ["_._.._up.json", "_.json"]);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    std::fs::set_permissions(
        folder.write("real.txt", "old").path("real.txt"),
        PermissionsExt::from_mode(0o640),
    )
    .unwrap();
    symlink("real.txt", folder.path("link.txt")).unwrap();
    folder
        .pipe("convert - --to android -o link.txt", "A;a.a;1")
        .ends(0);
    assert_eq!(folder.read("real.txt"), "A;a.a;1\n");
    assert_eq!(
        folder
            .path("real.txt")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    Folder::new()
        .run("convert packs/vexed.ini --to json -o /dev/full")
        .says(2, "No space left");
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_code() {
    let folder = Folder::new();
    let mut child = folder
        .write("many.txt", "Dead;a.b;1\n".repeat(5000))
        .command("check many.txt --all")
        .start();
    drop(child.stdout.take());
    let ran = child.finish();
    assert_eq!((ran.exit, ran.err.len()), (1, 0));
}
