//! From a file that was found to a pack, unless the file is something else.

use std::path::Path;
use std::sync::Arc;

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Cutoff, Host, MAX_FILE_BYTES, Pack, PathKind, Registry, RunError, Source, codes,
};

use super::find::Found;
use super::reader::{Reader, by_content, by_extension};

/// Text files that share a pack's extension but not its purpose.
const OTHER_STEMS: [&str; 10] = [
    "authors",
    "changelog",
    "copying",
    "credits",
    "licence",
    "license",
    "notes",
    "package",
    "readme",
    "requirements",
];

/// How puzzlepipe's own reports, baselines, cache entries and schemas begin. They may well be kept
/// among the packs.
const OWN_RECORDS: [&str; 6] = [
    r#"{"version":1,"packs":"#,
    r#"{"version":1,"findings":"#,
    r#"{"checksum":"#,
    r#"{"$schema":"https://json.schemastore.org/sarif"#,
    r#"{"$schema":"https://json-schema.org/"#,
    r#"[{"check_name":"#,
];

/// A file takes up to this many times its size: its bytes, its text, and the index of its lines.
const BYTES_FOR_A_BYTE: usize = 3;

/// Of a file that is too large to read, this much is looked at to tell whether it is a pack.
const SNIFFED_BYTES: u64 = 1 << 16;

fn is_own_record(source: &Source) -> bool {
    let start: String = source
        .text()
        .chars()
        .take(200)
        .filter(|c| !c.is_whitespace())
        .collect();
    // The last is a Code Quality report with nothing in it.
    OWN_RECORDS.iter().any(|opening| start.starts_with(opening)) || start == "[]"
}

fn is_named_like_a_pack(path: &Path, registry: &Registry) -> bool {
    let stem = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    by_extension(path, registry).next().is_some() && !OTHER_STEMS.contains(&stem.as_str())
}

fn is_pack(found: &Found, source: &Source, registry: &Registry) -> bool {
    if found.named {
        return true;
    }
    !is_own_record(source)
        && (is_named_like_a_pack(&found.path, registry)
            || by_content(source, registry)
                .is_some_and(|format| found.is_asked_for || format.is_found_in_folders()))
}

/// The pack in a file; `None` for a file that was only come across and is no pack.
pub(super) fn open(
    found: &Found,
    reader: &Reader,
    host: &dyn Host,
) -> Result<Option<Pack>, RunError> {
    let _span = tracing::info_span!("file", path = %found.path.shown()).entered();
    let path = &found.path;
    let most = MAX_FILE_BYTES.min((reader.memory.free() / BYTES_FOR_A_BYTE) as u64);
    let stated_size = match host.kind(path) {
        Ok(PathKind::File(size)) => size,
        _ => 0,
    };
    let wanted = if stated_size > most {
        SNIFFED_BYTES
    } else {
        most + 1
    };
    let bytes = host.read(path, wanted).map_err(RunError::reading(path))?;
    let size = stated_size.max(bytes.len() as u64);
    let source = Arc::new(Source::new(path, bytes));
    if !is_pack(found, &source, reader.registry) {
        host.pass_over(path);
        return Ok(None);
    }
    if size > MAX_FILE_BYTES {
        let mut pack = Pack::new(Arc::new(Source::new(path, "")));
        pack.reject(codes::LIMIT_EXCEEDED.says("the file is larger than the limit of 256 MiB"));
        return Ok(Some(pack));
    }
    let out_of_memory = || RunError::Memory {
        action: "read",
        path: path.clone(),
    };
    if size > most
        || reader
            .memory
            .take(BYTES_FOR_A_BYTE * size as usize)
            .is_err()
    {
        return Err(out_of_memory());
    }
    let mut pack = reader.read_on(host, source)?;
    if pack.cutoff() == Some(Cutoff::Memory) {
        reader.memory.give_back(BYTES_FOR_A_BYTE * size as usize);
        return Err(out_of_memory());
    }
    pack.subfolder = found.subfolder.clone();
    Ok(Some(pack))
}
