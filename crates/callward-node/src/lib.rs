//! The engine, as the package in `typescript/` loads it. `typescript/src/native.ts` types it.
//!
//! Values cross as JSON text: one `JSON.parse` costs less than a call into Node.js for each field.
//! Every function catches its panics, which would otherwise abort the user's process.
#![cfg(feature = "module")]

pub mod monitor;
pub mod policy;
pub mod reply;
mod text;

use callward_live::wording;
use napi_derive::napi;

/// What the model is given in place of the result of a call that did not run.
#[napi(catch_unwind)]
pub fn blocked(reason: String) -> String {
    wording::blocked(&reason)
}
