//! Files and folders that only the user can read.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

/// Opens `path`, creating it and its folders if need be.
pub fn create(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    options.create(true).mode(0o600);
    match (options.open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            create_folder(folder)?;
            options.open(path)
        }
        (opened, _) => opened,
    }
}

/// Makes `folder`, and those above it, if need be.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Gives `path` new content in one step, and returns the new file, locked.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<File> {
    let draft = path.with_added_extension(std::process::id().to_string());
    let mut file = create(&draft, File::options().write(true).truncate(true))?;
    let placed =
        file.lock().and_then(|()| file.write_all(content)).and_then(|()| fs::rename(&draft, path));
    if placed.is_err() {
        // A draft that stays behind is pruned with age.
        let _ = fs::remove_file(&draft);
    }
    placed.map(|()| file)
}
