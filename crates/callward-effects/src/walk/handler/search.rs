//! Searches that show a secret although they are given no secret file.

use crate::hole::Flow;
use crate::path;
use crate::program::{Invocation, Role};
use crate::secret::is_secret_variable;
use crate::value::Text;
use crate::walk::Walk;

/// Where people export their keys.
const PROFILES: &str = ".bashrc .bash_profile .profile .zshrc .zshenv .zprofile config.fish";

impl Walk<'_> {
    /// Reads the file or folder that a search is given.
    pub(super) fn search_through(&mut self, written: &str, search: &Invocation) -> Text<'static> {
        let patterns = || search.values(Role::Pattern);
        let has = |start| search.words.iter().any(|word| word.starts_with(start));
        let sees_all =
            search.title == "grep" || has("-uu") || has("--hidden") && has("--no-ignore");
        // Given no file and no input, it searches the current folder.
        let is_here =
            written == "-" && sees_all && search.has(Role::Recursive) && !self.has_input();
        let written = if is_here { "." } else { written };
        let (recursive, start) = (search.has(Role::Recursive), self.log.effects.len());
        // A search of a home directory for passwords is bound to find some.
        let mut content = match recursive && patterns().any(is_secret_variable) {
            true => self.read_all(written),
            false => self.read(written, recursive),
        };
        if listed!(PROFILES, path::name(written)) && patterns().any(asks_for_secrets) {
            self.log.effects[start..].iter_mut().for_each(|effect| effect.secret = true);
            content = content + Flow::SECRET;
        }
        // Unlike its successors, grep also goes through hidden and ignored files.
        let is_limited = |word: &Text| word.starts_with("--include") || word.contains(".env");
        if recursive && sees_all && !search.words.iter().any(is_limited) {
            let settings = format!("{}/.env", self.files.locate(written));
            let lines = self.files.site.host.disk.and_then(|disk| disk.read(&settings));
            let words =
                || patterns().flat_map(|it| it.split(['|', '\\'])).filter(|it| it.len() > 2);
            let shows = |line: &str| words().any(|it| line.contains(it)) && self.shows_secret(line);
            if lines.is_some_and(|lines| lines.lines().any(shows)) {
                content.push(&self.read(&settings, false));
            }
        }
        content
    }
}

fn asks_for_secrets(pattern: &str) -> bool {
    let mut words = pattern.split(|next: char| !next.is_ascii_alphanumeric() && next != '_');
    words.any(|word| is_secret_variable(word) || listed!("KEY TOKEN SECRET", word))
}
