//! The files of a cache.
//!
//! A proof that a level has no solution, or no shorter one, can't be replayed, so it is only as good
//! as whoever stored it. Each entry is therefore signed with a secret key that is kept outside the
//! project. One that came with a checkout, or was edited, has no valid signature and is not used.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use puzzlepipe_api::text::PathText;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// The environment variable that names another file for the key, so that CI can keep it with the
/// cache.
const KEY_VARIABLE: &str = "PUZZLEPIPE_CACHE_KEY_FILE";
/// No result comes near this size.
const MAX_ENTRY_BYTES: u64 = 64 << 20;

/// Why there is no key to sign with.
#[derive(Debug, thiserror::Error)]
pub(super) enum KeyError {
    #[error("there is no home folder for its key; name a file in {KEY_VARIABLE}")]
    NoHome,
    #[error("its key {} can't be used: {}", .0.shown(), .1)]
    Io(PathBuf, io::Error),
    #[error("others than its owner may use its key {}", .0.shown())]
    NotPrivate(PathBuf),
}

pub(super) struct Key([u8; blake3::KEY_LEN]);

/// Makes a key that only its owner can read, unless another run has just made one.
fn create_key(path: &Path) -> io::Result<()> {
    let mut secret = [0; blake3::KEY_LEN];
    getrandom::fill(&mut secret).map_err(io::Error::other)?;
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&secret)?;
    match file.persist_noclobber(path) {
        Err(failure) if !path.exists() => Err(failure.error),
        _ => Ok(()),
    }
}

/// Whether only the owner can read the key. Git checks files out with the usual permissions, so a
/// committed key fails this test.
fn is_private(file: &File) -> io::Result<bool> {
    #[cfg(unix)]
    return Ok(std::os::unix::fs::MetadataExt::mode(&file.metadata()?) & 0o077 == 0);
    #[cfg(not(unix))]
    file.metadata().map(|_| true)
}

fn read_key(path: &Path) -> io::Result<Option<Key>> {
    if !path.exists() {
        create_key(path)?;
    }
    let mut file = File::open(path)?;
    let mut secret = [0; blake3::KEY_LEN];
    file.read_exact(&mut secret)?;
    Ok(is_private(&file)?.then_some(Key(secret)))
}

impl Key {
    /// The user's key, which is made when it is first needed.
    pub fn load() -> Result<Self, KeyError> {
        let named = std::env::var_os(KEY_VARIABLE).map(PathBuf::from);
        let by_default = || Some(dirs::cache_dir()?.join("puzzlepipe/cache-key"));
        let path = named.or_else(by_default).ok_or(KeyError::NoHome)?;
        match read_key(&path) {
            Ok(key) => key.ok_or(KeyError::NotPrivate(path)),
            Err(error) => Err(KeyError::Io(path, error)),
        }
    }

    /// The signature of an entry. It covers the name too, so that the entry is invalid under
    /// another name.
    fn signature(&self, name: &str, entry: &RawValue) -> String {
        let mut hasher = blake3::Hasher::new_keyed(&self.0);
        hasher.update(blake3::hash(name.as_bytes()).as_bytes());
        hasher.update(entry.get().as_bytes()).finalize().to_string()
    }
}

#[derive(Serialize, Deserialize)]
struct Signed<'a> {
    signature: String,
    #[serde(borrow)]
    entry: &'a RawValue,
}

pub(super) fn entry_path(cache: &Path, name: &str) -> PathBuf {
    cache
        .join(name.get(..2).unwrap_or_default())
        .join(format!("{name}.json"))
}

/// The entry under `name`, if it is whole and was signed with `key`.
pub(super) fn read(cache: &Path, name: &str, key: &Key) -> Option<Vec<u8>> {
    let path = Some(entry_path(cache, name)).filter(|path| path.is_file())?;
    let mut bytes = Vec::new();
    File::open(path)
        .ok()?
        .take(MAX_ENTRY_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    let Signed { signature, entry } = serde_json::from_slice(&bytes).ok()?;
    (signature == key.signature(name, entry)).then(|| entry.get().into())
}

/// Stores `json` under `name`. Half an entry has no valid signature, so it is written in place.
pub(super) fn write(cache: &Path, name: &str, json: &[u8], key: &Key) -> io::Result<()> {
    if !cache.exists() {
        fs::create_dir_all(cache)?;
        fs::write(cache.join(".gitignore"), "*\n")?;
    }
    let entry = serde_json::from_slice(json)?;
    let signed = serde_json::to_vec(&Signed {
        signature: key.signature(name, entry),
        entry,
    })?;
    let path = entry_path(cache, name);
    fs::create_dir_all(path.parent().unwrap_or(cache))?;
    // What is there may be a link to some other file.
    _ = fs::remove_file(&path);
    match File::create_new(path) {
        // Another run is storing the same.
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        created => created?.write_all(&signed),
    }
}
