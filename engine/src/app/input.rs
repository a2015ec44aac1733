//! The files that come with a question, and the host that they are read on.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Context, Host, Options, PathKind, Run, RunError, Scope, Settings, Source, Stage,
};
use puzzlepipe_stages::{Parse, Seconds};
use serde::{Deserialize, Serialize};

use super::{Desk, Refusal};
use crate::{Files, Pipeline};

/// A question may give any option of a game or a format.
pub(super) const SCOPES: [Scope; 4] = [
    Scope::Reading,
    Scope::Playing,
    Scope::Solving,
    Scope::Writing,
];

/// A page can't hold the drawings of more.
const MOST_LEVELS: usize = 50_000;

/// A file, as text or as bytes.
#[derive(Deserialize, Serialize)]
pub(super) struct Upload {
    pub name: String,
    #[serde(skip_serializing)]
    text: Option<String>,
    #[serde(default)]
    base64: String,
}

impl Upload {
    pub fn new(path: &Path, bytes: &[u8]) -> Self {
        Self {
            name: path.portable(),
            text: None,
            base64: BASE64_STANDARD.encode(bytes),
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Refusal> {
        match &self.text {
            Some(text) => Ok(text.clone().into_bytes()),
            None => Ok(BASE64_STANDARD.decode(&self.base64)?),
        }
    }

    /// Its text, as the readers see it.
    pub fn decoded(&self) -> Result<String, Refusal> {
        let source = Source::new(&self.name, self.bytes()?);
        let text = source.binary().is_none().then(|| source.text());
        Ok(serde_json::json!({"text": text}).to_string())
    }
}

/// Files, and the choices that bear on what is found in them.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Input {
    pub files: Vec<Upload>,
    pub from: Option<String>,
    pub options: Options,
    pub time_limit: Option<Seconds>,
}

/// A host with the question's files, and the desk's clock and threads.
struct Uploads<'a> {
    files: Files,
    outer: &'a dyn Host,
    deadline: Option<Duration>,
}

impl Host for Uploads<'_> {
    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        self.files.kind(path)
    }

    fn files_in(&self, folder: &Path, depth: usize) -> Vec<Result<PathBuf, RunError>> {
        self.files.files_in(folder, depth)
    }

    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        self.files.read(path, most)
    }

    fn now(&self) -> Duration {
        self.outer.now()
    }

    fn with_threads(&self, work: &mut (dyn FnMut() + Send)) {
        self.outer.with_threads(work);
    }

    fn is_cancelled(&self) -> bool {
        self.outer.is_cancelled() || self.deadline.is_some_and(|deadline| self.now() >= deadline)
    }
}

/// An input that is ready to be worked on.
pub(super) struct Opened<'a> {
    host: Uploads<'a>,
    pub pipeline: Pipeline<'a>,
    pub parse: Parse,
}

impl Input {
    pub fn open<'a>(&self, desk: Desk<'a>) -> Result<Opened<'a>, Refusal> {
        desk.registry
            .check_options(&self.options, &SCOPES)
            .map_err(Refusal::Option)?;
        let mut settings = Settings::default();
        settings.memory = Some(desk.memory);
        settings.time_limit = self.time_limit.map(|limit| limit.0);
        settings.set_options(self.options.clone());
        let mut files = Files::new();
        let mut inputs: Vec<PathBuf> = Vec::new();
        for file in &self.files {
            files = files.with(&file.name, file.bytes()?);
            // A folder is read as a folder, so that what is no pack in it is passed over.
            let top = Path::new(&file.name)
                .iter()
                .next()
                .unwrap_or_default()
                .into();
            if !inputs.contains(&top) {
                inputs.push(top);
            }
        }
        let deadline = desk.time_limit.map(|limit| desk.host.now() + limit);
        Ok(Opened {
            host: Uploads {
                files,
                outer: desk.host,
                deadline,
            },
            pipeline: Pipeline::new(desk.registry, settings),
            parse: Parse {
                inputs,
                format: self.from.clone(),
                ..Parse::default()
            },
        })
    }
}

impl Opened<'_> {
    pub fn context(&self) -> Context<'_> {
        self.pipeline.context(&self.host, &())
    }

    /// Reads those of the files that `parse` names.
    pub fn read_with(&self, parse: &Parse) -> Result<Run, Refusal> {
        let mut run = self.pipeline.start(&self.host);
        parse.check(&[], self.context()).map_err(Refusal::Option)?;
        parse.run(&mut run, self.context())?;
        if let Some(failure) = run.failures.pop() {
            return Err(failure.into());
        }
        if run
            .packs
            .iter()
            .map(|pack| pack.levels.len())
            .sum::<usize>()
            > MOST_LEVELS
        {
            return Err(Refusal::because(
                "the page takes at most 50,000 levels; the command line takes more",
            ));
        }
        Ok(run)
    }

    pub fn read(&self) -> Result<Run, Refusal> {
        self.read_with(&self.parse)
    }
}
