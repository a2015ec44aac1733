#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = puzzlepipe::Pipeline::from_toml(text, ".", &puzzlepipe::builtin());
});
