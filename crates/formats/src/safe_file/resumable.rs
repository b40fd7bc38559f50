//! The rows of a long job, with a bookmark beside them that lets the same job go on after an interruption.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Serialize, de::DeserializeOwned};

use super::{RowFile, check_writable, is_stream, rows::Kept, write_json};
use crate::{Error, Result};

/// The extensions that a bookmark has while its job goes on, and afterwards.
const UNFINISHED: &str = "resume";
const FINISHED: &str = "done";

/// The settings that decide a job's rows, which are saved beside the rows.
pub trait Bookmark: Serialize + DeserializeOwned + PartialEq {
    /// What the user calls such a job.
    const JOB: &str;
    /// Whether the bookmark stays when the job is done, as it must if the rows do not say which job made them.
    const STAYS: bool;

    /// Reads the bookmark of the job whose rows are at `output`, if there is one.
    fn left_beside(output: &Path) -> Option<Self> {
        let path = output.with_added_extension(if is_unfinished(output) { UNFINISHED } else { FINISHED });
        serde_json::from_slice(&fs::read(path).ok().filter(|_| output.is_file())?).ok()
    }
}

pub fn is_unfinished(output: &Path) -> bool {
    output.with_added_extension(UNFINISHED).exists()
}

/// Removes the bookmark of rows that are being replaced.
pub fn forget_job(output: &Path) -> Result<()> {
    for path in [UNFINISHED, FINISHED].map(|extension| output.with_added_extension(extension)) {
        if path.is_file() && !is_stream(output) {
            fs::remove_file(&path).map_err(|cause| Error::Io(cause).in_file("write", &path))?;
        }
    }
    Ok(())
}

/// How a row that an earlier attempt left relates to the present job.
#[derive(PartialEq)]
pub enum EarlierRow {
    /// The row completes a part of the job. Any rows after the last such row are dropped.
    EndsPart,
    WithinPart,
    /// The present job would not have written this row at this place.
    Foreign,
}

pub struct ResumableRows {
    pub file: RowFile,
    /// The number of rows kept from earlier attempts.
    pub done: u64,
    /// The path of the rows' file, or `None` for a stream.
    output: Option<PathBuf>,
    keeps_bookmark: bool,
}

impl ResumableRows {
    /// Starts a job afresh, replacing any file at `path`.
    pub fn start<B: Bookmark>(path: &Path, header: &'static [&'static str], job: &B) -> Result<Self> {
        check_bookmark(path)?;
        Self::with_bookmark(RowFile::lock(path, header)?.go_on_after(&Kept::default())?, 0, path, job)
    }

    /// Resumes after the rows of an earlier attempt at the same job, and refuses a file that has any other rows.
    pub fn go_on<B: Bookmark>(
        path: &Path,
        header: &'static [&'static str],
        job: &B,
        mut judge: impl FnMut(&str) -> EarlierRow,
    ) -> Result<Self> {
        check_bookmark(path)?;
        let found = RowFile::lock(path, header)?;
        let mut rows = 0;
        let mut whole = 0;
        let mut is_foreign = false;
        let read = found.rows_while(|row| {
            rows += 1;
            match judge(row) {
                EarlierRow::EndsPart => whole = rows,
                EarlierRow::WithinPart => {}
                EarlierRow::Foreign => is_foreign = true,
            }
            !is_foreign
        })?;
        if is_foreign || !read.has_header() {
            return Err(Error::OtherJob { path: path.into(), job: B::JOB });
        }
        let mut numbers = 1..;
        let kept = found.rows_while(|_| numbers.next() <= Some(whole))?;
        Self::with_bookmark(found.go_on_after(&kept)?, kept.rows, path, job)
    }

    /// Syncs the rows' file and only then writes the bookmark, so that a bookmark never vouches for another job's rows.
    fn with_bookmark<B: Bookmark>(mut file: RowFile, done: u64, path: &Path, job: &B) -> Result<Self> {
        file.sync()?;
        let output = (!is_stream(path)).then(|| path.to_owned());
        if let Some(output) = &output {
            write_json(&output.with_added_extension(UNFINISHED), job)?;
            // A failure is harmless: a finished bookmark is seldom there, and is ignored beside an unfinished one.
            let _: io::Result<()> = fs::remove_file(output.with_added_extension(FINISHED));
        }
        Ok(Self { file, done, output, keeps_bookmark: B::STAYS })
    }

    /// Marks the job as done. Without this call the job can be resumed later.
    pub fn finish(mut self) -> Result<()> {
        self.file.sync()?;
        let Some(output) = &self.output else { return Ok(()) };
        if !self.keeps_bookmark {
            return forget_job(output);
        }
        let [unfinished, finished] = [UNFINISHED, FINISHED].map(|extension| output.with_added_extension(extension));
        fs::rename(unfinished, &finished).map_err(|cause| Error::Io(cause).in_file("write", finished))
    }
}

fn check_bookmark(output: &Path) -> Result<()> {
    if is_stream(output) { Ok(()) } else { check_writable(&output.with_added_extension(UNFINISHED)) }
}
