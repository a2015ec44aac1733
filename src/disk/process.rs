//! Runs a program that can't be trusted to read its input, to stop, or to limit its output.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use puzzlepipe_api::text::printable;
use puzzlepipe_api::{Cancel, Isolated, Program, ProgramError};

use super::memory::Gauge;

/// How much of its standard error is shown when a program fails.
const STDERR_BYTES: usize = 2000;

/// A child of the program may keep its output open after it has exited. This much silence then ends
/// the output.
const SILENCE: Duration = Duration::from_secs(1);

const POLL: Duration = Duration::from_millis(2);

/// A running program. Dropping it ends the program and all that it started.
struct Running {
    child: Box<dyn ChildWrapper>,
}

impl Running {
    fn spawn(command: Command) -> io::Result<Self> {
        #[cfg(unix)]
        let group = process_wrap::std::ProcessGroup::leader();
        #[cfg(windows)]
        let group = process_wrap::std::JobObject;
        let child = CommandWrap::from(command).wrap(group).spawn()?;
        Ok(Self { child })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

type Chunks = Receiver<io::Result<Vec<u8>>>;

/// Reads a pipe on a thread that is never waited for, since the pipe may stay open after the
/// program has gone.
fn listen(mut pipe: impl Read + Send + 'static) -> Chunks {
    let (sender, receiver) = mpsc::sync_channel(64);
    std::thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            let chunk = match pipe.read(&mut buffer) {
                Ok(0) => return,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.map(|length| buffer[..length].to_vec()),
            };
            if sender.send(chunk).is_err() {
                return;
            }
        }
    });
    receiver
}

fn start(program: &Program) -> io::Result<Running> {
    let (name, arguments) = program
        .command
        .split_first()
        .ok_or(io::ErrorKind::InvalidInput)?;
    let folder = std::path::absolute(Path::new(".").join(program.folder))?;
    // A bare name is looked for on the search path, and a relative path starts from the folder.
    let mut command = if Path::new(name).components().count() > 1 {
        Command::new(folder.join(name))
    } else {
        Command::new(name)
    };
    command.args(arguments).current_dir(folder);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    Running::spawn(command)
}

/// What a running program has printed.
struct Heard {
    stdout: Chunks,
    stderr: Chunks,
    output: Vec<u8>,
    stderr_tail: Vec<u8>,
    is_closed: bool,
    /// When the program last printed something, or else exited.
    last_sign: Instant,
}

impl Heard {
    fn keep_stderr(&mut self, chunk: io::Result<Vec<u8>>) {
        let chunk = chunk.unwrap_or_default();
        for line in String::from_utf8_lossy(&chunk).lines() {
            tracing::info!("standard error: {}", printable(line));
        }
        self.stderr_tail.extend(chunk);
        self.stderr_tail
            .drain(..self.stderr_tail.len().saturating_sub(STDERR_BYTES));
    }

    /// Takes what has come, or waits a moment.
    fn poll(&mut self) -> io::Result<()> {
        let complaints: Vec<_> = self.stderr.try_iter().take(64).collect();
        let wait = if complaints.is_empty() {
            POLL
        } else {
            Duration::ZERO
        };
        for chunk in complaints {
            self.keep_stderr(chunk);
        }
        match self.stdout.recv_timeout(wait) {
            Ok(chunk) => {
                self.output.extend(chunk?);
                self.last_sign = Instant::now();
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) if self.is_closed => std::thread::sleep(wait),
            Err(RecvTimeoutError::Disconnected) => self.is_closed = true,
        }
        Ok(())
    }

    /// Takes the last of standard error, once the program and its children are gone.
    fn drain_stderr(&mut self) {
        let deadline = Instant::now() + Duration::from_millis(200);
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && let Ok(chunk) = self.stderr.recv_timeout(left)
        {
            self.keep_stderr(chunk);
        }
    }

    fn failure(mut self, status: ExitStatus) -> ProgramError {
        self.drain_stderr();
        let stderr = String::from_utf8_lossy(&self.stderr_tail).into_owned();
        ProgramError::Failed {
            status: status.to_string(),
            stderr,
        }
    }
}

/// The only argument of a process that [`run_isolated`] has started.
const ISOLATED: &str = "--isolated";

/// Runs `task` in another process of this program.
pub(crate) fn run_isolated(task: Isolated, cancel: &Cancel) -> Result<Vec<u8>, ProgramError> {
    let own = std::env::current_exe().map_err(ProgramError::Start)?;
    let own = own.as_os_str().to_string_lossy().into_owned();
    let command = [own, ISOLATED.to_owned()];
    let mut program = Program::new(&command, Path::new(""), task.request);
    program.timeout = task.timeout;
    program.max_memory = Some(task.max_memory);
    // The reply is held twice in the other process, and twice in this one.
    program.max_output = task.max_memory / 4;
    run(program, cancel)
}

/// Does the task on standard input, if [`run_isolated`] has started this process.
pub(crate) fn serve_isolated() -> Option<ExitCode> {
    if !std::env::args_os().skip(1).eq([ISOLATED]) {
        return None;
    }
    let served = puzzlepipe_engine::serve_isolated(io::stdin().lock(), io::stdout().lock());
    Some(served.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

/// Feeds the program its input and gives its output. All three pipes are pumped at once.
pub(super) fn run(mut program: Program, cancel: &Cancel) -> Result<Vec<u8>, ProgramError> {
    let mut running = start(&program).map_err(ProgramError::Start)?;
    let (Some(mut stdin), Some(stdout), Some(stderr)) = (
        running.child.stdin().take(),
        running.child.stdout().take(),
        running.child.stderr().take(),
    ) else {
        return Err(ProgramError::Start(io::ErrorKind::BrokenPipe.into()));
    };
    let input = std::mem::take(&mut program.input);
    // A program need not read all of its input.
    std::thread::spawn(move || stdin.write_all(&input));
    let started = Instant::now();
    let mut heard = Heard {
        stdout: listen(stdout),
        stderr: listen(stderr),
        output: Vec::new(),
        stderr_tail: Vec::new(),
        is_closed: false,
        last_sign: started,
    };
    let mut gauge = program
        .max_memory
        .map(|max| (Gauge::of(running.child.id()), max));
    let mut status = None;
    loop {
        heard.poll().map_err(ProgramError::Lost)?;
        if heard.output.len() as u64 > program.max_output {
            return Err(ProgramError::TooMuchOutput(program.max_output));
        }
        if let Some((gauge, max)) = &mut gauge
            && gauge.bytes() > Some(*max)
        {
            return Err(ProgramError::TooMuchMemory(*max));
        }
        if status.is_none() {
            status = running.child.try_wait().map_err(ProgramError::Lost)?;
            heard.last_sign = Instant::now();
        }
        let is_late = started.elapsed() > program.timeout;
        match status {
            Some(status) if !status.success() => {
                drop(running);
                return Err(heard.failure(status));
            }
            Some(_) if heard.is_closed || is_late || heard.last_sign.elapsed() > SILENCE => {
                drop(running);
                heard.drain_stderr();
                return Ok(heard.output);
            }
            _ if cancel.is_interrupted() => return Err(ProgramError::Interrupted),
            _ if is_late => return Err(ProgramError::TimedOut(program.timeout)),
            _ => {}
        }
    }
}
