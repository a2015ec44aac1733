use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::harness::{Folder, HARD};

struct Server {
    child: Child,
    address: String,
    _folder: Folder,
}

impl Server {
    fn start() -> Self {
        Self::with("--time-limit 1s")
    }

    fn with(flags: &str) -> Self {
        let folder = Folder::new();
        let mut child = folder
            .command(&format!("serve --port 0 {flags}"))
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        assert!(line.starts_with("http://127.0.0.1:"));
        Self {
            child,
            address: line["http://".len()..].to_owned(),
            _folder: folder,
        }
    }

    /// Sends the start of a request, and keeps the connection open.
    fn begin(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    fn send(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let host = if headers.contains("Host:") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.address)
        };
        _ = write!(
            stream,
            "{start} HTTP/1.1\r\n{host}{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let mut reply = Vec::new();
        _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        (
            reply[9..12].parse().unwrap(),
            reply.split_once("\r\n\r\n").unwrap().1.to_owned(),
        )
    }

    #[track_caller]
    fn post(&self, route: &str, question: Value) -> Value {
        let (status, body) = self.send(
            &format!("POST {route}"),
            "Content-Type: text/plain\r\n",
            &question.to_string(),
        );
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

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
