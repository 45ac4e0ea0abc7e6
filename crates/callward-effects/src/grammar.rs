//! Parsing with a tree-sitter grammar, at a cost that is linear in the text.

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Tree};

/// How much text the parser is handed at a time.
const CHUNK: usize = 1024;

/// The tree of `text`, or `None` if recovering from its errors takes too long.
pub(crate) fn parse(grammar: &Language, text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(grammar).ok()?;
    // The parser reports after each hundred steps, and sound text takes under five steps a byte.
    let left = Cell::new(500 + text.len() / 4);
    let spend = || {
        left.set(left.get().saturating_sub(1));
        left.get() > 0
    };
    let mut read = |at: usize, _| {
        let end = text.floor_char_boundary(at + CHUNK);
        text.as_bytes().get(at..end).filter(|_| spend()).unwrap_or_default()
    };
    let mut progress =
        |_: &ParseState| if spend() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let options = ParseOptions::new().progress_callback(&mut progress);
    parser.parse_with_options(&mut read, None, Some(options)).filter(|_| left.get() > 0)
}

/// The children of `node` that are more than punctuation or comments.
pub(crate) fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    let is_part = |child: &Node| child.is_error() || !child.is_extra();
    node.named_children(&mut node.walk()).filter(is_part).collect()
}
