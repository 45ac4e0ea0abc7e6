//! SQL as statements of tokens, so that strings and comments are never read as code.

use squawk_lexer::{LiteralKind, TokenKind};

use crate::list::is_listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword or a bare name.
    Word,
    /// A name in double quotes.
    Quoted,
    Number,
    String,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'s> {
    pub(super) kind: Kind,
    /// As written, with any quotes.
    pub(super) text: &'s str,
    /// How many parentheses it is in. A parenthesis is outside itself.
    pub(super) depth: u32,
    pub(super) starts_line: bool,
}

impl<'s> Token<'s> {
    pub(super) fn is_any(&self, words: &str) -> bool {
        is_listed(words, self.text)
    }

    /// What stands between the quotes of a string or name.
    pub(super) fn content(&self) -> &'s str {
        let quote = match self.text.strip_prefix('$').and_then(|rest| rest.find('$')) {
            Some(tag) => &self.text[..tag + 2],
            None if self.kind == Kind::Quoted => "\"",
            None => "'",
        };
        let inside = self.text.split_once(quote).map_or(self.text, |(_, inside)| inside);
        inside.strip_suffix(quote).unwrap_or(inside)
    }
}

/// The statements of `text`, one at a time.
pub(super) fn statements(text: &str) -> impl Iterator<Item = Vec<Token<'_>>> {
    let mut rest = text;
    std::iter::from_fn(move || (!rest.is_empty()).then(|| next_statement(&mut rest)))
        .filter(|tokens| !tokens.is_empty())
}

fn next_statement<'s>(rest: &mut &'s str) -> Vec<Token<'s>> {
    let (mut tokens, mut depth, mut starts_line) = (Vec::new(), 0u32, true);
    for lexed in squawk_lexer::tokenize(rest) {
        let (text, after) = rest.split_at_checked(lexed.len as usize).unwrap_or((rest, ""));
        *rest = after;
        let kind = match lexed.kind {
            TokenKind::Semi => return tokens,
            TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment { .. } => {
                starts_line |= text.contains('\n');
                continue;
            }
            TokenKind::Backtick => continue,
            // SQL Server's tools end a batch with this line.
            TokenKind::Ident if starts_line && text == "go" => return tokens,
            // A client's own command, such as `\c shop` or `.mode csv`, ends with its line.
            TokenKind::Unknown | TokenKind::Dot
                if text == "\\" && starts_line || text == "." && tokens.is_empty() =>
            {
                *rest = &after[after.find(['\n', ';']).unwrap_or(after.len())..];
                return tokens;
            }
            TokenKind::Ident => Kind::Word,
            TokenKind::QuotedIdent { .. } => Kind::Quoted,
            TokenKind::Literal { kind: LiteralKind::Int { .. } | LiteralKind::Numeric { .. } } => {
                Kind::Number
            }
            TokenKind::Literal { .. } => Kind::String,
            _ => Kind::Sign,
        };
        depth = depth.saturating_sub(u32::from(text == ")"));
        tokens.push(Token { kind, text, depth, starts_line: std::mem::take(&mut starts_line) });
        depth += u32::from(text == "(");
    }
    *rest = "";
    tokens
}

/// `text` with MySQL's escapes and comments in standard form, if it has any.
pub(super) fn as_mysql_reads(text: &str) -> Option<String> {
    let lines = text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with('#'));
    let mut plain: String = lines.collect();
    for escape in ["\\\\", "\\'", "\\\""] {
        plain = plain.replace(escape, "  ");
    }
    // It runs what a comment that starts with `!` holds.
    let mut pieces = plain.split("/*!");
    let mut opened = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let code = piece.trim_start_matches(|next: char| next.is_ascii_digit());
        opened.extend([" ", &code.replacen("*/", " ", 1)]);
    }
    (opened != text).then_some(opened)
}
