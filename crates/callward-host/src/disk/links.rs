//! Following symlinks.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// The most symlinks that one path may pass through, as on Linux.
const LINK_LIMIT: usize = 40;

/// The absolute `path` with every symlink followed, even one that leads nowhere yet.
pub fn real_path(path: &Path) -> PathBuf {
    follow(PathBuf::new(), path, &mut { LINK_LIMIT })
}

fn follow(mut base: PathBuf, path: &Path, links_left: &mut usize) -> PathBuf {
    for part in path.components() {
        match part {
            Component::ParentDir => drop(base.pop()),
            Component::Normal(name) => {
                base.push(name);
                if *links_left > 0
                    && let Ok(target) = fs::read_link(&base)
                {
                    *links_left -= 1;
                    base.pop();
                    base = follow(base, &target, links_left);
                }
            }
            Component::CurDir => {}
            Component::RootDir | Component::Prefix(_) => base.push(part),
        }
    }
    base
}
