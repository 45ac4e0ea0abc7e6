//! Python and JavaScript: a library parses them, `python` and `javascript` turn its tree into
//! `node`s, and `evaluate` and `call` follow their values.

mod call;
mod evaluate;
mod javascript;
mod lowering;
mod node;
mod python;
mod scope;

pub(super) use self::node::Function;
use super::run::Run;
use super::{Language, NESTING};

/// The largest program that is parsed.
const MAX_BYTES: usize = 1 << 20;
/// How deeply nodes may nest.
const MAX_DEPTH: usize = NESTING * 2;

/// Follows `source`, and says whether it was within the limits.
pub(super) fn read(run: &mut Run, source: &str) -> bool {
    source.len() <= MAX_BYTES
        && match run.language {
            Language::Python => python::read(run, source),
            _ => lowering::read(run, source),
        }
}
