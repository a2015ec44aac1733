//! The font for drawing and measuring text.

use std::sync::OnceLock;

use ttf_parser::Face;

static FACE: OnceLock<Option<Face>> = OnceLock::new();

#[cfg(not(target_family = "wasm"))]
pub(crate) fn face() -> Option<&'static Face<'static>> {
    FACE.get_or_init(|| Face::parse(dejavu::sans_condensed::bold(), 0).ok())
        .as_ref()
}

#[cfg(target_family = "wasm")]
pub use self::on_demand::*;

/// A WebAssembly module must load quickly, so it does not include the font. Its host provides the
/// font once a drawing has needed it.
#[cfg(target_family = "wasm")]
mod on_demand {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::{FACE, Face};

    static WAS_MISSED: AtomicBool = AtomicBool::new(false);

    pub(crate) fn face() -> Option<&'static Face<'static>> {
        WAS_MISSED.store(FACE.get().is_none(), Ordering::Relaxed);
        FACE.get()?.as_ref()
    }

    /// Whether something was drawn without the font since the last call. Such a drawing must be
    /// made again.
    pub fn was_missed() -> bool {
        WAS_MISSED.swap(false, Ordering::Relaxed)
    }

    /// Provides the font, as the bytes of DejaVu Sans Condensed Bold.
    pub fn provide(bytes: Vec<u8>) {
        FACE.get_or_init(|| Face::parse(bytes.leak(), 0).ok());
    }
}
