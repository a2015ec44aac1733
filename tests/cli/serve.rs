use std::io::Read;

use serde_json::{Value, json};

use crate::harness::HARD;
use crate::server::Server;

#[test]
fn the_voltorbflip_route_narrows_the_tiles() {
    let server = Server::start();
    let totals = |clues: [(u8, u8); 5]| {
        clues.map(|(points, voltorbs)| json!({"Points": points, "Voltorbs": voltorbs}))
    };
    let ask = |tiles: [[[bool; 4]; 5]; 5]| {
        let (rows, columns) = (
            totals([(6, 1), (6, 2), (5, 0), (3, 2), (5, 1)]),
            totals([(5, 1), (5, 2), (5, 0), (7, 1), (3, 2)]),
        );
        server.post(
            "/api/solve",
            json!({"BoardTotals": {"RowTotals": rows, "ColumnTotals": columns}, "Tiles": tiles}),
        )
    };
    let mut tiles = [[[true; 4]; 5]; 5];
    let open = ask(tiles);
    assert_eq!(
        (&open["IsPossible"], &open["IsWon"], &open["Tiles"][2][0]),
        (
            &json!(true),
            &json!(false),
            &json!([false, true, false, false])
        )
    );
    assert_eq!(open["SafestPosition"], json!({"X": 3, "Y": 0}));
    assert!((open["Safety"].as_f64().unwrap() - 6.0 / 7.0).abs() < 1e-12);
    for (y, x, value) in [(0, 1, 3), (1, 0, 2), (1, 3, 3), (4, 3, 2)] {
        tiles[y][x] = std::array::from_fn(|candidate| candidate == value);
    }
    assert_eq!(ask(tiles)["IsWon"], true);
    tiles[2][2] = [true, false, false, false];
    assert_eq!(ask(tiles)["IsPossible"], false);
}

#[test]
fn the_run_route_solves_and_converts_within_one_deadline() {
    let server = Server::start();
    let reply = server.post(
        "/api/run",
        json!({"text": "A;a..a;9", "name": "../mine.txt", "solve": true, "to": "android"}),
    );
    assert_eq!(
        reply["report"]["packs"][0]["levels"][0]["diagnostics"][0]["code"],
        "par-beatable"
    );
    assert_eq!(
        (&reply["output"]["name"], &reply["output"]["text"]),
        (&json!("mine.txt"), &json!("A;a..a;2\n"))
    );
    let reply = server.post(
        "/api/run",
        json!({"text": format!("Hard;{HARD};30\n").repeat(500), "solve": true, "time_limit": "1h"}),
    );
    assert_eq!(
        reply["report"]["packs"][0]["levels"][499]["outcome"]["stopped_by"],
        "time"
    );
    let reply = server.post(
        "/api/run",
        json!({"text": "packs/vexed.ini", "name": "packs/vexed.ini"}),
    );
    assert_eq!(reply["report"]["summary"]["levels"], 0);
}

