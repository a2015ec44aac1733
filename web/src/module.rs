//! The engine in WebAssembly. A worker calls `reserve`, writes a question there, calls `answer`, and
//! reads `length` bytes of the reply. An empty reply asks for the font, which is written in the same
//! way and handed over with `take_font`.
//!
//! Only JSON crosses the boundary, so there is no bindings generator whose version would have to
//! match a program on the build machine.

/// Turns a `cdylib` crate into the WebAssembly module of the static site, with its own plugins. The
/// argument is a `fn(Registry) -> Registry` that adds them. On other targets the macro expands to
/// nothing.
#[macro_export]
macro_rules! web_module {
    ($plugins:expr) => {
        $crate::module_exports!(|question| $crate::module::worker::for_app(question, $plugins));
    };
}

/// The functions of a module whose questions go to `$answer`.
#[doc(hidden)]
#[macro_export]
macro_rules! module_exports {
    ($answer:expr) => {
        #[cfg(target_family = "wasm")]
        #[allow(
            unsafe_code,
            reason = "these are the module's only symbols, so their names can't clash"
        )]
        const _: () = {
            #[unsafe(no_mangle)]
            extern "C" fn reserve(bytes: usize) -> *mut u8 {
                $crate::module::worker::reserve(bytes)
            }

            #[unsafe(no_mangle)]
            extern "C" fn answer() -> *const u8 {
                $crate::module::worker::answer($answer)
            }

            #[unsafe(no_mangle)]
            extern "C" fn take_font() {
                $crate::module::worker::take_font()
            }

            #[unsafe(no_mangle)]
            extern "C" fn length() -> usize {
                $crate::module::worker::length()
            }
        };
    };
}

#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "`now` takes and gives no pointer")]
pub mod worker {
    use std::cell::RefCell;
    use std::fmt::Display;
    use std::sync::OnceLock;
    use std::time::Duration;

    use puzzlepipe_api::{Host, Registry};
    use puzzlepipe_pictures::font;
    use serde_json::json;

    use crate::{Handler, Refusal};

    /// The memory cap of one worker. Phones kill a tab that takes much more.
    pub const MEMORY: u64 = 768 << 20;

    static REGISTRY: OnceLock<Registry> = OnceLock::new();

    thread_local! {
        /// The question, and then its reply.
        static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    }

    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// Milliseconds since the worker began.
        safe fn now() -> f64;
    }

    /// A host with a clock, and nothing else.
    pub struct Worker;

    impl Host for Worker {
        fn now(&self) -> Duration {
            Duration::try_from_secs_f64(now() / 1000.0).unwrap_or_default()
        }
    }

    /// The address of room for a question of this many bytes.
    pub fn reserve(bytes: usize) -> *mut u8 {
        MESSAGE.set(vec![0; bytes]);
        MESSAGE.with_borrow_mut(Vec::as_mut_ptr)
    }

    /// Answers a question of the app.
    pub fn for_app(question: &[u8], plugins: fn(Registry) -> Registry) -> Result<String, Refusal> {
        let registry = REGISTRY.get_or_init(|| plugins(puzzlepipe_engine::without_config()));
        let handler = Handler {
            registry,
            host: &Worker,
            memory: MEMORY,
            searches: None,
        };
        handler.answer(question)
    }

    /// Has `answerer` answer the question, and gives the address of the reply.
    pub fn answer<E: Display>(answerer: fn(&[u8]) -> Result<String, E>) -> *const u8 {
        let reply = answerer(&MESSAGE.take())
            .unwrap_or_else(|error| json!({"error": error.to_string()}).to_string());
        MESSAGE.set(if font::was_missed() {
            Vec::new()
        } else {
            reply.into_bytes()
        });
        MESSAGE.with_borrow(Vec::as_ptr)
    }

    /// Takes what was written in place of a question as the font.
    pub fn take_font() {
        font::provide(MESSAGE.take());
    }

    /// The bytes of the reply.
    pub fn length() -> usize {
        MESSAGE.with_borrow(Vec::len)
    }
}
