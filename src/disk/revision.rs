//! The files of a git revision, as a host for reading them.
//!
//! The files appear below a folder with a name such as `main@git`. Every other path refers to the
//! disk.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use puzzlepipe_api::text::{PathText, printable, quoted};
use puzzlepipe_api::{Access, Cancel, Host, Isolated, PathKind, Program, ProgramError, RunError};
use puzzlepipe_engine::Files;

use super::git::{self, Objects, work_tree};
use super::{Disk, paths};

/// More links than these in a row are a loop.
const MAX_LINKS: usize = 16;
const MAX_LINK_BYTES: u64 = 4096;
const LINK_MODE: &str = "120000";

pub(crate) struct Revision<'a> {
    disk: &'a Disk,
    work_tree: PathBuf,
    /// The folder under which its files appear.
    top: PathBuf,
    /// Each file, by its path from the top.
    blobs: HashMap<PathBuf, Blob>,
    /// The same files without content, for listing folders.
    names: Files,
    objects: Mutex<Objects>,
    /// The path that the user named, relative to the top.
    named: PathBuf,
}

/// A file of the revision.
struct Blob {
    is_link: bool,
    hash: String,
}

/// `path` with no `.` or `..`, unless it leads above its start.
fn plain(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

/// The revision and the path in `main:packs`, unless that is a path of the disk.
fn split(operand: &Path) -> Option<(&str, &Path)> {
    let is_on_disk = operand.has_root() || operand.symlink_metadata().is_ok();
    let (revision, path) = operand.as_os_str().to_str()?.split_once(':')?;
    (!is_on_disk && !revision.is_empty()).then_some((revision, Path::new(path)))
}

impl<'a> Revision<'a> {
    /// The revision in an operand such as `main:packs`, or `None` for a path of the disk. As in git,
    /// the path starts at the top of the repository unless it begins with `./` or `../`.
    pub fn named(operand: &Path, disk: &'a Disk) -> Result<Option<Self>, RunError> {
        let Some((name, path)) = split(operand) else {
            return Ok(None);
        };
        let refusal =
            |cause: String| RunError::Usage(format!("can't read {}: {cause}", operand.shown()));
        let here = paths::resolve(Path::new("."));
        let root = work_tree(&here).ok_or_else(|| {
            refusal("there is no such file, and no git repository here".to_owned())
        })?;
        let is_from_here = matches!(
            path.components().next(),
            Some(Component::CurDir | Component::ParentDir)
        );
        let start = here.strip_prefix(root).ok().filter(|_| is_from_here);
        let named = plain(&start.unwrap_or(Path::new("")).join(path))
            .ok_or_else(|| refusal("it is outside of the repository".to_owned()))?;

        let list = [
            "ls-tree",
            "-r",
            "-z",
            "--full-tree",
            "--end-of-options",
            name,
        ];
        let listing = git::ask(root, &list).map_err(|cause| {
            refusal(format!(
                "there is no such file, and git can't list {}: {}",
                quoted(name),
                printable(&cause.to_string())
            ))
        })?;
        let mut blobs = HashMap::new();
        let mut names = Files::new();
        for line in String::from_utf8_lossy(&listing).split_terminator('\0') {
            // A submodule is listed as a commit. Its files are in another repository.
            if let Some((fields, file)) = line.split_once('\t')
                && let Some((mode, hash)) = fields.split_once(" blob ")
            {
                let (is_link, hash) = (mode == LINK_MODE, hash.to_owned());
                blobs.insert(file.into(), Blob { is_link, hash });
                names = names.with(file, "");
            }
        }
        // A name such as `HEAD@{1}` must not be taken for a glob.
        let top = name.replace(['*', '?', '[', ']', '{', '}', ':'], "_") + "@git";
        let revision = Self {
            disk,
            work_tree: root.to_owned(),
            top: top.into(),
            blobs,
            names,
            objects: Mutex::new(Objects::open(root).map_err(RunError::reading(operand))?),
            named,
        };
        // A new path simply has no levels in the revision. A path that exists nowhere is a typo.
        if !revision.has_named() && !root.join(&revision.named).exists() {
            return Err(refusal(format!(
                "neither {} nor the work tree has that path; one from the working folder begins with `./`",
                quoted(name)
            )));
        }
        Ok(Some(revision))
    }

    /// The revision of this name, with all of its files.
    pub fn whole(name: &str, disk: &'a Disk) -> Result<Self, RunError> {
        Self::named(Path::new(&format!("{name}:")), disk)?
            .ok_or_else(|| RunError::Usage("it is no revision".to_owned()))
    }

    /// What the revision has at a `path` of the disk.
    pub fn file(&self, path: &Path) -> Option<Vec<u8>> {
        let resolved = paths::resolve(path);
        let blob = self
            .blobs
            .get(resolved.strip_prefix(&self.work_tree).ok()?)?;
        self.content(blob, puzzlepipe_api::MAX_FILE_BYTES).ok()
    }

    /// The path that the user named, as a path of this host.
    pub fn path(&self) -> PathBuf {
        self.top.join(&self.named)
    }

    /// Whether the revision has what was named.
    pub fn has_named(&self) -> bool {
        self.kind(&self.path()).is_ok()
    }

    fn content(&self, blob: &Blob, max: u64) -> io::Result<Vec<u8>> {
        let mut objects = self.objects.lock().unwrap_or_else(PoisonError::into_inner);
        objects.read(&blob.hash, max)
    }

    /// Where a path from the top leads, with its links followed.
    fn followed(&self, path: &Path) -> io::Result<PathBuf> {
        let mut path = plain(path).ok_or(io::ErrorKind::NotFound)?;
        for _ in 0..MAX_LINKS {
            let as_link = |above| Some((above, self.blobs.get(above).filter(|blob| blob.is_link)?));
            let Some((link, blob)) = path.ancestors().find_map(as_link) else {
                return Ok(path);
            };
            let target = String::from_utf8_lossy(&self.content(blob, MAX_LINK_BYTES)?).into_owned();
            let rest = path.strip_prefix(link).unwrap_or(&path);
            path = plain(&link.with_file_name(target).join(rest)).ok_or(io::ErrorKind::NotFound)?;
        }
        Err(io::ErrorKind::NotFound.into())
    }

    /// The file or folder of the revision that `path` names, or `None` for a path of the disk.
    fn own(&self, path: &Path) -> Option<io::Result<PathBuf>> {
        let path = path.strip_prefix(".").unwrap_or(path);
        Some(self.followed(path.strip_prefix(&self.top).ok()?))
    }
}

impl Host for Revision<'_> {
    fn check_access(&self, access: Access) -> Result<(), RunError> {
        match access {
            Access::Read(path) if self.own(path).is_some() => Ok(()),
            _ => self.disk.check_access(access),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        let Some(own) = self.own(path) else {
            return self.disk.kind(path);
        };
        // Every file has the size 0 here, since a partial clone knows no size without the content.
        self.names.kind(&own?)
    }

    fn files_in(&self, folder: &Path, depth: usize) -> Vec<Result<PathBuf, RunError>> {
        let Some(own) = self.own(folder) else {
            return self.disk.files_in(folder, depth);
        };
        let mut files = own
            .map(|own| self.names.files_in(&own, depth))
            .unwrap_or_default();
        let is_file =
            |name: &PathBuf| matches!(self.kind(&folder.join(name)), Ok(PathKind::File(_)));
        files.retain(|file| file.as_ref().is_ok_and(is_file));
        files
    }

    fn read(&self, path: &Path, max: u64) -> io::Result<Vec<u8>> {
        let Some(own) = self.own(path) else {
            return self.disk.read(path, max);
        };
        self.content(self.blobs.get(&own?).ok_or(io::ErrorKind::NotFound)?, max)
    }

    /// A file of the revision is covered by the config's globs as its namesake in the work tree is.
    fn resolve(&self, path: &Path) -> PathBuf {
        let below = path
            .strip_prefix(".")
            .unwrap_or(path)
            .strip_prefix(&self.top);
        self.disk
            .resolve(&below.map_or(path.to_owned(), |below| self.work_tree.join(below)))
    }

    fn run_program(&self, program: Program) -> Result<Vec<u8>, ProgramError> {
        // A program needs real files around it, and so is that of the work tree.
        let folder = match program.folder.strip_prefix(&self.top) {
            Ok(below) => self.work_tree.join(below),
            Err(_) => program.folder.to_owned(),
        };
        let mut program = program;
        program.folder = &folder;
        self.disk.run_program(program)
    }

    fn run_isolated(&self, task: Isolated) -> Option<Result<Vec<u8>, ProgramError>> {
        self.disk.run_isolated(task)
    }

    fn start_threads(&self, threads: usize) -> Result<(), RunError> {
        self.disk.start_threads(threads)
    }

    fn with_threads(&self, work: &mut (dyn FnMut() + Send)) {
        self.disk.with_threads(work);
    }

    fn free_memory(&self) -> Option<u64> {
        self.disk.free_memory()
    }

    fn cancel(&self) -> &Cancel {
        self.disk.cancel()
    }
}