#[test]
fn bad_and_foreign_requests_are_refused() {
    let server = Server::start();
    let (good, own) = (
        r#"{"text": "A;a.a;1"}"#,
        format!("Origin: http://{}\r\n", server.address),
    );
    let too_many = json!({"text": "A;a.a;1\n".repeat(5001)}).to_string();
    for (start, headers, body, status) in [
        ("POST /api/run", own.as_str(), good, 200),
        ("GET /voltorb", "", "", 200),
        (
            "POST /api/run",
            "Origin: http://elsewhere.example\r\n",
            good,
            403,
        ),
        ("POST /api/run", "Origin: null\r\n", good, 403),
        ("POST /api/run", "Sec-Fetch-Site: cross-site\r\n", good, 403),
        ("GET /", "Host: elsewhere.example\r\n", "", 403),
        ("POST /api/run", "", "{", 400),
        ("POST /api/run", "", r#"{"path": "packs/vexed.ini"}"#, 400),
        (
            "POST /api/run",
            "",
            r#"{"text": "A;a.a;1", "to": "voltorb"}"#,
            400,
        ),
        ("POST /api/run", "", &too_many, 400),
        ("POST /api/solve", "", "{}", 400),
        ("POST /api/run", "", &" ".repeat((2 << 20) + 1), 413),
        ("GET /api/run", "", "", 405),
        ("GET /../packs/vexed.ini", "", "", 404),
    ] {
        let reply = server.send(start, headers, body);
        assert!(
            reply.0 == status && (status == 200 || reply.1.starts_with("{\"error\":")),
            "{start} {headers}: {reply:?}"
        );
    }
}

#[test]
fn totals_out_of_range_are_impossible_and_no_error() {
    let server = Server::start();
    for points in [16, 300, -1] {
        let totals = vec![json!({"Points": points, "Voltorbs": 0}); 5];
        let reply = server.post(
            "/api/solve",
            json!({"BoardTotals": {"RowTotals": totals, "ColumnTotals": totals}}),
        );
        assert_eq!(reply["IsPossible"], false);
    }
}

#[test]
fn stalled_requests_turn_nobody_away_and_are_closed() {
    let server = Server::start();
    let mut half_head = server.begin("POST /api/run HTTP/1.1\r\nHost: local");
    let head = "POST /api/run HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{";
    let _half_bodies: Vec<_> = (0..40).map(|_| server.begin(head)).collect();
    server.post("/api/run", json!({"text": "A;a.a;1"}));
    half_head
        .set_read_timeout(Some(std::time::Duration::from_secs(120)))
        .unwrap();
    half_head.read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn a_search_stops_when_its_client_leaves() {
    let server = Server::with("--jobs 1 --time-limit 1h");
    let body = json!({"text": format!("Hard;{HARD};30\n").repeat(500), "solve": true}).to_string();
    let client = server.begin(&format!(
        "POST /api/run HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    ));
    // Once the only turn is taken, others are refused.
    while server.send("POST /api/run", "", r#"{"text": "A;a.a;1"}"#).0 != 429 {}
    drop(client);
    server.post("/api/run", json!({"text": "A;a.a;1"}));
}

#[test]
fn a_job_reaches_only_its_own_files_and_runs_no_program() {
    let server = Server::start();
    let parse = |input: &str| json!({"type": "parse", "inputs": [input]});
    let request = |stages: Value| json!({"config": {"stage": stages}, "files": {"a.txt": {"base64": "QTthLmE7MQ=="}}});
    for stages in [
        json!([parse("a.txt"), {"type": "exec", "command": ["true"]}]),
        json!([parse("a.txt"), {"type": "emit", "output": "../a.txt"}]),
        json!([parse("../packs/vexed.ini")]),
        json!([parse("a.txt"), {"type": "slove"}]),
    ] {
        let (status, body) = server.send("POST /api/job", "", &request(stages).to_string());
        assert_eq!(status, 400, "{body}");
    }
    // The server's folder has this file.
    let reply = server.post("/api/job", request(json!([parse("packs/vexed.ini")])));
    assert_eq!(
        (
            &reply["report"]["packs"],
            &reply["report"]["summary"]["unread"]
        ),
        (&json!([]), &json!(1))
    );

    let reply = server.post(
        "/api/job",
        request(json!([parse("a.txt"), {"type": "emit", "format": "pdb", "output": "a.pdb"}])),
    );
    let file = &reply["files"]["a.pdb"];
    assert!(
        file["text"].is_null() && file["base64"].as_str().unwrap().len() > 100,
        "{reply}"
    );
}

#[test]
fn only_an_allowed_origin_may_call_from_another_site() {
    let server = Server::with("--allow-origin http://localhost:5173");
    let from = |origin: &str| format!("Origin: {origin}\r\nSec-Fetch-Site: same-site\r\n");
    for (start, status) in [("OPTIONS /api/job", " 204 "), ("POST /api/run", " 200 ")] {
        let reply = server.exchange(
            start,
            &from("http://localhost:5173"),
            r#"{"text": "A;a.a;1"}"#,
        );
        assert!(
            reply.contains(status)
                && reply.contains("access-control-allow-origin: http://localhost:5173"),
            "{reply}"
        );
        let reply = server.exchange(start, &from("http://localhost:5174"), "{}");
        assert!(
            reply.contains(" 403 ") && !reply.contains("access-control"),
            "{reply}"
        );
    }
}
