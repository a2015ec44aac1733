//! Standard output.

use std::io::{self, BufWriter, IsTerminal, Write};

use puzzlepipe_api::RunError;

use crate::shutdown::Watched;

/// Writes to standard output. A closed pipe is no error: the reader has what it wanted.
pub(crate) fn write(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), RunError> {
    let mut out = BufWriter::with_capacity(1 << 16, Watched(io::stdout().lock()));
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(RunError::writing("standard output")(error))
        }
        _ => Ok(()),
    }
}

pub(crate) fn print(text: &str) -> Result<(), RunError> {
    write(|out| out.write_all(text.as_bytes()))
}

/// Fails for bytes that would garble a terminal, if standard output is one.
pub(super) fn check_printable(bytes: &[u8]) -> Result<(), RunError> {
    if bytes.contains(&0) && io::stdout().is_terminal() {
        let message = "the output is binary and would garble the terminal; name a file with `-o`";
        return Err(RunError::Usage(message.to_owned()));
    }
    Ok(())
}
