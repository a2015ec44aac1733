#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| puzzlepipe_fuzz::document("pack.py", bytes));
