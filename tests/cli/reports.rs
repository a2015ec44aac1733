use crate::harness::Folder;

const FAULTY: &str =
    "bad/solution-illegal-move.ini bad/par-beatable.txt bad/line-skipped.txt --solve";

#[test]
fn every_form_reports_the_same_run() {
    for form in [
        "text", "json", "junit", "sarif", "github", "gitlab", "markdown",
    ] {
        let mut text = Folder::new()
            .run(&format!("check {FAULTY} --report {form}"))
            .ends(1);
        if ["json", "sarif", "gitlab"].contains(&form) {
            text = format!(
                "{:#}",
                serde_json::from_str::<serde_json::Value>(&text).unwrap()
            );
        }
        insta::assert_snapshot!(form, text.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
    }
}

#[test]
fn the_page_is_given_every_position() {
    let page = Folder::new()
        .run("check bad/solution-illegal-move.ini --solve --report html")
        .ends(1);
    let data = page
        .split_once("id=\"view\">")
        .unwrap()
        .1
        .split_once("</script>")
        .unwrap()
        .0;
    insta::assert_snapshot!(data);
    assert!(
        !page.contains("\nimport ") && !page.contains("src=") && !page.contains("/* script */")
    );
}

#[test]
fn a_hostile_title_stays_text_in_every_form() {
    let folder = Folder::new();
    let title = "</script><b>&|*x* 100%\\r\\n::error::\\u001b[2J\\u009b\\u202e@all";
    folder.write("a,b: c.json", format!("{{\"title\": \"{title}\", \"tubes\": [[\"a\", \"\\u001b\"], [\"\\u001b\", \"a\"], []], \"solution\": \"1>2\"}}"));
    let report = |form: &str| {
        folder
            .run(&format!("check 'a,b: c.json' --report {form}"))
            .ends(1)
    };
    for form in [
        "text", "json", "junit", "sarif", "github", "gitlab", "markdown",
    ] {
        assert!(
            !report(form).contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']),
            "{form}"
        );
    }
    let junit = report("junit");
    let document = roxmltree::Document::parse(&junit).unwrap();
    let case = document
        .descendants()
        .find(|node| node.has_tag_name("testcase"))
        .unwrap();
    assert!(
        case.attribute("name")
            .unwrap()
            .starts_with("1 </script><b>&|*x*")
    );
    let github = report("github");
    assert!(
        github.starts_with("::error file=a%2Cb%3A c.json,line=1,")
            && github.contains("100%25")
            && github.lines().count() == 1
    );
    assert!(report("markdown").contains("&lt;/script&gt;&lt;b&gt;&amp;\\|\\*x\\*"));
    assert!(report("sarif").contains("\"uri\":\"a%2Cb%3A%20c.json\""));
    assert!(!report("html").contains("<b>"));
}

#[test]
fn a_job_summary_stays_under_one_mebibyte() {
    let summary = Folder::new()
        .pipe(
            "check - --report markdown",
            "A fairly long title;a.b;1\n".repeat(20_000),
        )
        .ends(1);
    assert!(summary.len() < 1 << 20 && summary.contains("more, which the other report forms list"));
}

#[test]
fn a_place_deep_in_a_long_line_has_its_true_column() {
    let pack = format!(
        "[{}{{\"tubes\": true}}]",
        "{\"tubes\": [[\"é\"], [\"é\"]], \"rule\": \"ball\"}, ".repeat(50)
    );
    let column = pack[..pack.rfind("true").unwrap()].chars().count() + 1;
    Folder::new()
        .pipe("check -", pack)
        .says(1, &format!("-:1:{column}"));
}

#[test]
fn colour_and_tracing_come_when_asked_for() {
    let folder = Folder::new();
    assert!(
        folder
            .run("check bad/syntax.txt --color always")
            .out
            .contains("\u{1b}[")
    );
    let traced = folder.run("solve packs/vexed.ini -v").err;
    assert!(
        traced.contains("stage{name=\"solve\"}:level{index=3"),
        "{traced}"
    );
}

#[test]
fn a_run_that_fails_is_red_in_every_form() {
    let folder = Folder::new();
    folder.config(
        "'packs'",
        "{ type = 'exec', command = ['./no-such-program'] }",
        "",
    );
    for (line, cause) in [
        ("check packs missing.ini", "missing.ini"),
        ("check missing.ini", "missing.ini"),
        ("run", "could not be started"),
    ] {
        for (form, red) in [
            ("text", "error: "),
            ("json", "\"failures\":[{"),
            ("junit", "errors=\"1\""),
            ("sarif", "\"executionSuccessful\":false"),
            ("github", "::error "),
            ("gitlab", "\"severity\":\"blocker\""),
            ("markdown", "**error**"),
            ("html", "\"failures\":[{"),
        ] {
            folder
                .write("report", "green")
                .run(&format!("{line} --report {form} -o report"))
                .ends(2);
            let report = folder.read("report");
            assert!(
                report.contains(red) && report.contains(cause),
                "{line}, {form}: {report}"
            );
        }
    }
}

#[test]
fn sarif_has_errors_first_within_its_limit_and_escapes_braces() {
    let pack = format!("{}{{0}};a.b;1\n", "Twin;a.a;1\n".repeat(25_010));
    let log = Folder::new().pipe("check - --report sarif", pack).json();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!(results.len(), 25_000);
    assert!(
        results[0]["message"]["text"]
            .as_str()
            .unwrap()
            .starts_with("level 25011 {{0}}: ")
    );
    assert!(
        log["runs"][0]["invocations"]
            .to_string()
            .contains("10 more results")
    );
}

#[test]
fn fingerprints_outlast_moved_lines_and_differ_between_twins() {
    let fingerprints = |pack: &str| {
        let ran = Folder::new()
            .write("in.txt", pack)
            .run("check in.txt --report gitlab --severity duplicate-level=off");
        ran.json()
            .as_array()
            .unwrap()
            .iter()
            .map(|issue| issue["fingerprint"].clone())
            .collect::<Vec<_>>()
    };
    let before = fingerprints("A;a.b;1\nB;a.b;1\n");
    assert_ne!(before[0], before[1]);
    assert_eq!(fingerprints("New;c.c;1\nRenamed;a.b;1\nB;a.b;1\n"), before);
}
