//! A format that a config declares: a program that reads it, and a program or a template that
//! writes it.

mod layout;
mod program;

use std::path::PathBuf;
use std::time::Duration;

use puzzlepipe_api::{
    Access, Field, Format, FormatInfo, Host, Hosted, Output, Pack, ReadOptions, Registry, RunError,
    Source, Traits, codes,
};

pub use self::layout::{LayoutError, LayoutFormat};
use self::program::Programs;
use crate::model::Model;
use crate::rank::claim;
use puzzlepipe_jinja::Template;

/// A format as a config declares it.
pub struct Declaration {
    /// The name for `--from` and `--to`.
    pub name: String,
    /// One line for `list`.
    pub about: String,
    /// The file extensions, in lower case and without the dot.
    pub extensions: Vec<String>,
    /// Globs for the files that this format always reads, relative to `resolved_folder`.
    pub files: Vec<String>,
    /// The config's folder, as the host has resolved it.
    pub resolved_folder: PathBuf,
    /// The format's game, or `None` if it holds any game.
    pub game: Option<&'static str>,
    /// The program that turns a file into the JSON model.
    pub read: Option<Vec<String>>,
    /// The program that turns the model into a file.
    pub write: Option<Vec<String>>,
    /// The template that writes a file, as an alternative to `write`.
    pub template: Option<PathBuf>,
    /// Where the programs run.
    pub folder: PathBuf,
    /// The time limit for one file.
    pub timeout: Option<Duration>,
}

/// A format of the user's own.
pub struct OwnFormat {
    declared: Declaration,
    programs: Programs,
    template: Option<PathBuf>,
}

/// Implements the methods of [`Format`] that a [`Declaration`] in the field `declared` answers.
macro_rules! as_declared {
    () => {
        fn name(&self) -> &str {
            &self.declared.name
        }

        fn about(&self) -> &str {
            &self.declared.about
        }

        fn extensions(&self) -> Vec<&str> {
            self.declared
                .extensions
                .iter()
                .map(String::as_str)
                .collect()
        }

        fn game(&self) -> Option<&'static str> {
            self.declared.game
        }

        fn is_declared_for(&self, path: &std::path::Path) -> bool {
            self.declared.names(path)
        }
    };
}
use as_declared;

impl OwnFormat {
    /// The format that `declared` describes.
    pub fn new(mut declared: Declaration) -> Self {
        let programs = Programs {
            read: declared.read.take(),
            write: declared.write.take(),
            folder: declared.folder.clone(),
            timeout: declared.timeout,
        };
        let template = declared.template.take();
        Self {
            declared,
            programs,
            template,
        }
    }

    /// Fails if the format's template can't be read or has a syntax error.
    pub fn check(&self, host: &dyn Host) -> Result<(), RunError> {
        let Some(path) = &self.template else {
            return Ok(());
        };
        host.check_access(Access::Read(path))?;
        Template(host.read_source(path)?).check()
    }
}

impl Format for OwnFormat {
    fn info(&self) -> &'static FormatInfo {
        &FormatInfo {
            name: "own",
            about: "A format of your own",
            extensions: &[],
            game: None,
            // The format's author has chosen which fields it keeps, and needs no warning about the
            // others.
            holds: Field::ALL,
        }
    }

    as_declared!();

    fn traits(&self) -> Traits {
        Traits {
            reads: self.programs.read.is_some(),
            writes: self.programs.write.is_some() || self.template.is_some(),
            is_lossy: true,
            ..Traits::USUAL
        }
    }

    fn hosted(&self) -> Option<&dyn Hosted> {
        Some(self)
    }

    /// A declared format is detected by its extension alone.
    fn sniff(&self, source: &Source) -> u8 {
        if self.has_extension_of(source.path()) {
            claim::OWN_EXTENSION
        } else {
            0
        }
    }

    fn read(&self, _: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
        pack.reject(codes::SYNTAX.says("its reader is a program, which can't be run here"));
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        if let Err(error) = self.write_on(pack, &(), out) {
            out.report(None, codes::UNWRITABLE.says(error.to_string()));
        }
    }
}

impl Hosted for OwnFormat {
    fn read_on(
        &self,
        source: &Source,
        registry: &Registry,
        host: &dyn Host,
        pack: &mut Pack,
    ) -> Result<(), RunError> {
        self.programs.read(source, registry, host, pack)
    }

    fn write_on(&self, pack: &Pack, host: &dyn Host, out: &mut Output) -> Result<(), RunError> {
        match &self.template {
            Some(path) => {
                let mut head = Pack::new(pack.source.clone());
                head.game = pack.game;
                head.origin = pack.origin.clone();
                head.metadata = pack.metadata.clone();
                let mut model = Output::default();
                Model.write(&head, &mut model);
                let model = serde_json::from_str(&model.text).unwrap_or_default();
                out.text = Template(host.read_source(path)?).render(
                    pack,
                    model,
                    self.programs.timeout,
                    &out.memory,
                    host,
                )?;
            }
            None => self.programs.write(pack, host, out)?,
        }
        Ok(())
    }
}
