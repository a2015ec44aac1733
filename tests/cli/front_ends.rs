//! The same packs through every command, the library, the routes and the app's questions.

use puzzlepipe::{Files, Pipeline, Report, ReportForm};
use serde_json::{Value, json};

use crate::harness::Folder;
use crate::server::Server;

struct Case {
    name: &'static str,
    text: &'static str,
    /// Switches of games and formats.
    switches: &'static [&'static str],
    /// Those of the diagnostics that must be found.
    codes: &'static [&'static str],
    passes: bool,
    /// Whether the found solutions and pars are written. They repair what is wrong with the stored ones.
    is_written: bool,
}

const fn case(
    name: &'static str,
    text: &'static str,
    codes: &'static [&'static str],
    passes: bool,
) -> Case {
    Case {
        name,
        text,
        switches: &[],
        codes,
        passes,
        is_written: passes,
    }
}

const fn repaired(case: Case) -> Case {
    Case {
        is_written: true,
        ..case
    }
}

const TOP_FIRST: &str =
    r#"{"tubes": [["a","b","b"],["a","a","b"],[]], "solution": "2>3 2>3 1>3 1>2 1>2"}"#;

const CASES: [Case; 10] = [
    case("good.txt", "A;a.a;1\nB;b..b;2\n", &[], true),
    case("loose.txt", "A;a..a;9\n", &["par-beatable"], true),
    case(
        "twins.txt",
        "A;a.a;1\nB;a.a;1\n",
        &["duplicate-level"],
        true,
    ),
    case("lonely.txt", "Lonely;a.b.a;3\n", &["unsolvable"], false),
    repaired(case(
        "proud.txt",
        "Proud;b...b;2\n",
        &["par-unreachable"],
        false,
    )),
    case("garbled.txt", "A;a.a;1\nB;a.?a;1\n", &["syntax"], false),
    repaired(case(
        "moves.ini",
        "[Level]\nboard=a~~a\nsolution=aAaAbA\n",
        &["solution-illegal-move"],
        false,
    )),
    case(
        "counts.json",
        r#"{"tubes": ["aab", "bba", "a", ""]}"#,
        &["invalid-puzzle"],
        false,
    ),
    Case {
        switches: &["bottom-first"],
        ..repaired(case(
            "bottom.json",
            TOP_FIRST,
            &["solution-illegal-move"],
            false,
        ))
    },
    Case {
        switches: &["top-first"],
        ..case("top.json", TOP_FIRST, &["par-beatable"], true)
    },
];

/// What a front end has found, and the file that it gives in the format `json`, if it gives files.
#[derive(Debug)]
struct Seen {
    diagnostics: Vec<Value>,
    file: Option<Option<String>>,
}

fn seen(report: &Value, file: Option<Option<String>>) -> Seen {
    let pack = &report["packs"][0];
    let holders = pack["levels"].as_array().unwrap().iter().chain([pack]);
    let diagnostics = holders.flat_map(|holder| holder["diagnostics"].as_array().unwrap());
    // Only those that write can say this.
    let diagnostics = diagnostics.filter(|diagnostic| diagnostic["code"] != "not-written");
    Seen {
        diagnostics: diagnostics.cloned().collect(),
        file,
    }
}

impl Case {
    fn options(&self) -> Value {
        self.switches.iter().map(|switch| (*switch, true)).collect()
    }

    fn config(&self) -> String {
        let switches: String = self
            .switches
            .iter()
            .map(|switch| format!(", {switch} = true"))
            .collect();
        format!(
            "stage = [{{ type = 'parse', inputs = ['{}']{switches} }}, {{ type = 'validate' }}, {{ type = 'prune-check' }},
                {{ type = 'solve' }}, {{ type = 'verify' }},
                {{ type = 'emit', format = 'json', output = 'out.json', solutions = 'found' }}]",
            self.name
        )
    }

    fn by_command(&self, command: &str, writes: bool) -> Seen {
        let folder = Folder::empty();
        folder
            .write(self.name, self.text)
            .write("puzzlepipe.toml", self.config());
        let flags: String = self
            .switches
            .iter()
            .map(|switch| format!(" --{switch}"))
            .collect();
        let ran = folder.run(&format!(
            "{} --report json{flags}",
            command.replace("PACK", self.name)
        ));
        assert_eq!(ran.exit, i32::from(!self.passes), "{command}: {ran}");
        let file = folder
            .path("out.json")
            .exists()
            .then(|| folder.read("out.json"));
        seen(&ran.json(), writes.then_some(file))
    }

    fn by_library(&self) -> Seen {
        let registry = puzzlepipe::builtin();
        let pipeline = Pipeline::from_toml(&self.config(), "", &registry).unwrap();
        let run = pipeline
            .run_on(&Files::new().with(self.name, self.text))
            .unwrap();
        let report =
            serde_json::from_str(&Report::new(&run, &registry).render(ReportForm::Json)).unwrap();
        let file = run
            .files
            .first()
            .map(|file| String::from_utf8(file.bytes.clone()).unwrap());
        seen(&report, Some(file))
    }

    fn by_job_route(&self, server: &Server) -> Seen {
        let reply = server.post(
            "/api/job",
            json!({"config": self.config(), "files": {self.name: self.text}}),
        );
        seen(
            &reply["report"],
            Some(
                reply["files"]["out.json"]["text"]
                    .as_str()
                    .map(String::from),
            ),
        )
    }

    fn by_run_route(&self, server: &Server) -> Seen {
        let mut request =
            json!({"name": self.name, "text": self.text, "solve": true, "to": "json"});
        for switch in self.switches {
            request[switch.replace('-', "_")] = true.into();
        }
        let reply = server.post("/api/run", request);
        seen(
            &reply["report"],
            Some(reply["output"]["text"].as_str().map(String::from)),
        )
    }

    fn by_app(&self, server: &Server) -> Seen {
        let ask = |kind: &str, question: Value| server.post("/api/app", json!({kind: question}));
        let readings = json!({self.name: {"options": self.options()}});
        let input =
            json!({"files": [{"name": self.name, "text": self.text}], "readings": readings});
        let results = &ask(
            "work",
            json!({"input": input, "analyse": false, "places": [0, 1, 2, 3, 4, 5, 6, 7, 8]}),
        )["results"];
        let report = &ask("report", json!({"input": input, "results": results}))["report"];
        let emit =
            json!({"type": "emit", "format": "json", "output": "out.json", "solutions": "found"});
        let written = ask(
            "job",
            json!({"input": input, "results": results, "stages": [emit]}),
        );
        let text = |file: &Value| {
            ask("text", file.clone())["text"]
                .as_str()
                .unwrap()
                .to_owned()
        };
        seen(
            report,
            Some(
                Some(&written["files"][0])
                    .filter(|file| !file.is_null())
                    .map(text),
            ),
        )
    }
}

