//! The one lasting copy of each rule table, which is what lets `Rule` be `Copy`. A copy is found by its whole text, so
//! no rule depends on what was read before it.

use std::{
    collections::HashMap,
    sync::{LazyLock, OnceLock},
};

use parking_lot::Mutex;

use super::{TreeRule, built_in};

/// Whether `text` can name a rule: with `.rule` added, it is a file's name on any system and leads out of no folder.
pub fn is_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "_-+.,()'=&~[]{}@%^".contains(c);
    (1..=250).contains(&text.len()) && text.chars().all(is_allowed) && !text.starts_with('.')
}

/// The rule that a file's `text` defines. `place` names the file in error messages, and `shared` is the text whose
/// colours and state names the rule falls back on.
pub fn rule_of(name: &str, text: &str, place: &str, shared: &str) -> Result<&'static TreeRule, String> {
    static COPIES: LazyLock<Mutex<HashMap<[&str; 3], &TreeRule>>> = LazyLock::new(Mutex::default);
    let mut copies = COPIES.lock();
    let known: &HashMap<[&str; 3], &'static TreeRule> = &copies;
    if let Some(&rule) = known.get(&[name, text, shared]) {
        return Ok(rule);
    }
    let mut rule = TreeRule::read(name, text).map_err(|error| format!("{place}, {error}"))?;
    rule.take_looks(shared);
    let rule: &TreeRule = Box::leak(Box::new(rule));
    copies.insert([&rule.name, rule.source.as_deref().unwrap_or_default(), shared.to_owned().leak()], rule);
    Ok(rule)
}

pub fn built_in(name: &str) -> Option<&'static TreeRule> {
    static RULES: [OnceLock<Option<TreeRule>>; built_in::NAMES.len()] = [const { OnceLock::new() }; _];
    let index = built_in::NAMES.iter().position(|known| *known == name)?;
    RULES[index].get_or_init(|| built_in::make(name)).as_ref()
}
