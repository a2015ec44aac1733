//! The file that checks a project's packs on its repository's host.

use std::path::{Path, PathBuf};

use puzzlepipe_api::Host;
use puzzlepipe_api::text::PathText;
use puzzlepipe_engine::job::CONFIG_NAME;

use crate::disk::git::{default_branches, work_tree};

const GITHUB: &str = include_str!("../../../../assets/github.yml");
const GITLAB: &str = include_str!("../../../../assets/gitlab.yml");
/// The start of the GitLab job: as the project's only job, and beside existing jobs.
const GITLAB_ALONE: &str = include_str!("../../../../assets/gitlab-alone.yml");
const GITLAB_INCLUDED: &str = include_str!("../../../../assets/gitlab-included.yml");

/// Where the action is, as `owner/name`. The release workflow sets it.
const ACTION: Option<&str> = option_env!("PUZZLEPIPE_REPOSITORY");

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Forge {
    Github,
    Gitlab,
}

impl Forge {
    pub fn name(self) -> &'static str {
        match self {
            Self::Github => "github",
            Self::Gitlab => "gitlab",
        }
    }
}

pub(super) struct Job {
    pub path: PathBuf,
    pub text: String,
    /// What the user has still to do.
    pub advice: Option<String>,
}

pub(super) struct Repository {
    root: PathBuf,
    resolved_root: PathBuf,
    /// The project's config, from the root.
    config: PathBuf,
}

impl Repository {
    /// The repository that `folder` is in, or else one that starts there.
    pub fn around(folder: &Path, host: &dyn Host) -> Self {
        let resolved = host.resolve(folder);
        let root = work_tree(&resolved);
        let below = root.and_then(|root| resolved.strip_prefix(root).ok());
        match root.zip(below).filter(|(_, below)| *below != "") {
            Some((root, below)) => Self {
                root: root.to_owned(),
                resolved_root: root.to_owned(),
                config: below.join(CONFIG_NAME),
            },
            None => Self {
                root: folder.to_owned(),
                resolved_root: resolved.clone(),
                config: CONFIG_NAME.into(),
            },
        }
    }

    /// The CI host that the repository's files or remotes suggest.
    pub fn forge(&self) -> Option<Forge> {
        let remotes = std::fs::read_to_string(self.root.join(".git/config")).unwrap_or_default();
        let signs = [
            (Forge::Github, ".github"),
            (Forge::Gitlab, ".gitlab-ci.yml"),
        ];
        let by_file = signs.iter().find(|(_, file)| self.root.join(file).exists());
        let by_remote = || {
            signs
                .iter()
                .find(|(forge, _)| remotes.contains(forge.name()))
        };
        by_file.or_else(by_remote).map(|(forge, _)| *forge)
    }

    /// The default branch, as a list in YAML.
    fn branch_list(&self) -> String {
        serde_json::Value::from_iter(default_branches(&self.resolved_root)).to_string()
    }

    pub fn job(&self, forge: Forge) -> Job {
        let (template, path, advice) = match forge {
            Forge::Github => (
                GITHUB.replace("{branches}", &self.branch_list()),
                ".github/workflows/packs.yml",
                ACTION.is_none().then_some(
                    "In the workflow, put the owner of puzzlepipe's repository for OWNER",
                ),
            ),
            Forge::Gitlab if self.root.join(".gitlab-ci.yml").exists() => (
                GITLAB.replace("{heading}", GITLAB_INCLUDED.trim_end()),
                ".gitlab/packs.yml",
                Some("Add `.gitlab/packs.yml` to `include` in .gitlab-ci.yml"),
            ),
            Forge::Gitlab => (
                GITLAB.replace("{heading}", GITLAB_ALONE.trim_end()),
                ".gitlab-ci.yml",
                None,
            ),
        };
        // A JSON string is YAML too.
        let config = self.config.portable();
        let text = template
            .replace("{action}", ACTION.unwrap_or("OWNER/puzzlepipe"))
            .replace("{version}", env!("CARGO_PKG_VERSION"))
            .replace("{config}", &serde_json::Value::from(config).to_string());
        Job {
            path: self.root.join(path),
            text,
            advice: advice.map(str::to_owned),
        }
    }
}