#[test]
fn every_front_end_finds_the_same_and_writes_the_same() {
    let server = Server::with("--time-limit 60s");
    for case in &CASES {
        let wanted = case.by_command("run", true);
        let codes: Vec<&Value> = wanted
            .diagnostics
            .iter()
            .map(|diagnostic| &diagnostic["code"])
            .collect();
        assert_eq!(codes, case.codes, "{}", case.name);
        assert_eq!(
            wanted.file.as_ref().unwrap().is_some(),
            case.is_written,
            "{}",
            case.name
        );
        for (front_end, seen) in [
            ("check", case.by_command("check PACK --solve", false)),
            ("bare check", case.by_command("check --solve", false)),
            ("solve", case.by_command("solve PACK", false)),
            ("analyse", case.by_command("analyse PACK", false)),
            (
                "convert",
                case.by_command("convert PACK --solve --to json -o out.json", true),
            ),
            ("library", case.by_library()),
            ("/api/job", case.by_job_route(&server)),
            ("/api/run", case.by_run_route(&server)),
            ("app", case.by_app(&server)),
        ] {
            assert_eq!(
                seen.diagnostics, wanted.diagnostics,
                "{front_end} on {}",
                case.name
            );
            if seen.file.is_some() {
                assert_eq!(seen.file, wanted.file, "{front_end} on {}", case.name);
            }
        }
    }
}

#[test]
fn every_front_end_fixes_alike() {
    let server = Server::with("--time-limit 60s");
    let (broken, repaired) = ("A;a...a;1\nLonely;a.b;1\n", "A;a...a;3\nLonely;a.b;1\n");
    let folder = Folder::empty();
    let ran = folder.write("a.txt", broken).run("fix a.txt --report json");
    assert_eq!((ran.exit, &*folder.read("a.txt")), (1, repaired));
    assert_eq!(
        ran.column("/diagnostics/0/code"),
        json!([null, "unsolvable"])
    );

    let config = json!({"stage": [{"type": "parse", "inputs": ["a.txt"]}, {"type": "fix"}]});
    let reply = server.post(
        "/api/job",
        json!({"config": config, "files": {"a.txt": broken}}),
    );
    assert_eq!(reply["files"]["a.txt"]["text"], repaired);

    let input = json!({"files": [{"name": "a.txt", "text": broken}]});
    let reply = server.post(
        "/api/app",
        json!({"job": {"input": input, "stages": [{"type": "fix"}]}}),
    );
    assert_eq!(
        server.post("/api/app", json!({"text": reply["files"][0]}))["text"],
        repaired
    );
}

#[test]
fn every_front_end_heeds_a_baseline() {
    let config = "baseline = 'known.json'\nstage = [{ type = 'parse', inputs = ['a.txt'] }, { type = 'prune-check' }]";
    let pack = "Lonely;a.b;1\n";
    let folder = Folder::empty();
    folder
        .write("a.txt", pack)
        .write("puzzlepipe.toml", config)
        .run("run --update-baseline")
        .ends(0);
    for command in [
        "run",
        "check",
        "solve --config puzzlepipe.toml",
        "fix",
        "convert --to json --config puzzlepipe.toml",
    ] {
        folder.run(command).ends(0);
    }
    let registry = puzzlepipe::builtin();
    let run = Pipeline::from_toml(config, folder.path(""), &registry)
        .unwrap()
        .run()
        .unwrap();
    assert!(Report::new(&run, &registry).passes());
    let files = json!({"a.txt": pack, "known.json": folder.read("known.json")});
    let reply = Server::start().post("/api/job", json!({"config": config, "files": files}));
    assert_eq!(
        reply["report"]["summary"],
        json!({"levels": 1, "errors": 0, "warnings": 0, "baselined": 1})
    );
}

#[test]
fn a_pack_that_is_held_back_names_both_ways_out() {
    let ran = Folder::empty().pipe("convert - --to json", "Lonely;a.b.a;3\n");
    assert!(ran.out.is_empty(), "{ran}");
    ran.says(1, "`puzzlepipe fix`");
    ran.says(1, "`--allow-errors`");
}
