//! Colour, logs, progress and signals.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use puzzlepipe_api::text::printable;
use puzzlepipe_api::{Progress, Severity, interrupt, interrupted};
use tracing_subscriber::fmt::format::FmtSpan;

use super::Exit;
use crate::report::snippet::Message;
use crate::{Error, output};

/// How long a run has, after a signal, to report what is finished.
const GRACE: Duration = Duration::from_millis(800);

#[derive(Clone, Copy)]
pub(super) struct Terminal {
    pub colour_out: bool,
    pub colour_err: bool,
    shows_progress: bool,
}

/// Says something on standard error, if anyone is listening.
pub(super) fn remark(text: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{text}");
}

impl Terminal {
    pub fn set_up(colour: clap::ColorChoice, verbose: bool) -> Self {
        match colour {
            clap::ColorChoice::Always => ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => ColorChoice::Never.write_global(),
            clap::ColorChoice::Auto => {}
        }
        if verbose {
            _ = tracing_subscriber::fmt()
                .with_writer(io::stderr)
                .with_target(false)
                .with_span_events(FmtSpan::CLOSE)
                .try_init();
        }
        // Work that can't be stopped, such as waiting for input, must not keep the process.
        _ = ctrlc::set_handler(|| {
            interrupt();
            std::thread::sleep(GRACE);
            let _no_half_written_files = output::lock();
            std::process::exit(Exit::Interrupted as i32);
        });
        Self {
            colour_out: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            colour_err: AutoStream::choice(&io::stderr()) != ColorChoice::Never,
            shows_progress: io::stderr().is_terminal() && !verbose,
        }
    }

    pub fn complain(self, error: &Error) {
        match error {
            Error::Config { path, message, location } => {
                let (path, location) = (&*path.to_string_lossy(), location.as_deref());
                remark(
                    Message {
                        severity: Severity::Error,
                        code: None,
                        text: message,
                        path,
                        location,
                        label: None,
                    }
                    .render(self.colour_err),
                );
            }
            Error::Run(error) => {
                let lines: Vec<_> =
                    error.to_string().lines().map(|line| printable(line).into_owned()).collect();
                let red = if self.colour_err {
                    anstyle::AnsiColor::BrightRed.on_default().bold()
                } else {
                    anstyle::Style::new()
                };
                remark(format!("{red}error{red:#}: {}", lines.join("\n")));
            }
        }
    }

    pub fn exit(self, ended: Result<Exit, Error>) -> ExitCode {
        let exit = ended.inspect_err(|error| self.complain(error)).unwrap_or(Exit::CouldNotRun);
        ExitCode::from(if interrupted() { Exit::Interrupted } else { exit } as u8)
    }

    pub fn progress(self) -> Bar {
        Bar { bar: ProgressBar::hidden(), shown: self.shows_progress, running: Mutex::default() }
    }
}

/// A progress bar, with the bounds of the levels that are running.
pub(super) struct Bar {
    bar: ProgressBar,
    shown: bool,
    running: Mutex<BTreeMap<String, String>>,
}

impl Bar {
    fn update(&self, level: &str, bounds: Option<String>) {
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        match bounds {
            Some(bounds) => running.insert(level.to_owned(), bounds),
            None => running.remove(level),
        };
        self.bar.set_message(
            running
                .iter()
                .map(|(level, bounds)| format!("{level}: {bounds}"))
                .collect::<Vec<_>>()
                .join(" | "),
        );
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &str, levels: usize) {
        let style = ProgressStyle::with_template("{prefix} [{bar:20}] {pos}/{len} {elapsed} {wide_msg}");
        if let (true, Ok(style)) = (self.shown, style) {
            self.bar.reset();
            self.bar.set_style(style.progress_chars("=> "));
            self.bar.set_prefix(stage.to_owned());
            self.bar.set_length(levels as u64);
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.bar.enable_steady_tick(Duration::from_millis(200));
        }
    }

    fn bounds(&self, level: &str, lower: u32, upper: Option<u32>) {
        if self.shown {
            self.update(
                level,
                Some(upper.map_or(format!("at least {lower}"), |upper| {
                    format!("solved in {upper}, at least {lower}")
                })),
            );
        }
    }

    fn advance(&self, level: &str) {
        if self.shown {
            self.update(level, None);
            self.bar.inc(1);
        }
    }

    fn end(&self) {
        self.bar.finish_and_clear();
    }
}
