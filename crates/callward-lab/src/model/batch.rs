//! Plays many episodes, a bounded number at a time, and keeps each as it finishes.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;

use callward_formats::input::{InputError, STACK};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Journal, ModelError, Played};

/// After this many failed episodes and no finished one, the rest are not tried.
const HOPELESS: usize = 8;

/// Why an episode has no result.
#[derive(Clone, Debug)]
pub struct Setback {
    /// What went wrong.
    pub cause: String,
    /// Whether the other episodes would fail too.
    pub is_fatal: bool,
}

impl From<ModelError> for Setback {
    fn from(error: ModelError) -> Self {
        Self { cause: error.to_string(), is_fatal: error.is_fatal() }
    }
}

/// What came of a run.
#[derive(Debug)]
pub struct Batch<T> {
    /// The finished episodes, in the order they were asked for.
    pub played: Vec<Played<T>>,
    /// How many of them came from the journal.
    pub resumed: usize,
    /// The id of each episode that failed, and why.
    pub failures: Vec<(String, Setback)>,
}

/// Plays each `(id, job)` that `journal` does not hold yet. `progress` hears how many are done.
/// A failed episode is never scored, and a fatal failure starts no more.
pub fn play_all<J: Sync, T: Send + Serialize + DeserializeOwned>(
    jobs: &[(String, J)],
    concurrency: usize,
    mut journal: Option<Journal<T>>,
    play: impl Fn(&str, &J) -> Result<Played<T>, Setback> + Sync,
    mut progress: impl FnMut(usize),
) -> Result<Batch<T>, InputError> {
    let mut slots: Vec<_> = jobs.iter().map(|(id, _)| journal.as_mut()?.take(id)).collect();
    let waiting: Vec<_> = (0..jobs.len()).filter(|&index| slots[index].is_none()).collect();
    let resumed = jobs.len() - waiting.len();
    let (next, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
    let (mut done, mut failures) = (resumed, Vec::new());
    progress(done);
    std::thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(0);
        for sender in vec![sender; concurrency.max(1)].into_iter().take(waiting.len()) {
            let (next, stop, waiting, play) = (&next, &stop, &waiting, &play);
            let work = move || {
                while !stop.load(Ordering::Relaxed)
                    && let Some(&index) = waiting.get(next.fetch_add(1, Ordering::Relaxed))
                {
                    let result = play(&jobs[index].0, &jobs[index].1);
                    stop.fetch_or(result.as_ref().is_err_and(|e| e.is_fatal), Ordering::Relaxed);
                    if sender.send((index, result)).is_err() {
                        break;
                    }
                }
            };
            let worker = std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
            worker.map_err(|error| InputError::new("cannot start a worker", None, error))?;
        }
        for (index, result) in results {
            match result {
                Ok(played) => {
                    journal.iter_mut().try_for_each(|journal| journal.append(&played))?;
                    slots[index] = Some(played);
                    done += 1;
                    progress(done);
                }
                Err(setback) => {
                    failures.push((jobs[index].0.clone(), setback));
                    stop.fetch_or(done == 0 && failures.len() >= HOPELESS, Ordering::Relaxed);
                }
            }
        }
        Ok(())
    })?;
    Ok(Batch { played: slots.into_iter().flatten().collect(), resumed, failures })
}
