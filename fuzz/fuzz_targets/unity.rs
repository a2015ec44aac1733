#![no_main]

const HEAD: &[u8] = b"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &1\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| puzzlepipe_fuzz::document(
    "pack.asset",
    &[HEAD, bytes].concat()
));
