//! What is lost when a file is written from scratch from the model.
//!
//! Readers don't have to report what they skip. The file is read and written again, and whatever
//! does not come back is a loss, such as a comment, a wrapper around the levels or the type of a
//! number.

use puzzlepipe_api::text::{self, quoted};
use puzzlepipe_api::{Output, Pack, Registry, Source, WriteOptions};
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::Reader;

/// The first thing in a file that writing it from scratch would not keep.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum RewritingLoss {
    #[error("the parts that can't be read would be left out")]
    Unreadable,
    #[error("it is unknown what its reader skips")]
    Unknown,
    #[error("line {number} would be lost or changed: {}", quoted(text))]
    Line { number: usize, text: String },
    #[error("the value at {} would be lost or changed", quoted(.0))]
    Value(String),
    #[error("some of its bytes would be lost or changed")]
    Bytes,
}

/// The path below `old` of the first value that is missing or different in `new`.
fn first_lost_value(old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().find_map(|(key, value)| {
            let below = match new.get(key) {
                Some(new) => first_lost_value(value, new)?,
                None => String::new(),
            };
            Some(format!(".{key}{below}"))
        }),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let mut pairs = old.iter().zip(new).enumerate();
            pairs
                .find_map(|(at, (old, new))| Some(format!("[{at}]{}", first_lost_value(old, new)?)))
        }
        _ => (old != new).then(String::new),
    }
}

/// `line` without the spaces that don't separate two words.
fn squeezed(line: &str) -> String {
    let mut squeezed = String::new();
    for word in line.split_whitespace() {
        if squeezed.ends_with(char::is_alphanumeric) && word.starts_with(char::is_alphanumeric) {
            squeezed.push(' ');
        }
        squeezed += word;
    }
    squeezed
}

/// The first line of `old` that `new` lacks. Keys may come back in another order.
fn first_lost_line(old: &str, new: &str) -> Option<RewritingLoss> {
    let mut unmatched: FxHashMap<String, usize> = FxHashMap::default();
    for line in text::lines(new) {
        *unmatched.entry(squeezed(line)).or_default() += 1;
    }
    for (line, number) in text::lines(old).map(str::trim).zip(1..) {
        match unmatched.get_mut(&squeezed(line)) {
            _ if line.is_empty() => {}
            Some(left) if *left > 0 => *left -= 1,
            _ => {
                let text = line.to_owned();
                return Some(RewritingLoss::Line { number, text });
            }
        }
    }
    None
}

fn first_loss(old: &Source, new: &Output) -> Option<RewritingLoss> {
    if old.binary().is_some() {
        return (old.binary() != new.binary.as_deref()).then_some(RewritingLoss::Bytes);
    }
    match [old.text(), &new.text].map(serde_json::from_str::<Value>) {
        [Ok(old), Ok(new)] => {
            first_lost_value(&old, &new).map(|path| RewritingLoss::Value(format!("${path}")))
        }
        _ => first_lost_line(old.text(), &new.text),
    }
}

/// What the file of `pack` holds that its own format, under `options`, would not write again.
pub(super) fn loss_in_rewriting(
    pack: &Pack,
    options: &WriteOptions,
    registry: &Registry,
) -> Option<RewritingLoss> {
    let format = registry.format(pack.format.as_deref().unwrap_or_default());
    let Some(format) = format
        .ok()
        .filter(|format| format.traits().writes && !format.traits().is_lossy)
    else {
        return Some(RewritingLoss::Unknown);
    };
    // Stages may have changed `pack` since it was read.
    let mut as_read = Reader::like(pack, registry).read(pack.source.clone());
    let mut levels = as_read.levels.iter_mut();
    if as_read.damaged || levels.any(|level| level.damaged || level.playable().is_none()) {
        return Some(RewritingLoss::Unreadable);
    }
    let mut written = Output::new(options.clone());
    format.write(&as_read, &mut written);
    first_loss(&pack.source, &written)
}
