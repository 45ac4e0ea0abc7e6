//! Bounding how deep a Python program's tree can be, before it is parsed.

use ruff_python_ast::token::TokenKind as Token;
use ruff_python_parser::{Mode, lexer};

use super::MAX_DEPTH;

/// The most operators, keywords and brackets that may lie on top of each other.
const MAX_LEVELS: usize = 8192;
/// The library checks and frees its tree by recursion, with at most this much stack for a level.
const STACK_FOR_LEVEL: usize = 2048;

/// Runs `parse` on a stack that the tree of `source` fits, unless that could be too deep.
pub(super) fn with_room<T>(source: &str, parse: impl FnOnce() -> T) -> Option<T> {
    let levels = Some(levels(source)).filter(|&levels| levels <= MAX_LEVELS)?;
    let room = levels.max(MAX_DEPTH) * STACK_FOR_LEVEL;
    Some(stacker::maybe_grow(room, room + (1 << 20), parse))
}

/// A statement, or what stands in one pair of brackets.
#[derive(Default)]
struct Group {
    /// Its own operators and keywords.
    own: usize,
    /// The levels of the deepest group in it.
    inner: usize,
}

/// No less than the depth of the tree of `source`.
pub(super) fn levels(source: &str) -> usize {
    let mut lexer = lexer::lex(source, Mode::Module);
    let (mut group, mut around) = (Group::default(), Vec::<Group>::new());
    let (mut most, mut indents) = (0, 0_usize);
    loop {
        match lexer.next_token() {
            Token::EndOfFile => break,
            Token::Name | Token::Int | Token::Float | Token::String | Token::Comma => {}
            Token::Colon | Token::Comment | Token::NonLogicalNewline => {}
            Token::Indent => indents += 1,
            Token::Dedent => indents = indents.saturating_sub(1),
            Token::Newline if around.is_empty() => {
                most = most.max(indents + group.own + group.inner);
                group = Group::default();
            }
            Token::Lpar | Token::Lsqb | Token::Lbrace => around.push(std::mem::take(&mut group)),
            Token::Rpar | Token::Rsqb | Token::Rbrace if let Some(outer) = around.pop() => {
                let inner = outer.inner.max(group.own + group.inner + 1);
                group = Group { own: outer.own + 1, inner };
            }
            _ => group.own += 1,
        }
    }
    let unclosed = around.iter().chain([&group]).map(|it| it.own + it.inner + 1);
    most.max(indents + unclosed.sum::<usize>())
}
