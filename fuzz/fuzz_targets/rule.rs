#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (rule, suffix) = teralife_formats::rule_search::split_suffix(text);
    let _ = suffix.map_err(|error| error.to_string());
    if let Ok(rule) = rule.map_err(|error| error.to_string()) {
        assert_eq!(teralife_formats::rule_search::split_suffix(&rule.to_string()).0, Ok(rule));
    }
});
