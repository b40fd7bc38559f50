//! Decodes the bytes of text files.

/// Decodes a file's bytes as UTF-8 if they are valid, and otherwise as Windows-1252, which includes Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    let encoding = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    encoding.decode_without_bom_handling(bytes).0.into_owned()
}

#[test]
fn text_that_is_not_unicode_is_windows_1252() {
    assert_eq!([&b"\x93caf\xe9\x94 \x80"[..], "“café” €".as_bytes()].map(decode), ["“café” €"; 2]);
}
