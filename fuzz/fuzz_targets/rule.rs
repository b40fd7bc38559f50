#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (rule, suffix) = teralife::unstable::rule::split_suffix(text);
    let _ = suffix.map_err(|error| error.to_string());
    if let Ok(rule) = rule.map_err(|error| error.to_string()) {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
});
