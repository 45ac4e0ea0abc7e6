//! Work on all cores, with the results in input order and a bounded amount in memory.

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

/// Applies `work` to a batch of items at a time, while the next batch is read.
pub(crate) fn batches<I: Send, T: Send>(
    items: impl Iterator<Item = I> + Send,
    size: fn(&I) -> usize,
    work: impl Fn(I) -> T + Sync,
) -> impl Iterator<Item = Vec<T>> {
    /// What an item is taken to cost in memory beyond its text.
    const OVERHEAD: usize = 128;
    let threads = rayon::current_num_threads();
    let budget = threads.clamp(2, 8) << 20;
    let mut items = items.fuse();
    let mut read = move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        // Long records get more room, so that each thread has one.
        while (bytes < budget || (batch.len() < threads && bytes < 2 * budget))
            && let Some(item) = items.next()
        {
            bytes += size(&item) + OVERHEAD;
            batch.push(item);
        }
        batch
    };
    let mut ahead = None;
    std::iter::from_fn(move || {
        let batch = ahead.take().unwrap_or_else(&mut read);
        if batch.is_empty() {
            return None;
        }
        let work = &work;
        let (next, results) = rayon::join(&mut read, || batch.into_par_iter().map(work).collect());
        ahead = Some(next);
        Some(results)
    })
}
