//! A running `puzzlepipe serve`, and requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::Value;

use crate::harness::{Folder, Running, Start};

pub struct Server {
    _child: Running,
    pub address: String,
    _folder: Folder,
}

impl Server {
    pub fn start() -> Self {
        Self::with("--time-limit 1s")
    }

    pub fn with(flags: &str) -> Self {
        let folder = Folder::new();
        let mut child = folder.command(&format!("serve --port 0 {flags}")).start();
        let line = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        assert!(line.starts_with("http://127.0.0.1:"));
        Self {
            _child: child,
            address: line["http://".len()..].to_owned(),
            _folder: folder,
        }
    }

    /// Sends the start of a request, and keeps the connection open.
    pub fn begin(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    /// The whole reply, with its head.
    pub fn exchange(&self, start: &str, headers: &str, body: &str) -> String {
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
        String::from_utf8(reply).unwrap()
    }

    /// The status and the body of the reply.
    pub fn send(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let reply = self.exchange(start, headers, body);
        (
            reply[9..12].parse().unwrap(),
            reply.split_once("\r\n\r\n").unwrap().1.to_owned(),
        )
    }

    #[track_caller]
    pub fn post(&self, route: &str, question: Value) -> Value {
        let (status, body) = self.send(
            &format!("POST {route}"),
            "Content-Type: text/plain\r\n",
            &question.to_string(),
        );
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }
}
