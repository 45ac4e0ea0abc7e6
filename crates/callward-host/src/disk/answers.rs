//! What git has said during one event, so that a call on a thousand files starts it only a few times.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::git::{self, Change};

/// After this many paths, git is asked about a whole repository, which is slower once.
const SINGLE_PATHS: usize = 3;
/// Once git has taken this long it is asked no more, which keeps the hook within its deadline.
const GIT_BUDGET: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Answers {
    changes: Vec<Answer<Vec<Change>>>,
    tracked: Vec<Answer<HashSet<PathBuf>>>,
    spent: Duration,
}

/// What git listed at or under `path`, unless it failed.
struct Answer<T> {
    repository: PathBuf,
    path: PathBuf,
    listed: Option<T>,
}

impl Answers {
    /// The files at or under `path` that differ from what the repository in `root` holds.
    pub(super) fn changes(&mut self, root: &Path, path: &Path) -> Option<Vec<Change>> {
        let all = kept(&mut self.changes, &mut self.spent, root, path, git::uncommitted)?;
        Some(all.iter().filter(|change| change.file.starts_with(path)).cloned().collect())
    }

    pub(super) fn tracked(&mut self, root: &Path, path: &Path) -> Option<HashSet<PathBuf>> {
        let all = kept(&mut self.tracked, &mut self.spent, root, path, git::tracked)?;
        if path.is_file() {
            return Some(all.get(path).cloned().into_iter().collect());
        }
        Some(all.iter().filter(|file| file.starts_with(path)).cloned().collect())
    }

    /// Asks git something that is not worth keeping, if there is still time.
    pub(super) fn ask<T>(&mut self, question: impl FnOnce() -> Option<T>) -> Option<T> {
        timed(&mut self.spent, question)
    }
}

fn timed<T>(spent: &mut Duration, question: impl FnOnce() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    let answer = (*spent < GIT_BUDGET).then(question).flatten();
    *spent += start.elapsed();
    answer
}

/// An answer that covers `path`, from `answers` or else from `list`.
fn kept<'a, T>(
    answers: &'a mut Vec<Answer<T>>,
    spent: &mut Duration,
    root: &Path,
    path: &Path,
    list: fn(&Path, &Path) -> Option<T>,
) -> Option<&'a T> {
    let covers = |answer: &&Answer<T>| answer.repository == root && path.starts_with(&answer.path);
    if !answers.iter().any(|answer| covers(&answer)) {
        let asked = if answers.len() < SINGLE_PATHS { path } else { root };
        let listed = timed(spent, || list(root, asked));
        answers.push(Answer { repository: root.into(), path: asked.into(), listed });
    }
    answers.iter().find(covers)?.listed.as_ref()
}
