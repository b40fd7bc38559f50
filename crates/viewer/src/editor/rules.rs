//! Turning History on and off, and taking in a rule's table.

use std::{fs, path::Path};

use teralife_core::{
    Progress, Rule,
    rule::{marked::Marks, tree::name_in},
};
use teralife_formats::{Error as FileError, rule_search, safe_file};

use super::{Editor, Effect};
use crate::{Error, Result};

pub(super) fn is_rule_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rule"))
}

/// Reads the file's text, if `path` names a `.rule` file.
pub(super) fn rule_file_at(path: &Path) -> Result<Option<String>> {
    if !is_rule_file(path) {
        return Ok(None);
    }
    Ok(rule_search::read_text(path).map(Some).map_err(|cause| FileError::Io(cause).in_file("read", path))?)
}

/// Finds a rule's table in `text`, from `@RULE` on. A table that follows a pattern belongs to it, and is not given.
pub(super) fn rule_file_in(text: &str) -> Option<&str> {
    let start = text.find("@RULE").filter(|&start| !text[..start].lines().any(teralife_formats::is_rle_header))?;
    Some(&text[start..]).filter(|file| name_in(file).is_some())
}

impl Editor {
    pub(super) fn toggle_history(&mut self, progress: &Progress) -> Result<()> {
        let rule = self.spec().rule;
        let marks = if rule.leaves_trails() { None } else { Some(Marks::History) };
        let toggled = rule.with_marks(marks).filter(|_| rule.marks() != Some(Marks::Investigator));
        self.set_rule(toggled.ok_or(Error::NoHistory { rule })?, None, progress)
    }

    pub(super) fn offer_rule(&mut self, file: &str) {
        let name = teralife_core::text::printable(name_in(file).unwrap_or_default());
        self.effects.push(Effect::OfferRule { name, file: file.into() });
    }

    /// Switches the board to the rule whose table is `file`, and keeps the table in `folder`.
    pub(super) fn install_rule(&mut self, file: &str, folder: &Path, progress: &Progress) -> Result<()> {
        let rule = Rule::of_file_text(None, file, "its table")
            .map_err(|cause| FileError::Pattern { place: "the rule".into(), cause })?;
        self.set_rule(rule, None, progress)?;
        fs::create_dir_all(folder).map_err(|cause| FileError::Io(cause).in_file("write", folder))?;
        safe_file::write(&folder.join(format!("{rule}.rule")), |stream| Ok(stream.write_all(file.as_bytes())?))?;
        self.notify(format!("installed {rule}"));
        Ok(())
    }
}
