//! Finding the config, choosing levels, and what a run says about itself.

use serde_json::json;

use crate::harness::Folder;

#[test]
fn the_config_is_found_from_a_subfolder() {
    let folder = Folder::new();
    folder.init();
    for line in ["run", "check", "fix"] {
        folder.run_in("bad", line).says(0, "../packs/vexed.ini");
    }
    assert_eq!(folder.list("out").len(), 3);
    folder.run("run").says(0, "cache: 9 reused, 0 searched");
}

#[test]
fn a_bare_check_or_fix_takes_the_configs_inputs_severities_baseline_and_cache() {
    let folder = Folder::new();
    let rest = "baseline = 'known.json'\ncache = 'kept'\n[severity]\npar-beatable = 'error'";
    folder
        .write("in.txt", "Dead;a.b;1\n")
        .config("'in.txt'", "{ type = 'validate' }", rest);
    folder
        .run("check --update-baseline")
        .says(0, "1 in the baseline");
    folder.write("in.txt", "Dead;a.b;1\nHigh;a..a;9\nLow;b..b;1\n");
    folder.run("check --solve").says(1, "error[par-beatable]");
    folder
        .run("check in.txt --solve")
        .says(1, "warning[par-beatable]");
    folder
        .run("check in.txt --solve --config puzzlepipe.toml")
        .says(1, "cache: 2 reused");
    folder.run("fix --shorten").says(0, "Changed 2 levels");
    Folder::new().run("check").says(2, "name a PATH");
}

#[test]
fn reading_options_and_the_rule_come_from_the_config_too() {
    let folder = Folder::new();
    folder.write(
        "in.json",
        r#"{"tubes": [["b", "b", "a"], ["a", "a", "b"], []], "solution": "1>3 2>1 2>3"}"#,
    );
    let config = "[[stage]]\ntype = 'parse'\ninputs = 'in.json'\ntop-first = true\n[[stage]]\ntype = 'verify'\nrule = 'water'";
    folder.write("puzzlepipe.toml", config).run("check").ends(0);
    folder.run("check in.json --top-first --rule ball").ends(1);
}

#[test]
fn a_missing_path_stops_the_run_before_any_search() {
    let ran = Folder::new().run("solve packs/vexed.ini 2 --report json");
    ran.says(2, "write `--level 2`");
    assert_eq!(ran.column("/outcome"), json!([null, null, null, null]));
}

#[test]
fn every_command_takes_lists_of_levels() {
    let folder = Folder::new();
    for command in ["check", "solve"] {
        let ran = folder.run(&format!(
            "{command} packs/vexed.ini --level 1,3- --report json"
        ));
        assert_eq!(ran.column("/index"), json!([1, 3, 4]));
    }
    folder
        .write("in.txt", "A;a..a;1\nB;b..b;1\nC;c..c;1\n")
        .run("fix in.txt --level 1 --level c")
        .ends(0);
    assert_eq!(folder.read("in.txt"), "A;a..a;2\nB;b..b;1\nC;c..c;2\n");
}

#[test]
fn updating_a_baseline_for_some_levels_keeps_the_others() {
    let folder = Folder::new();
    folder.write("in.txt", "A;a.b;1\nB;c..d;1\n");
    for level in [1, 2, 2] {
        folder
            .run(&format!(
                "check in.txt --level {level} --baseline known.json --update-baseline"
            ))
            .ends(0);
    }
    folder
        .run("check in.txt --baseline known.json")
        .says(0, "2 in the baseline");
    assert_eq!(folder.read("known.json").matches("fingerprint").count(), 2);
}

#[test]
fn quiet_leaves_only_diagnostics() {
    let folder = Folder::new();
    assert_eq!(
        folder
            .run("check packs --solve --cache kept --quiet")
            .to_string(),
        "exit 0\n"
    );
    let text = folder.run("check bad/unsolvable.txt -q").ends(1);
    assert!(
        text.starts_with("error[unsolvable]") && !text.contains("1 pack"),
        "{text}"
    );
}

#[test]
fn a_flag_without_effect_gets_a_note() {
    let folder = Folder::new();
    for flags in [
        "--objective win",
        "--rule water",
        "--strategy dfs",
        "--top-first",
    ] {
        folder
            .run(&format!("solve packs/vexed.ini {flags}"))
            .says(0, &format!("note: `{flags}` applies to none of the inputs"));
    }
    folder
        .run("check packs --quick --max-states 5")
        .says(0, "nothing is solved");
    assert_eq!(
        folder.run("solve packs --objective safest --rule ball").err,
        ""
    );
}

#[test]
fn a_level_without_a_solution_is_not_sent_to_fix() {
    let ran = Folder::new().pipe("check -", "[Level]\nboard=a~b\nsolution=aA\n");
    assert!(
        ran.out.contains("[solution-incomplete]") && !ran.out.contains("puzzlepipe fix"),
        "{ran}"
    );
}

#[test]
fn a_cache_changes_no_result() {
    let folder = Folder::new();
    let solve = |flags: &str| {
        folder
            .run(&format!("solve packs --report json {flags}"))
            .out
    };
    solve("--cache kept");
    for states in [1, 20, 200, 2000] {
        let budget = format!("--max-states {states}");
        assert_eq!(solve(&format!("{budget} --cache kept")), solve(&budget));
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_a_warning() {
    Folder::new()
        .run("solve packs --cache packs/vexed.ini/kept -q")
        .says(0, "warning: can't write the cache");
}

#[test]
fn only_shards_of_one_pipeline_merge() {
    let folder = Folder::new();
    folder.write("in.txt", "A;a.a;1\nB;a..a;1\n");
    let shard = |index: u32, flags: &str, is_described: bool| {
        let mut report = folder
            .run(&format!(
                "check in.txt --shard {index}/2 --report json {flags}"
            ))
            .json();
        if !is_described {
            report["shard"]
                .as_object_mut()
                .unwrap()
                .remove("pipeline")
                .unwrap();
        }
        folder.write(&format!("{index}.json"), report.to_string());
    };
    for (flags, is_described, exit, words) in [
        ("--solve --jobs 1 --cache kept", true, 1, "par-unreachable"),
        ("--solve", false, 1, "par-unreachable"),
        (
            "",
            true,
            2,
            "one ran parse > validate > prune-check > solve > verify",
        ),
        ("--solve --max-states 1", true, 2, "budgets"),
        (
            "--solve --severity par-unreachable=off",
            true,
            2,
            "severities",
        ),
    ] {
        shard(1, "--solve", is_described);
        shard(2, flags, is_described);
        folder.run("merge 1.json 2.json").says(exit, words);
    }
}

#[test]
fn generate_gives_up_in_time_and_never_changes_a_pack_for_it() {
    let folder = Folder::new();
    let easy = "generate vexed --width 5 --height 3 --colours 2 --count 5";
    assert_eq!(
        folder
            .run(&format!("{easy} --time-limit 1h --memory 1GiB"))
            .ends(0),
        folder.run(easy).ends(0)
    );
    folder
        .run("generate vexed --min-par 200 --time-limit 100ms")
        .says(2, "longer than `--time-limit`");
    folder
        .run("generate voltorb --level 1 --count 100000 --memory 16MiB")
        .says(2, "raise `--memory`");
}
