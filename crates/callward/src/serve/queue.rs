//! Requests for one conversation wait in line here, where they hold no thread.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::http::StatusCode;
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};
use tokio::time::timeout;

use super::request::Refusal;

/// The most requests in one line: well under the limit on connections, so that others find room.
const LENGTH: usize = 256;
const PATIENCE: Duration = Duration::from_secs(10);

/// Each line with its length, by conversation.
type ByConversation = HashMap<String, (Arc<AsyncMutex<()>>, usize)>;

/// A line for each conversation that has a request in progress.
#[derive(Clone, Default)]
pub(super) struct Queues(Arc<Mutex<ByConversation>>);

/// A place in a line, until it is dropped.
pub(super) struct QueuePlace {
    queues: Queues,
    conversation: String,
    _at_head: Option<OwnedMutexGuard<()>>,
}

impl Queues {
    /// Waits until the earlier requests for `conversation` are done.
    pub(super) async fn wait(&self, conversation: &str) -> Result<QueuePlace, Refusal> {
        let busy = |cause| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, cause);
        let (line, length) = {
            let mut lines = self.lines();
            let entry = lines.entry(conversation.to_owned()).or_default();
            entry.1 += 1;
            entry.clone()
        };
        let mut place = QueuePlace {
            queues: self.clone(),
            conversation: conversation.to_owned(),
            _at_head: None,
        };
        if length > LENGTH {
            return Err(busy("too many requests are waiting for this conversation"));
        }
        let head = timeout(PATIENCE, line.lock_owned()).await;
        place._at_head = Some(head.map_err(|_| busy("this conversation is held up"))?);
        Ok(place)
    }

    fn lines(&self) -> MutexGuard<'_, ByConversation> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for QueuePlace {
    fn drop(&mut self) {
        let mut lines = self.queues.lines();
        match lines.get_mut(&self.conversation) {
            Some((_, length @ 2..)) => *length -= 1,
            _ => drop(lines.remove(&self.conversation)),
        }
    }
}
