//! A reply that is shown as it arrives.

use napi::{Error, Result};
use napi_derive::napi;

use crate::text::refusal;

/// A reply that is streamed, until its monitor takes it to be judged whole.
#[napi]
pub struct Reply {
    arriving: Option<callward_live::Reply>,
}

#[napi]
impl Reply {
    /// Takes the next piece, and gives the text that may be shown now.
    #[napi(catch_unwind)]
    pub fn push(&mut self, text: String) -> Result<String> {
        Ok(self.arriving.as_mut().ok_or_else(ended)?.push(&text))
    }
}

impl Reply {
    pub(crate) fn new(arriving: callward_live::Reply) -> Self {
        Self { arriving: Some(arriving) }
    }

    pub(crate) fn take(&mut self) -> Result<callward_live::Reply> {
        self.arriving.take().ok_or_else(ended)
    }
}

fn ended() -> Error {
    refusal("this reply has ended: begin another with `stream`")
}
