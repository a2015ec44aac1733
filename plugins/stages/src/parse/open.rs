//! Opens a file that was found, and reads it if it is a pack.

use std::sync::Arc;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Cutoff, Host, MAX_FILE_BYTES, Pack, PathKind, RunError, Source, codes};

use super::find::Found;
use super::reader::Reader;
use super::skipping::{self, Skipped};

/// A file takes up to this many times its size: its bytes, its text, and the index of its lines.
const BYTES_FOR_A_BYTE: usize = 3;

/// How much of an oversized file is inspected to determine whether it is a pack.
const SNIFFED_BYTES: u64 = 1 << 16;

fn out_of_memory(source: &Source) -> RunError {
    RunError::Memory {
        action: "read",
        path: source.path().to_owned(),
    }
}

/// The pack in `source`, if it fits into the reader's memory.
pub(super) fn read(
    source: Arc<Source>,
    reader: &Reader,
    host: &dyn Host,
) -> Result<Pack, RunError> {
    let bytes = BYTES_FOR_A_BYTE * source.binary().map_or(source.text().len(), <[u8]>::len);
    reader
        .memory
        .take(bytes)
        .map_err(|_| out_of_memory(&source))?;
    let pack = reader.read_on(host, source)?;
    if pack.cutoff() == Some(Cutoff::Memory) {
        reader.memory.give_back(bytes);
        return Err(out_of_memory(&pack.source));
    }
    Ok(pack)
}

/// What a file turned out to be.
pub(super) enum Opened {
    Pack(Box<Pack>),
    Skipped(Skipped),
}

pub(super) fn open(found: &Found, reader: &Reader, host: &dyn Host) -> Result<Opened, RunError> {
    let _span = tracing::info_span!("file", path = %found.path.shown()).entered();
    let path = &found.path;
    let max = MAX_FILE_BYTES.min((reader.memory.free() / BYTES_FOR_A_BYTE) as u64);
    let stated_size = match host.kind(path) {
        Ok(PathKind::File(size)) => size,
        _ => 0,
    };
    let wanted = if stated_size > max {
        SNIFFED_BYTES
    } else {
        max + 1
    };
    let bytes = host.read(path, wanted).map_err(RunError::reading(path))?;
    let size = stated_size.max(bytes.len() as u64);
    let source =
        Arc::new(Source::new(path, bytes).within(reader.memory.clone(), host.cancel().clone()));
    if !found.named
        && super::find::declared_for(&found.resolved, reader.registry).is_none()
        && let Err(reason) = skipping::check(&source, found.is_asked_for, reader.registry)
    {
        host.forget_input(path);
        return Ok(Opened::Skipped(reason));
    }
    if size > MAX_FILE_BYTES {
        let mut pack = Pack::new(Arc::new(Source::new(path, "")));
        pack.reject(codes::LIMIT_EXCEEDED.says("the file is larger than the limit of 256 MiB"));
        return Ok(Opened::Pack(Box::new(pack)));
    }
    if size > max {
        return Err(out_of_memory(&source));
    }
    let mut pack = read(source, reader, host)?;
    pack.subfolder = found.subfolder.clone();
    Ok(Opened::Pack(Box::new(pack)))
}
