//! Remembers the fastest shape for each adapter and driver.

use std::{collections::BTreeMap, path::PathBuf};

use super::Shape;
use crate::{
    error::{Error, Result},
    folders,
    gpu::Gpu,
    safe_file,
};

fn path() -> Option<PathBuf> {
    Some(folders::config()?.join("tuning.json"))
}

fn key(gpu: &Gpu) -> String {
    format!("{} / {} / {} {}", gpu.info.name, gpu.info.backend, gpu.info.driver, gpu.info.driver_info)
}

fn stored() -> BTreeMap<String, serde_json::Value> {
    path().and_then(|path| serde_json::from_slice(&std::fs::read(path).ok()?).ok()).unwrap_or_default()
}

/// The winner of tuning, if it is still a shape that this version has, or else the default.
pub fn best_shape(gpu: &Gpu) -> Shape {
    let winner = stored().remove(&key(gpu)).and_then(|value| serde_json::from_value(value).ok());
    Shape::candidates(gpu).find(|&shape| Some(shape) == winner).unwrap_or(Shape::default_for(gpu))
}

/// Returns the file that it wrote.
pub fn remember(gpu: &Gpu, shape: Shape) -> Result<PathBuf> {
    let path = path().ok_or_else(|| Error::Refused("there is no folder for settings; set TERALIFE_HOME".into()))?;
    let mut all = stored();
    all.insert(key(gpu), serde_json::json!(shape));
    safe_file::write_json(&path, &all).map(|()| path)
}
