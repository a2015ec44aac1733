//! The engine in WebAssembly. A worker calls [`reserve`], writes a question there, calls [`answer`],
//! and reads [`length`] bytes of the reply.
//!
//! Only JSON crosses, so no generator of bindings is needed, whose version would have to match a
//! program on the builder's machine.

#![cfg(target_arch = "wasm32")]
#![expect(
    unsafe_code,
    reason = "these are the module's only symbols, so their names can't clash, and `now` takes and gives no pointer"
)]

use std::cell::RefCell;
use std::sync::LazyLock;
use std::time::Duration;

use puzzlepipe_api::{Host, Registry};
use puzzlepipe_engine::app::Desk;

/// Phones end a tab that takes much more.
const MEMORY: u64 = 768 << 20;

static REGISTRY: LazyLock<Registry> = LazyLock::new(puzzlepipe_engine::games_and_formats);

thread_local! {
    /// The question, and then its reply.
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since the worker began.
    safe fn now() -> f64;
}

struct Worker;

impl Host for Worker {
    fn now(&self) -> Duration {
        Duration::try_from_secs_f64(now() / 1000.0).unwrap_or_default()
    }
}

/// The address of room for a question of this many bytes.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(bytes: usize) -> *mut u8 {
    MESSAGE.set(vec![0; bytes]);
    MESSAGE.with_borrow_mut(Vec::as_mut_ptr)
}

/// Answers the question, and gives the address of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> *const u8 {
    let desk = Desk {
        registry: &REGISTRY,
        host: &Worker,
        memory: MEMORY,
        time_limit: None,
    };
    let reply = desk
        .answer(&MESSAGE.take())
        .unwrap_or_else(|refusal| serde_json::json!({"error": refusal.to_string()}).to_string());
    MESSAGE.set(reply.into_bytes());
    MESSAGE.with_borrow(Vec::as_ptr)
}

/// The bytes of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn length() -> usize {
    MESSAGE.with_borrow(Vec::len)
}
