//! Running a program that may not be trusted to read, to stop or to keep it short.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use puzzlepipe_api::interrupted;
use puzzlepipe_api::text::printable;

/// What of its standard error is shown when a program fails.
const COMPLAINT_BYTES: usize = 2000;

/// Ends the program and all that it started.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Does `work` on a thread that is never waited for, since a pipe may stay open after the program has gone.
fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> mpsc::Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()));
    receiver
}

/// The end of what `pipe` carries.
fn tail(mut pipe: impl Read) -> Vec<u8> {
    let (mut kept, mut chunk) = (Vec::new(), [0; 8192]);
    while let Ok(length @ 1..) = pipe.read(&mut chunk) {
        kept.extend(&chunk[..length]);
        kept.drain(..kept.len().saturating_sub(COMPLAINT_BYTES));
    }
    kept
}

/// Feeds `input` to the command and gives its output, or says what went wrong. All three pipes are pumped at once.
pub(super) fn run(
    mut command: Command,
    input: Vec<u8>,
    timeout: Duration,
    most_bytes: u64,
) -> Result<Vec<u8>, String> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = Running(command.spawn().map_err(|error| format!("could not be started: {error}"))?);
    let (Some(mut stdin), Some(stdout), Some(stderr)) =
        (child.0.stdin.take(), child.0.stdout.take(), child.0.stderr.take())
    else {
        return Err("has no pipes".to_owned());
    };
    // A program need not read all of its input.
    in_background(move || stdin.write_all(&input));
    let complaint = in_background(move || tail(stderr));
    let reply = in_background(move || -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        stdout.take(most_bytes.saturating_add(1)).read_to_end(&mut bytes).map(|_| bytes)
    });
    let (started, mut output) = (Instant::now(), None);
    let status = loop {
        if let Ok(bytes) = reply.try_recv() {
            let bytes = bytes.map_err(|error| format!("could not be heard: {error}"))?;
            if bytes.len() as u64 > most_bytes {
                return Err(format!("printed more than `max-output`, {most_bytes} bytes"));
            }
            output = Some(bytes);
        }
        match child.0.try_wait().map_err(|error| format!("was lost: {error}"))? {
            Some(status) if output.is_some() || !status.success() => break status,
            _ if interrupted() => return Err("was interrupted".to_owned()),
            _ if started.elapsed() > timeout => {
                return Err(format!(
                    "timed out: it did not finish within {}",
                    humantime::format_duration(timeout)
                ));
            }
            _ => std::thread::sleep(Duration::from_millis(2)),
        }
    };
    drop(child);
    output.filter(|_| status.success()).ok_or_else(|| {
        let said = complaint.recv_timeout(Duration::from_millis(200)).unwrap_or_default();
        let said: String =
            String::from_utf8_lossy(&said).lines().map(|line| format!("\n  {}", printable(line))).collect();
        format!("failed ({status}){said}")
    })
}
