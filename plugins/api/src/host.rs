//! The [`Host`], which gives a run its files, programs, clock and threads.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::{Cancel, MAX_FILE_BYTES, RunError, Source};

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathKind {
    /// A file of this many bytes, or of 0 if the host can't know its size without reading it.
    File(u64),
    /// A folder.
    Folder,
    /// Standard input, a pipe or a device.
    Stream,
}

/// Something that a run is going to do.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Access<'a> {
    /// Read this file, or files below this folder.
    Read(&'a Path),
    /// Write this file, which the user or the config has named.
    Write(&'a Path),
    /// Write files below this folder.
    WriteBelow(&'a Path),
    /// Keep results in this folder.
    Cache(&'a Path),
    /// Run the program of this name.
    Run(&'a str),
}

/// Another program to run, and its limits.
#[derive(Debug)]
#[non_exhaustive]
pub struct Program<'a> {
    /// The program and its arguments.
    pub command: &'a [String],
    /// The program's working folder.
    pub folder: &'a Path,
    /// The program's standard input.
    pub input: Vec<u8>,
    /// The program's time limit.
    pub timeout: Duration,
    /// The most bytes that the program may print.
    pub max_output: u64,
    /// The most memory that the program may use, in bytes.
    pub max_memory: Option<u64>,
}

/// A task whose time and memory can be limited only from another process, such as rendering a
/// user's template.
#[derive(Debug)]
#[doc(hidden)]
pub struct Isolated {
    pub request: Vec<u8>,
    pub timeout: Duration,
    pub max_memory: u64,
}

impl<'a> Program<'a> {
    /// A program that may take a minute, and print as much as a file may hold.
    pub fn new(command: &'a [String], folder: &'a Path, input: Vec<u8>) -> Self {
        Self {
            command,
            folder,
            input,
            timeout: Duration::from_secs(60),
            max_output: MAX_FILE_BYTES,
            max_memory: None,
        }
    }
}

/// Why a [`Program`] gave no output. Each message is worded to follow the program's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// The program could not be started.
    #[error("could not be started: {0}")]
    Start(io::Error),
    /// Waiting for the program's output or exit failed.
    #[error("could not be heard: {0}")]
    Lost(io::Error),
    /// The program printed more than this many bytes.
    #[error("printed more than `max-output`, {0} bytes")]
    TooMuchOutput(u64),
    /// The program used more than this many bytes of memory.
    #[error("took more than {} MiB of memory", .0 >> 20)]
    TooMuchMemory(u64),
    /// The program was still running after this time.
    #[error("timed out: it did not finish within {}", humantime::format_duration(*.0))]
    TimedOut(Duration),
    /// The user stopped the run.
    #[error("was interrupted")]
    Interrupted,
    /// The program exited with a failure.
    #[error("failed ({status}){}", indented(stderr))]
    Failed {
        /// The exit status, as the system describes it.
        status: String,
        /// The end of the program's standard error.
        stderr: String,
    },
}

fn indented(text: &str) -> String {
    text.lines()
        .map(|line| format!("\n  {}", crate::text::printable(line)))
        .collect()
}

/// A stage's only access to files, other programs, the clock and threads.
///
/// Every method has a default that offers nothing, so `()` is a host on which a pipeline can only
/// work on sources in memory. A host can't write a pack: stages queue their files in
/// [`Run`](crate::Run).
///
/// # Example
///
/// A host on which every path is the same small file.
///
/// ```
/// use std::{io, path::Path};
/// use puzzlepipe_api::{Host, PathKind};
///
/// struct OneFile;
///
/// impl Host for OneFile {
///     fn kind(&self, _: &Path) -> io::Result<PathKind> {
///         Ok(PathKind::File(3))
///     }
///     fn read(&self, _: &Path, max: u64) -> io::Result<Vec<u8>> {
///         Ok(b"a.a".iter().copied().take(max as usize).collect())
///     }
/// }
///
/// let host: &dyn Host = &OneFile;
/// assert_eq!(host.read_source(Path::new("pack.txt"))?.text(), "a.a");
/// # Ok::<(), puzzlepipe_api::RunError>(())
/// ```
pub trait Host: Send + Sync {
    /// Fails if `access` is forbidden or is certain to fail. A run calls this before it starts its
    /// work. A host that forbids an access here must also refuse the access itself.
    fn check_access(&self, _access: Access) -> Result<(), RunError> {
        Ok(())
    }

    /// What `path` leads to.
    fn kind(&self, _path: &Path) -> io::Result<PathKind> {
        Err(io::ErrorKind::NotFound.into())
    }

    /// The files up to `depth` levels below `folder`, as paths from it, in the order of their
    /// names. Hidden ones are left out.
    fn files_in(&self, _folder: &Path, _depth: usize) -> Vec<Result<PathBuf, RunError>> {
        Vec::new()
    }

    /// Like [`Host::files_in`], but also leaves out what git ignores, unless git ignores `folder`
    /// itself.
    fn unignored_files_in(&self, folder: &Path, depth: usize) -> Vec<Result<PathBuf, RunError>> {
        self.files_in(folder, depth)
    }

    /// Whether git ignores a file, which need not exist.
    fn is_ignored(&self, _file: &Path) -> bool {
        false
    }

    /// The first `max` bytes of a file, or of standard input for `-`. From now on the file is an
    /// input of the run, which no report may replace.
    fn read(&self, _path: &Path, _max: u64) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    /// Records that a file which was read is not an input after all.
    fn forget_input(&self, _path: &Path) {}

    /// Whether the run has read this file as an input.
    fn is_input(&self, _path: &Path) -> bool {
        false
    }

    /// Whether a file that the run has read now holds something else.
    fn has_changed(&self, _path: &Path) -> bool {
        false
    }

    /// Prevents other runs from updating these files until this run has written them.
    fn lock(&self, _files: &[PathBuf]) -> Result<(), RunError> {
        Ok(())
    }

    /// The canonical path of a file, which need not exist.
    fn resolve(&self, path: &Path) -> PathBuf {
        path.components()
            .filter(|part| *part != std::path::Component::CurDir)
            .collect()
    }

    /// The value that was last stored under `key` in a cache. The value is trusted, so the host
    /// must ensure that it is complete and that nobody else wrote it.
    fn cached(&self, _cache: &Path, _key: &str) -> Option<Vec<u8>> {
        None
    }

    /// Stores `value`, which is JSON, under `key`, which is hexadecimal.
    fn store(&self, _cache: &Path, _key: &str, _value: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Runs a program, and gives its standard output.
    fn run_program(&self, _program: Program) -> Result<Vec<u8>, ProgramError> {
        Err(ProgramError::Start(io::ErrorKind::Unsupported.into()))
    }

    /// Runs `task` in a separate process, and returns the reply. Returns `None` if this host has no
    /// processes, in which case the caller runs the task itself.
    #[doc(hidden)]
    fn run_isolated(&self, _task: Isolated) -> Option<Result<Vec<u8>, ProgramError>> {
        None
    }

    /// How many more bytes this process may take, if that is known.
    fn free_memory(&self) -> Option<u64> {
        None
    }

    /// The time since some fixed moment, for time limits. A host without a system clock, such as a
    /// browser, must give its own.
    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    /// Calls `work` once, with the threads that it may use as rayon's current pool. By default
    /// those are the caller's.
    fn with_threads(&self, work: &mut (dyn FnMut() + Send)) {
        work();
    }

    /// Asks for this many threads for [`Host::with_threads`].
    fn start_threads(&self, _threads: usize) -> Result<(), RunError> {
        Ok(())
    }

    /// The flag that stops this host's run. By default it is never set.
    fn cancel(&self) -> &Cancel {
        static NEVER: LazyLock<Cancel> = LazyLock::new(Cancel::default);
        &NEVER
    }
}

impl Host for () {}

impl dyn Host + '_ {
    /// Reads the file at `path`, if there is one, without making it an input of the run.
    pub fn look_at(&self, path: &Path) -> Option<Source> {
        let source =
            matches!(self.kind(path), Ok(PathKind::File(_))).then(|| self.read_source(path))?;
        self.forget_input(path);
        source.ok()
    }

    /// Reads a whole file as a [`Source`]. A file of more than [`MAX_FILE_BYTES`] is an error.
    pub fn read_source(&self, path: &Path) -> Result<Source, RunError> {
        let bytes = self
            .read(path, MAX_FILE_BYTES + 1)
            .map_err(RunError::reading(path))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(RunError::reading(path)(io::ErrorKind::FileTooLarge.into()));
        }
        Ok(Source::new(path, bytes))
    }

    /// The file called `name`, in any letter case, in `folder`.
    pub fn find_in(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let files = self.files_in(folder, 1).into_iter().flatten();
        let found = files
            .filter(|file| file.as_os_str().eq_ignore_ascii_case(name))
            .max()?;
        Some(folder.join(found))
    }
}
