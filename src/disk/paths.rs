//! What a path really names, and whether it can be written.

use std::path::{self, Component, Path, PathBuf};
use std::{fs, io};

use puzzlepipe_api::RunError;

/// Links are followed no further than the system follows them.
const MAX_LINKS: u32 = 40;

/// The canonical path of a file, which need not exist. Links are followed, including those whose
/// target does not exist yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let mut links_left = MAX_LINKS;
    path.canonicalize().unwrap_or_else(|_| {
        let absolute =
            path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
        follow(PathBuf::new(), &absolute, &mut links_left)
    })
}

fn follow(mut resolved: PathBuf, path: &Path, links_left: &mut u32) -> PathBuf {
    for part in path.components() {
        match part {
            Component::CurDir => continue,
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(part),
        }
        if let Ok(real) = resolved.canonicalize() {
            resolved = real;
        } else if let Ok(target) = fs::read_link(&resolved)
            && *links_left > 0
        {
            *links_left -= 1;
            resolved.pop();
            resolved = follow(resolved, &target, links_left);
        }
    }
    resolved
}

/// Paths for descriptors that the shell has opened. One of them may be a file that is being
/// appended to.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// Whether `path` is a device, a pipe or an open descriptor. Those are written to, not replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    DESCRIPTORS.iter().any(|name| path.starts_with(name))
        || (cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("NUL"))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

#[cfg(unix)]
fn check_access(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?)
}

#[cfg(not(unix))]
fn check_access(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Whether files can be made in `folder`, which need not exist yet.
fn may_hold_files(folder: &Path) -> io::Result<()> {
    let Some(nearest) = folder.ancestors().find(|ancestor| ancestor.exists()) else {
        return Ok(());
    };
    if !nearest.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    check_access(nearest)
}

fn may_be_written(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(_) if is_stream(path) => return Ok(()),
        // A rename would replace it all the same, so the system has to be asked.
        Ok(found) if found.permissions().readonly() => {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "the file is read-only",
            ));
        }
        Ok(_) => check_access(path)?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    resolve(path).parent().map_or(Ok(()), may_hold_files)
}

/// Fails if the file at `path` can't be written, or is read-only.
pub(crate) fn check_writable(path: &Path) -> Result<(), RunError> {
    may_be_written(path).map_err(RunError::writing(path))
}

/// Fails if something other than a folder is in the way of `folder`.
pub(crate) fn check_folder(folder: &Path) -> Result<(), RunError> {
    let resolved = resolve(folder);
    // Its files may go into subfolders, so one that exists need not be writable itself.
    if resolved.is_dir() {
        return Ok(());
    }
    may_hold_files(&resolved).map_err(RunError::writing(folder))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_link_to_nothing_is_followed_and_a_circle_is_refused() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().canonicalize().unwrap();
        symlink("new/../later.txt", folder.join("link")).unwrap();
        assert_eq!(resolve(&folder.join("link")), folder.join("later.txt"));
        symlink("circle", folder.join("circle")).unwrap();
        assert!(check_writable(&folder.join("circle")).is_err());
    }
}
