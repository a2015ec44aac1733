//! The programs that read and write a declared format. They exchange packs in the JSON model.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use puzzlepipe_api::text;
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Format, Host, Level, LineEnding, Output, Pack, Program, ProgramError, ReadOptions, Registry,
    RunError, Source, Span, Spans, codes,
};

use crate::grammar::trim;
use crate::model::Model;

/// The key under which a reader may give a level's line in its file, from 1.
const LINE: &str = "line";

pub(super) struct Programs {
    pub read: Option<Vec<String>>,
    pub write: Option<Vec<String>>,
    pub folder: PathBuf,
    pub timeout: Option<Duration>,
}

fn misbehaved(command: &[String], source: &Source, problem: impl std::fmt::Display) -> RunError {
    RunError::Plugin {
        name: command.join(" "),
        problem: format!("on {} {problem}", source.path().shown()),
    }
}

/// Replaces a level's spans in the program's output with its line in the user's file, or with no
/// span.
fn relocate(level: &mut Level, lines: &[Span]) {
    let stated = level
        .extra
        .iter()
        .position(|extra| extra.key == LINE)
        .map(|at| level.extra.remove(at));
    let line = stated.and_then(|line| {
        lines
            .get(line.to_text().parse::<usize>().ok()?.checked_sub(1)?)
            .copied()
    });
    level.spans = Spans::default();
    level.spans.level = line;
    for diagnostic in &mut level.diagnostics {
        diagnostic.span = line;
    }
}

impl Programs {
    fn run(
        &self,
        command: &[String],
        input: Vec<u8>,
        host: &dyn Host,
    ) -> Result<Vec<u8>, ProgramError> {
        let mut program = Program::new(command, &self.folder, input);
        program.timeout = self.timeout.unwrap_or(program.timeout);
        host.run_program(program)
    }

    pub fn read(
        &self,
        source: &Source,
        registry: &Registry,
        host: &dyn Host,
        pack: &mut Pack,
    ) -> Result<(), RunError> {
        let command = self.read.as_deref().unwrap_or_default();
        let bytes = source
            .binary()
            .map(Vec::from)
            .or_else(|| source.edited(Vec::new()))
            .unwrap_or_default();
        let output = match self.run(command, bytes, host) {
            Ok(output) => Arc::new(Source::new("", output)),
            // A reader reports a bad file by failing.
            Err(ProgramError::Failed { status, stderr }) => {
                let message = format!(
                    "the reader `{}` refused the file ({status})",
                    command.join(" ")
                );
                pack.reject(codes::SYNTAX.says(message).with_detail(stderr.trim_end()));
                return Ok(());
            }
            Err(problem) => return Err(misbehaved(command, source, problem)),
        };
        let mut model = Pack::new(output.clone());
        Model.read(&output, &ReadOptions::default(), registry, &mut model);
        if let Some(error) = model.diagnostics.last().filter(|_| model.damaged) {
            return Err(misbehaved(
                command,
                source,
                format!("printed no pack in the JSON model: {}", error.message),
            ));
        }
        if pack
            .game
            .is_some_and(|game| Some(game.name) != model.game.map(|game| game.name))
        {
            return Err(misbehaved(command, source, "gave a pack of another game"));
        }
        pack.game = model.game;
        pack.metadata = model.metadata;

        let lines: Vec<Span> = text::lines(source.text())
            .map(|line| source.span(trim(line)))
            .collect();
        for mut level in model.levels {
            relocate(&mut level, &lines);
            pack.push(level);
        }
        Ok(())
    }

    pub fn write(&self, pack: &Pack, host: &dyn Host, out: &mut Output) -> Result<(), RunError> {
        let command = self.write.as_deref().unwrap_or_default();
        let mut model = Output::default();
        Model.write(pack, &mut model);
        let bytes = self
            .run(command, model.text.into_bytes(), host)
            .map_err(|problem| misbehaved(command, &pack.source, problem))?;
        // Text then gets the encoding and the line ending that were asked for.
        match String::from_utf8(bytes) {
            Ok(text) if text.contains('\0') => out.binary = Some(text.into_bytes()),
            Ok(text) if out.options.line_ending == LineEnding::Lf => out.text = text,
            Ok(text) => out.text = text.replace("\r\n", "\n"),
            Err(binary) => out.binary = Some(binary.into_bytes()),
        }
        Ok(())
    }
}
