//! The files that a patch touches, in Codex's format or as a unified diff.

use crate::value::Text;
use crate::walk::{Change, Walk};

impl Walk<'_> {
    pub(crate) fn patch(&mut self, text: &Text) {
        let mut lines = text.lines().peekable();
        let mut previous = "";
        while let Some(line) = lines.next() {
            let header = line.trim().strip_prefix("*** ").and_then(|header| header.split_once(':'));
            let unified = line.strip_prefix("+++ ").filter(|_| previous.starts_with("--- "));
            let (change, path) = match (header, unified) {
                (Some(("Add File" | "Move to", path)), _) => (Some(Change::Replace), path.trim()),
                (Some(("Update File", path)), _) => (Some(Change::Edit), path.trim()),
                (Some(("Delete File", path)), _) => (None, path.trim()),
                (_, Some("/dev/null")) => (None, diff_path(&previous[4..])),
                (_, Some(path)) => (Some(Change::Edit), diff_path(path)),
                _ => {
                    previous = line;
                    continue;
                }
            };
            self.blame(line);
            let body = std::iter::from_fn(|| {
                lines.next_if(|line| {
                    !line.trim_start().starts_with("*** ") && !line.starts_with("--- ")
                })
            });
            let added = body.filter_map(|line| line.strip_prefix('+'));
            let added = Text::join(added.map(|line| text.part(line) + "\n"), "");
            match change {
                Some(change) => self.change(path, change, &added),
                None => self.delete(path, false),
            }
            if lines.peek().is_some_and(|next| next.starts_with("*** Move to")) {
                self.files.move_away(&mut self.log, path, true);
            }
        }
    }
}

/// The path in a `---` or `+++` line, without git's prefix or a timestamp.
fn diff_path(label: &str) -> &str {
    let path = label.split('\t').next().unwrap_or(label);
    path.strip_prefix("a/").or(path.strip_prefix("b/")).unwrap_or(path)
}
