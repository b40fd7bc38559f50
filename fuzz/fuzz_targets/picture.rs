#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if data.starts_with(b"BM") || data.starts_with(b"\x89PNG") {
        teralife_fuzz::read(b"", data);
    }
});
