//! Keeping a config that is not trusted inside its project.
//!
//! The [`Disk`](super::Disk) asks here before it touches any path or starts any program, so no stage
//! can forget to.

use std::path::{self, Component, Path, PathBuf};

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Access, RunError};

use super::links::Boundary;
use super::paths::resolve;

/// Why a config is not trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Distrust {
    /// The user did not name the config.
    NotNamed,
    /// The user has passed `--no-exec`.
    NoExec,
    /// The config came from the Python package.
    Job,
}

impl Distrust {
    /// Ends a sentence about what the config would do.
    fn reason(self) -> &'static str {
        match self {
            Self::NotNamed => {
                "which only a trusted config may do; if you trust this one, pass `--allow-exec`"
            }
            Self::Job => "which only the command `puzzlepipe run` allows",
            Self::NoExec => "which `--no-exec` forbids",
        }
    }
}

/// The purpose for which the user named a path. The path is allowed only for that purpose: for
/// example, the config may not write an output into a cache's folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Reading,
    Writing,
    Caching,
}

struct Project {
    /// The git work tree that holds the config, or else the config's folder.
    boundary: Boundary,
    distrust: Distrust,
}

/// `path` as an absolute one, with no link followed.
fn as_spelled(path: &Path) -> PathBuf {
    let mut spelled = if path.is_relative() {
        resolve(Path::new("."))
    } else {
        PathBuf::new()
    };
    for part in path.components() {
        match part {
            Component::ParentDir => _ = spelled.pop(),
            Component::CurDir => {}
            _ => spelled.push(part),
        }
    }
    path::absolute(&spelled).unwrap_or(spelled)
}

/// What a run may reach.
#[derive(Default)]
pub(crate) struct Trust {
    /// `None` while there is no config, or a trusted one.
    project: Option<Project>,
    /// Set for a config that was found above an input. Only its formats are used, and no path of it.
    without_programs: Option<Distrust>,
    /// The files and folders on the command line.
    named: Vec<(Purpose, PathBuf)>,
}

impl Trust {
    /// Confines the run to the project of a config. `None` lifts the restriction.
    pub fn confine(&mut self, config: Option<(&Path, Distrust)>) {
        self.without_programs = None;
        self.project = config.map(|(config, distrust)| Project {
            boundary: Boundary::around(config.parent().unwrap_or(config)),
            distrust,
        });
    }

    /// Lets the run reach any path, but start no program.
    pub fn forbid_programs(&mut self, distrust: Distrust) {
        self.without_programs = Some(distrust);
    }

    /// Allows a path that the user has named, and all below it.
    pub fn allow(&mut self, purpose: Purpose, path: &Path) {
        self.named.push((purpose, path.to_owned()));
    }

    fn is_named(&self, purpose: Purpose, resolved: &Path, project: &Project) -> bool {
        self.named.iter().any(|(named_for, named)| {
            let serves = *named_for == purpose
                || (*named_for, purpose) == (Purpose::Writing, Purpose::Reading);
            // A name inside the project allows no more than the project does, since a link in its
            // place may have come with the checkout.
            serves
                && !project.boundary.holds(&as_spelled(named))
                && resolved.starts_with(resolve(named))
        })
    }

    pub fn check(&self, access: Access) -> Result<(), RunError> {
        let distrust = self
            .without_programs
            .or(self.project.as_ref().map(|project| project.distrust));
        if let (Access::Run(program), Some(distrust)) = (access, distrust) {
            return Err(RunError::Usage(format!(
                "the config would run {}, {}",
                quoted(program),
                distrust.reason()
            )));
        }
        let Some(project) = &self.project else {
            return Ok(());
        };
        let reason = project.distrust.reason();
        let (purpose, path) = match access {
            Access::Read(path) => (Purpose::Reading, path),
            Access::Write(path) | Access::WriteBelow(path) => (Purpose::Writing, path),
            Access::Cache(path) => (Purpose::Caching, path),
            _ => {
                return Err(RunError::Usage(format!(
                    "the config would reach outside its project, {reason}"
                )));
            }
        };
        let resolved = resolve(path);
        let is_stream =
            path == "-" && purpose != Purpose::Caching && !matches!(access, Access::WriteBelow(_));
        if is_stream
            || project.boundary.holds(&resolved)
            || self.is_named(purpose, &resolved, project)
        {
            return Ok(());
        }
        let place = if project.boundary.is_above(&resolved) {
            "into `.git`"
        } else {
            "out of the config's project"
        };
        Err(RunError::Forbidden {
            path: path.to_owned(),
            reason: format!("leads {place}, {reason}"),
        })
    }
}
