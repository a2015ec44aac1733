//! Standard error: colour, logs, remarks and complaints.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::text::printable;
use puzzlepipe_api::{Run, Severity};
use puzzlepipe_engine::Error;
use puzzlepipe_engine::report::snippet::Message;
use tracing_subscriber::fmt::format::FmtSpan;

use super::progress::Bar;

#[derive(Clone, Copy)]
pub(super) struct Terminal {
    pub colour_out: bool,
    pub colour_err: bool,
    pub is_quiet: bool,
    shows_progress: bool,
}

/// Prints a line on standard error, ignoring a closed pipe.
fn say(text: impl Display) {
    _ = writeln!(io::stderr(), "{text}");
}

impl Terminal {
    pub fn set_up(colour: clap::ColorChoice, is_verbose: bool, is_quiet: bool) -> Self {
        match colour {
            clap::ColorChoice::Always => ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => ColorChoice::Never.write_global(),
            clap::ColorChoice::Auto => {}
        }
        // Asking makes a Windows console obey escape codes. One that can't gets no colour.
        #[cfg(windows)]
        if !crossterm::ansi_support::supports_ansi() && colour == clap::ColorChoice::Auto {
            ColorChoice::Never.write_global();
        }
        if is_verbose {
            let log = tracing_subscriber::fmt()
                .with_writer(io::stderr)
                .with_target(false);
            _ = log.with_span_events(FmtSpan::CLOSE).try_init();
        }
        Self {
            colour_out: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            colour_err: AutoStream::choice(&io::stderr()) != ColorChoice::Never,
            is_quiet,
            shows_progress: io::stderr().is_terminal() && !is_verbose && !is_quiet,
        }
    }

    /// Prints a line that `--quiet` leaves out.
    pub fn remark(self, text: impl Display) {
        if !self.is_quiet {
            say(printable(&text.to_string()));
        }
    }

    fn labelled(self, label: &str, colour: AnsiColor, text: impl Display) {
        let style = if self.colour_err {
            colour.on_default().bold()
        } else {
            anstyle::Style::new()
        };
        let text = text.to_string();
        let lines: Vec<_> = text.lines().map(printable).collect();
        say(format!("{style}{label}{style:#}: {}", lines.join("\n")));
    }

    pub fn warn(self, text: impl Display) {
        self.labelled("warning", AnsiColor::Yellow, text);
    }

    pub fn error(self, text: impl Display) {
        self.labelled("error", AnsiColor::BrightRed, text);
    }

    /// Prints the remarks and warnings of a run.
    pub fn pass_on(self, run: &Run) {
        for remark in &run.remarks {
            self.remark(remark);
        }
        for warning in &run.warnings {
            self.warn(warning);
        }
    }

    /// Prints why a command could not run.
    pub fn complain(self, error: &Error) {
        let Error::Config {
            path,
            message,
            location,
        } = error
        else {
            return self.error(error);
        };
        let message = Message {
            severity: Severity::Error,
            code: None,
            text: message,
            path: &path.portable(),
            location: location.as_deref(),
            label: None,
        };
        say(message.render(self.colour_err));
    }

    /// The width of the terminal, or 0 if standard output is not one.
    pub fn columns(self) -> usize {
        let size = io::stdout().is_terminal().then(crossterm::terminal::size);
        size.and_then(Result::ok)
            .map_or(0, |(columns, _)| columns.into())
    }

    pub fn progress(self) -> Bar {
        Bar::new(self.shows_progress)
    }
}
