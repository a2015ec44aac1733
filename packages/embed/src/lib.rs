//! The Ball Sort solver for use inside a game: JSON in, JSON out, through two C functions.
//!
//! `docs/embed.md` describes the request and the reply. Start with [`answer`], which does the work.

#![allow(unsafe_code, reason = "this crate is a foreign interface")]

mod request;

use std::ffi::{CStr, CString, c_char};
use std::panic::catch_unwind;

pub use self::request::answer;
use self::request::{Refusal, refused};

/// Answers a request. The reply must be given to [`puzzlepipe_free`].
///
/// # Safety
///
/// `request` is null, or points to a string that ends with a zero byte and does not change during the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn puzzlepipe_solve(request: *const c_char) -> *mut c_char {
    let reply = if request.is_null() {
        refused(&Refusal::Null)
    } else {
        // SAFETY: it is not null, and the caller promises the rest.
        let request = unsafe { CStr::from_ptr(request) }.to_bytes();
        catch_unwind(|| answer(request)).unwrap_or_else(|_| refused(&Refusal::Panic))
    };
    // JSON escapes every zero byte, so this can't fail.
    CString::new(reply).unwrap_or_default().into_raw()
}

/// Frees a reply. It ignores a null pointer.
///
/// # Safety
///
/// `reply` is null, or was returned by this library, still has its original length, and has not
/// been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn puzzlepipe_free(reply: *mut c_char) {
    if !reply.is_null() {
        // SAFETY: the caller promises that `CString::into_raw` has made it.
        drop(unsafe { CString::from_raw(reply) });
    }
}

/// Room for a request of `length` bytes, since JavaScript can't allocate in a module. It must be given to
/// [`puzzlepipe_free`].
#[cfg(target_family = "wasm")]
#[unsafe(no_mangle)]
pub extern "C" fn puzzlepipe_reserve(length: usize) -> *mut c_char {
    CString::new(vec![b' '; length])
        .unwrap_or_default()
        .into_raw()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_null_pointer_gets_an_error_reply() {
        // SAFETY: null is allowed, and the reply is freed once, after it has been read.
        let text = unsafe {
            let reply = puzzlepipe_solve(std::ptr::null());
            let text = CStr::from_ptr(reply).to_owned();
            puzzlepipe_free(reply);
            puzzlepipe_free(std::ptr::null_mut());
            text
        };
        assert_eq!(text, cr#"{"error":"the request is a null pointer"}"#);
    }
}
