//! What an output's path leads to.

use std::{
    fs, io,
    path::{self, Path, PathBuf},
};

use same_file::Handle;

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether `path` is standard output, a device or a pipe, which can be written to but not replaced or read back.
pub fn is_stream(path: &Path) -> bool {
    path == Path::new("-") || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// The full name of the file that `path` leads to through any links. The file need not exist yet.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
        // The errors for a name that is too long and for a loop of links are returned here too.
        found => return found,
    }
    // `Path` ignores a final separator or dot, but the rename that commits the file would not.
    let text = path.to_string_lossy();
    let names_a_file = !text.strip_suffix('.').unwrap_or(&text).ends_with(path::is_separator);
    let name = path.file_name().filter(|_| names_a_file);
    let name = name.ok_or_else(|| io::Error::other("it is the name of a folder, not of a file"))?;
    match fs::read_link(path) {
        Ok(target) => destination(&folder_of(path).join(target)),
        Err(_) => Ok(fs::canonicalize(folder_of(path))?.join(name)),
    }
}

/// Handles of the existing files that `path` names. For `-` they are standard input and output, however redirected.
fn handles(path: &Path) -> Vec<Handle> {
    let handles = if path == Path::new("-") {
        vec![Handle::stdin(), Handle::stdout()]
    } else if path.is_file() {
        // Only a plain file is opened, since opening a pipe would wait for its other end.
        vec![Handle::from_path(path)]
    } else {
        Vec::new()
    };
    handles.into_iter().flatten().collect()
}

/// Whether two paths name one file, by any kind of link. The file need not exist yet.
pub fn is_same(a: &Path, b: &Path) -> bool {
    if a == Path::new("-") && b == a {
        return false;
    }
    let name = |path: &Path| destination(path).ok().filter(|_| path != Path::new("-"));
    let others = handles(b);
    handles(a).iter().any(|handle| others.contains(handle)) || name(a).is_some_and(|a| Some(a) == name(b))
}
