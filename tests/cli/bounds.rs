//! Inputs that are too large, or too broken, to be read to their end.

use crate::harness::Folder;

#[test]
fn a_file_is_read_no_further_after_ten_thousand_syntax_errors() {
    for (format, good, bad) in [
        ("android", "A;a.a;1\n", "x\n"),
        ("vxl", "0;A;a~a\n", "x\n"),
        ("palm", "[Level]\nboard=a~a\n", "[Level]\n"),
        ("ballsort", "{\"tubes\": [[1], [1]]}\n", "{}\n"),
        ("voltorb", "03111-20130-11111-11100-10121\n", "1\n\n"),
    ] {
        let folder = Folder::new();
        let ran = folder
            .write("in", format!("{good}{}", bad.repeat(30_000)))
            .run("check in");
        ran.says(1, "was not read any further");
        ran.says(1, "10001 levels");
        folder
            .run(&format!(
                "convert in --to {format} --skip-bad-levels -o new"
            ))
            .ends(1);
        assert!(!folder.path("new").exists());
    }
}

#[test]
fn a_pack_that_would_pass_the_memory_cap_is_refused() {
    let folder = Folder::new();
    folder.write("big.txt", "A;a.a;1\n".repeat(50_000));
    let ran = folder.run("check big.txt packs --memory 32MiB");
    ran.says(2, "can't read big.txt within the memory cap");
    ran.says(2, "9 levels in 3 packs: 1 input not read");
}

#[test]
fn one_level_may_have_only_so_many_keys() {
    let keys = |line: fn(u32) -> String| (0..=100_000).map(line).collect::<String>();
    for text in [
        format!("[Level]\nboard=a~a\n{}", keys(|key| format!("k{key}=1\n"))),
        format!(
            "{{\"tubes\": [[1], [1]]{}}}",
            keys(|key| format!(",\"k{key}\":1"))
        ),
    ] {
        Folder::new()
            .pipe("check -", text)
            .says(1, "than the limit of 100,000");
    }
}

#[test]
fn a_baseline_suppresses_as_many_equal_diagnostics_as_it_has_wherever_they_move() {
    let folder = Folder::new();
    let dead = |count| "Dead;a.b;1\n".repeat(count);
    let flags = "--baseline known.json --severity duplicate-level=off";
    folder
        .write("old.txt", dead(300))
        .run(&format!("check old.txt {flags} --update-baseline"))
        .ends(0);
    let ran = folder
        .write("old.txt", dead(100))
        .write("new.txt", dead(201))
        .run(&format!("check new.txt old.txt {flags}"));
    ran.says(1, "1 error, 300 in the baseline");
    ran.says(1, "100 unsolvable (100%); no errors");
}
