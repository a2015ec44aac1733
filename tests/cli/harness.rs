use std::fs;
use std::io::{Read, Write};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use serde_json::Value;

/// A board that takes far longer than any test waits.
pub const HARD: &str = ".a.X..gc/.b.cd.XX/.e.ab.ad/.f.XaeXg/ebfeXgXf/gXdcfbcd";

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A fenced block in the docs.
pub struct Block {
    /// The stem of its page.
    pub page: String,
    /// What follows the fence.
    pub tag: String,
    pub text: String,
}

pub fn pages_in(folder: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(repository(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    files
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"))
        .collect()
}

/// The manual without its walk-throughs, whose blocks build on each other.
pub fn doc_pages() -> Vec<PathBuf> {
    [
        pages_in("docs"),
        pages_in("docs/formats"),
        vec![repository("README.md")],
    ]
    .concat()
}

pub fn doc_blocks() -> Vec<Block> {
    doc_pages()
        .iter()
        .flat_map(|page| blocks_of(page))
        .collect()
}

pub fn blocks_of(page: &Path) -> Vec<Block> {
    let block = |fenced: &str| {
        let (tag, text) = fenced.split_once('\n').unwrap();
        Block {
            page: page.file_stem().unwrap().display().to_string(),
            tag: tag.to_owned(),
            text: format!("{text}\n"),
        }
    };
    fs::read_to_string(page)
        .unwrap()
        .split("\n```")
        .skip(1)
        .step_by(2)
        .map(block)
        .collect()
}

/// No command of a test takes nearly as long, even on a busy machine.
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// A process that is killed when its time is up, and when its test ends, even by a panic.
pub struct Running {
    child: Child,
    _calls_off_the_watchdog: Sender<()>,
}

pub trait Start {
    fn start(&mut self) -> Running;
}

impl Start for Command {
    fn start(&mut self) -> Running {
        let child = self.spawn().unwrap();
        let (sender, receiver) = mpsc::channel();
        let id = child.id().to_string();
        thread::spawn(move || {
            if receiver.recv_timeout(TIME_LIMIT) == Err(RecvTimeoutError::Timeout) {
                let kill = if cfg!(windows) {
                    ["taskkill", "/F", "/PID"]
                } else {
                    ["kill", "-s", "KILL"]
                };
                _ = Command::new(kill[0]).args(&kill[1..]).arg(id).status();
            }
        });
        Running {
            child,
            _calls_off_the_watchdog: sender,
        }
    }
}

impl Running {
    /// Waits for its end, and reads whichever of its outputs have not been taken.
    pub fn finish(mut self) -> Ran {
        fn text(pipe: Option<impl Read>) -> String {
            let mut bytes = Vec::new();
            if let Some(mut pipe) = pipe {
                pipe.read_to_end(&mut bytes).unwrap();
            }
            String::from_utf8_lossy(&bytes).into_owned()
        }
        drop(self.stdin.take());
        let err = self.stderr.take();
        let err = thread::spawn(|| text(err));
        let out = text(self.stdout.take());
        let exit = self.wait().unwrap().code().expect("it was killed");
        Ran {
            exit,
            out,
            err: err.join().unwrap(),
        }
    }
}

impl Deref for Running {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.child
    }
}

impl DerefMut for Running {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.child
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Ran {
    pub exit: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// Standard output, from a run that must have ended with `exit`.
    #[track_caller]
    pub fn ends(self, exit: i32) -> String {
        assert_eq!(self.exit, exit, "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.out, self.err))
    }

    /// One value from each level of a JSON report, by its JSON pointer.
    pub fn column(&self, pointer: &str) -> Value {
        let report = self.json();
        let levels = report["packs"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|pack| pack["levels"].as_array().unwrap());
        levels
            .map(|level| level.pointer(pointer).cloned().unwrap_or_default())
            .collect()
    }

    #[track_caller]
    pub fn says(&self, exit: i32, words: &str) {
        assert!(
            self.exit == exit && (self.out.contains(words) || self.err.contains(words)),
            "wanted {exit} and {words:?}: {self}"
        );
    }
}

impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "exit {}\n{}", self.exit, self.out)?;
        if self.err.is_empty() {
            Ok(())
        } else {
            write!(f, "--- stderr\n{}", self.err)
        }
    }
}

/// A scratch folder to run the binary in, with a copy of the fixtures.
pub struct Folder(tempfile::TempDir, tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self::empty();
        folder.copy(&repository("fixtures"), "");
        folder
    }

    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
    }

    /// Each folder has a user of its own, as far as caches can tell.
    pub fn cache_key(&self) -> PathBuf {
        self.1.path().join("key")
    }

    /// Runs `init` so that it finds only the good packs.
    pub fn init(&self) {
        fs::rename(self.path("bad"), self.path(".bad")).unwrap();
        self.run("init").ends(0);
        fs::rename(self.path(".bad"), self.path("bad")).unwrap();
    }

    pub fn copy(&self, from: &Path, to: &str) {
        for entry in fs::read_dir(from)
            .unwrap()
            .map(Result::unwrap)
            .filter(|entry| entry.file_name() != "out")
        {
            let to = format!("{to}{}", entry.file_name().display());
            if entry.path().is_dir() {
                self.copy(&entry.path(), &format!("{to}/"))
            } else {
                _ = self.write(&to, fs::read(entry.path()).unwrap())
            }
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.path(name))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Writes `puzzlepipe.toml`: a `parse` of `inputs`, then stages as inline tables, then anything
    /// else.
    pub fn config(&self, inputs: &str, stages: &str, rest: &str) -> &Self {
        self.write(
            "puzzlepipe.toml",
            format!(
                "version = 1\nstage = [{{ type = 'parse', inputs = [{inputs}] }}, {stages}]\n{rest}"
            ),
        )
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> &Self {
        let mut git = Command::new("git");
        git.args(line.split(' ')).current_dir(&self.0);
        assert!(git.output().unwrap().status.success(), "git {line}");
        self
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_puzzlepipe"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(&self.0)
            .env_remove("CLICOLOR_FORCE")
            .env("PUZZLEPIPE_CACHE_KEY_FILE", self.cache_key())
            .env("COLUMNS", "100");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn pipe(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(line).start();
        _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.finish()
    }

    /// Runs `line` in a subfolder.
    pub fn run_in(&self, subfolder: &str, line: &str) -> Ran {
        self.command(line)
            .current_dir(self.path(subfolder))
            .start()
            .finish()
    }

    pub fn run(&self, line: &str) -> Ran {
        self.pipe(line, "")
    }
}
