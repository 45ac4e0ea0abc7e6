//! The administrator's policy, if there is one.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use callward_core::Layers;
use callward_formats::policy::Files;
use callward_host::lookup;

use super::{Report, Status};

pub(super) fn check(report: &mut Report) {
    let Some(file) = lookup::system() else { return };
    let layers = Layers { system: Some(&file), user: &file, ..Layers::default() };
    let policy = match layers.load(&Files) {
        Ok(policy) => policy,
        Err(error) => {
            let advice = "every call is refused until an administrator repairs this";
            return report.add(Status::Fault, format!("{error}\n{advice}"));
        }
    };
    let (all, locked) = (policy.rules(), policy.rules().iter().filter(|rule| rule.is_locked()));
    report.add(Status::Ok, format!("{file} locks {} of its {} rules", locked.count(), all.len()));
    for file in policy.files().iter().chain([&file]).collect::<BTreeSet<_>>() {
        if let Some(open) = Path::new(file).ancestors().find(|path| is_open_to_users(path)) {
            let open = open.display();
            report.add(
                Status::Note,
                format!("{open} is not root's alone, so users can change {file}"),
            );
        }
    }
}

/// Whether anyone but root can write to `path`. In a sticky folder, they cannot replace what is root's.
fn is_open_to_users(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| {
        let is_writable = it.mode() & 0o002 != 0 || (it.mode() & 0o020 != 0 && it.gid() != 0);
        it.uid() != 0 || (is_writable && !(it.is_dir() && it.mode() & 0o1000 != 0))
    })
}
