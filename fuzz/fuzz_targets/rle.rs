#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| teralife_fuzz::read(b"#C\n", data));
