#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| assert!(
    puzzlepipe_embed::answer(bytes).starts_with('{')
));
