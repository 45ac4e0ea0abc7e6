//! The disk during one event, so that a call on a thousand files starts git only a few times.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use callward_core::Disk;
use callward_formats::disk::{RealDisk, repository};

/// After this many paths in one repository, git is asked about all of it, which is slower once.
const SINGLE_PATHS: usize = 3;
/// Once git has taken this long it is asked no more, which keeps the hook within its deadline.
const GIT_BUDGET: Duration = Duration::from_secs(2);

/// The real disk, with git's answers kept. They go stale, so make one for each event.
#[derive(Default)]
pub(crate) struct Glance(Mutex<Asked>);

#[derive(Default)]
struct Asked {
    /// By repository: each path that git was asked about, and the uncommitted files there.
    answers: HashMap<PathBuf, Vec<Answer>>,
    spent: Duration,
}

type Answer = (PathBuf, Option<Vec<String>>);

impl Disk for Glance {
    fn resolve(&self, path: &str) -> Option<String> {
        RealDisk.resolve(path)
    }

    fn exists(&self, path: &str) -> bool {
        RealDisk.exists(path)
    }

    fn uncommitted(&self, path: &str) -> Option<Vec<String>> {
        let path = Path::new(path);
        let root = repository(path)?;
        let Asked { answers, spent } = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let answers = answers.entry(root.to_owned()).or_default();
        let covers = |(asked, _): &Answer| path.starts_with(asked);
        if !answers.iter().any(covers) && *spent < GIT_BUDGET {
            let asked = if answers.len() < SINGLE_PATHS { path } else { root };
            let start = Instant::now();
            answers.push((asked.to_owned(), RealDisk.uncommitted(asked.to_str()?)));
            *spent += start.elapsed();
        }
        let files = answers.iter().find(|answer| covers(answer))?.1.as_ref()?;
        Some(files.iter().filter(|file| Path::new(file).starts_with(path)).cloned().collect())
    }
}
