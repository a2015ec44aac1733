//! `--watch`.

use std::io::{BufRead, BufReader, PipeReader};

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{Folder, Running, Start};

struct Watcher {
    child: Running,
    output: BufReader<PipeReader>,
}

impl Watcher {
    fn start(folder: &Folder, line: &str) -> Self {
        let (output, input) = std::io::pipe().unwrap();
        let child = folder
            .command(line)
            .stdout(input.try_clone().unwrap())
            .stderr(input)
            .start();
        Self {
            child,
            output: BufReader::new(output),
        }
    }

    /// The next run must print `words`.
    #[track_caller]
    fn next_run_says(&mut self, words: &str) {
        let mut printed = String::new();
        while !printed.contains("Watching for changes") {
            assert!(
                self.output.read_line(&mut printed).unwrap() > 0,
                "{printed}"
            );
        }
        assert!(printed.contains(words), "no {words:?} in {printed}");
    }

    fn stop(mut self) {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        assert_eq!(self.child.wait().unwrap().code(), Some(130));
    }
}

/// Saves a file as editors do, so that half of it is never seen.
fn save(folder: &Folder, name: &str, text: &str) {
    folder.write(".saving", text);
    std::fs::rename(folder.path(".saving"), folder.path(name)).unwrap();
}

#[test]
fn check_searches_only_what_has_changed() {
    let folder = Folder::empty();
    folder.write("in/a.txt", "A;a.a;1\nB;b..b;2\n");
    let mut watcher = Watcher::start(&folder, "check in --solve --watch");
    watcher.next_run_says("0 reused, 2 searched");
    save(&folder, "in/a.txt", "A;a.a;1\nB;b...b;3\n");
    watcher.next_run_says("1 reused, 1 searched");
    save(&folder, "in/b.txt", "C;c.c;1\n");
    watcher.next_run_says("3 levels in 2 packs");
    watcher.stop();
}

#[test]
fn run_outlives_a_broken_config_and_is_not_set_off_by_its_own_output() {
    let folder = Folder::empty();
    let emit = "{ type = 'emit', format = 'android', output = 'out/{stem}.txt' }";
    folder
        .write("a.txt", "A;a.a;1\n")
        .config("'a.txt'", emit, "");
    let good = folder.read("puzzlepipe.toml");
    let mut watcher = Watcher::start(&folder, "run --watch");
    watcher.next_run_says("no errors");
    save(&folder, "puzzlepipe.toml", "version = ");
    watcher.next_run_says("puzzlepipe.toml:1");
    save(&folder, "a.txt", "B;b.b;1\n");
    save(&folder, "puzzlepipe.toml", &good);
    watcher.next_run_says("no errors");
    assert_eq!(folder.read("out/a.txt"), "B;b.b;1\n");
    watcher.stop();
}
