//! Work on all cores, with the results in input order and a bounded amount in memory.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::{InputError, Record};

/// The stack of a thread that judges calls. The shell parser recurses, so it is a main thread's.
pub const STACK: usize = 8 << 20;

/// Applies `work` to each record on all cores, and gives the results in input order.
pub fn parse_all<T: Send>(
    records: impl Iterator<Item = Result<Record, InputError>> + Send,
    work: impl Fn(Record) -> Result<T, InputError> + Sync,
) -> impl Iterator<Item = Result<T, InputError>> {
    let size = |record: &Result<Record, _>| record.as_ref().map_or(0, |record| record.text.len());
    batches(records, size, move |record| record.and_then(&work)).flatten()
}

/// Applies `work` to a batch of items at a time.
///
/// Each thread reads a share that fits its cache, works on it and comes back for more, so no thread
/// waits for another until the batch ends.
pub(crate) fn batches<I: Send, T: Send>(
    items: impl Iterator<Item = I> + Send,
    size: fn(&I) -> usize,
    work: impl Fn(I) -> T + Sync,
) -> impl Iterator<Item = Vec<T>> {
    /// What an item is taken to cost in memory beyond its text.
    const OVERHEAD: usize = 128;
    const SHARE: usize = 32 << 10;
    const BATCH: usize = 8 << 20;
    let threads = rayon::current_num_threads();
    let mut items = items.fuse();
    std::iter::from_fn(move || {
        let reading = Mutex::new((&mut items, 0));
        let read = || {
            let (items, bytes) = &mut *reading.lock().unwrap_or_else(PoisonError::into_inner);
            let (start, mut share) = (*bytes, Vec::new());
            while *bytes < BATCH.min(start + SHARE)
                && let Some(item) = items.next()
            {
                *bytes += size(&item) + OVERHEAD;
                share.push(item);
            }
            (!share.is_empty()).then_some((start, share))
        };
        let work_on = |(start, share): (_, Vec<I>)| (start, share.into_iter().map(&work).collect());
        let each_thread = (0..threads).into_par_iter().with_max_len(1);
        let mut done: Vec<(usize, Vec<T>)> =
            each_thread.flat_map_iter(|_| std::iter::from_fn(read).map(work_on)).collect();
        done.sort_unstable_by_key(|(start, _)| *start);
        (!done.is_empty()).then(|| done.into_iter().flat_map(|(_, results)| results).collect())
    })
}
