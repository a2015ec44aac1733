//! Asking git about a repository: its root, its default branch, its ignored files and its objects.
//!
//! A repository may have come from a stranger together with its `.git/config`, which can name programs
//! to run. Every git process is therefore started by [`command`], which turns those settings off.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use puzzlepipe_api::text::PathText;

/// Settings that override those of the repository. An empty value means "none" to every version of git.
const SAFE_SETTINGS: [&str; 4] = [
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    "gc.auto=0",
    "maintenance.auto=false",
];

/// The root of the work tree that holds `folder`, which is resolved.
pub(crate) fn work_tree(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|above| above.join(".git").symlink_metadata().is_ok())
}

/// A git command for the repository that holds `folder`, which is resolved. Git finds the repository
/// itself, so that it refuses one that `safe.directory` does not allow.
fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    // With `current_dir`, a relative entry of the search path would lead into the repository.
    git.arg("-C").arg(folder);
    git.args(SAFE_SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    git.args(arguments);
    // A partial clone fetches the objects that it lacks, by a command from its config. New versions
    // can be told not to fetch. All versions refuse a transport that is not in the list.
    git.env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "");
    // A hook inherits these, and they may be about another repository.
    git.env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE");
    git
}

/// What a git command prints in `folder`. An error has git's own message.
pub(super) fn ask(folder: &Path, arguments: &[&str]) -> io::Result<Vec<u8>> {
    let ended = command(folder, arguments).stdin(Stdio::null()).output()?;
    if ended.status.success() {
        Ok(ended.stdout)
    } else {
        Err(io::Error::other(
            String::from_utf8_lossy(&ended.stderr).trim(),
        ))
    }
}

/// The branch that `reference` points to, without `prefix`.
fn branch(root: &Path, reference: &str, prefix: &str) -> Option<String> {
    let full = String::from_utf8(ask(root, &["symbolic-ref", reference]).ok()?).ok()?;
    full.trim().strip_prefix(prefix).map(str::to_owned)
}

/// The default branch of the remote `origin`. If git does not know it, these are all that it is
/// likely to be.
pub(crate) fn default_branches(root: &Path) -> BTreeSet<String> {
    if let Some(known) = branch(root, "refs/remotes/origin/HEAD", "refs/remotes/origin/") {
        return BTreeSet::from([known]);
    }
    let usual = ["main", "master"].map(String::from);
    usual
        .into_iter()
        .chain(branch(root, "HEAD", "refs/heads/"))
        .collect()
}

/// The files and folders below `folder` that git ignores, as paths from it. `folder` is resolved.
///
/// Git never ignores a tracked file, so a change can't take a broken pack out of a check by adding a
/// line to `.gitignore`. If git can't be asked, nothing is ignored.
pub(super) fn ignored_below(folder: &Path) -> HashSet<PathBuf> {
    let list = [
        "ls-files",
        "-z",
        "--others",
        "--ignored",
        "--exclude-standard",
        "--directory",
    ];
    if work_tree(folder).is_none() {
        return HashSet::new();
    }
    let names = ask(folder, &list).unwrap_or_else(|cause| {
        tracing::info!(
            "git can't list what it ignores in {}: {cause}",
            folder.shown()
        );
        Vec::new()
    });
    let names = String::from_utf8_lossy(&names);
    names.split_terminator('\0').map(PathBuf::from).collect()
}

/// Whether git ignores `path`, which is resolved and need not exist.
pub(super) fn is_ignored(path: &Path) -> bool {
    path.parent().and_then(work_tree).is_some_and(|root| {
        // The `./` keeps a name that begins with `:` or `-` from meaning something else.
        let below = Path::new(".").join(path.strip_prefix(root).unwrap_or(path));
        ask(root, &["check-ignore", "--quiet", &below.portable()]).is_ok()
    })
}

/// One `git cat-file` process, which serves any number of objects.
pub(super) struct Objects {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Objects {
    /// Starts the process in the work tree at `root`.
    pub fn open(root: &Path) -> io::Result<Self> {
        let mut process = command(root, &["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let replies = process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self {
            process,
            replies: BufReader::new(replies),
        })
    }

    /// The first `max` bytes of the object with this hash.
    pub fn read(&mut self, hash: &str, max: u64) -> io::Result<Vec<u8>> {
        let requests = self
            .process
            .stdin
            .as_mut()
            .ok_or(io::ErrorKind::BrokenPipe)?;
        let mut header = String::new();
        // Some versions answer `HASH missing` for an object that they can't fetch, and others exit.
        _ = requests
            .write_all(format!("{hash}\n").as_bytes())
            .and_then(|()| self.replies.read_line(&mut header));
        let size = header
            .split_whitespace()
            .nth(2)
            .and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| {
            io::Error::other(
                "this clone lacks its content, as a partial clone does; \
                 `git diff --stat REVISION` fetches the files that differ",
            )
        })?;
        let mut bytes = Vec::new();
        // A line feed follows the content.
        let mut reply = (&mut self.replies).take(size + 1);
        (&mut reply).take(size.min(max)).read_to_end(&mut bytes)?;
        io::copy(&mut reply, &mut io::sink())?;
        if reply.limit() > 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(bytes)
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // Waiting closes its input, at which it exits.
        _ = self.process.wait();
    }
}
