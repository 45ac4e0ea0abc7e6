//! Ruby, Perl and PHP one-liners, read token by token whatever their syntax errors.

mod expression;
mod lexer;
mod quote;

use std::collections::BTreeMap;

pub(super) use self::lexer::BACKTICKS;
use self::lexer::{Token, tokenize};
use super::run::Run;
use super::value::{Item, Shape, Value};
use super::{Language, NESTING};

/// Follows `source`, and says whether it was within the limits.
pub(super) fn read(run: &mut Run, source: &str) -> bool {
    let Some(tokens) = tokenize(run.language, source) else { return false };
    let mut reader =
        Reader { run, tokens: &tokens, at: 0, names: BTreeMap::new(), flowing: Value::default() };
    while reader.peek().is_some() {
        reader.items(b'\n');
    }
    true
}

/// A place in one text, and the values of its names.
struct Reader<'r, 'a, 's> {
    run: &'r mut Run<'a>,
    tokens: &'s [Token<'s>],
    at: usize,
    names: BTreeMap<&'s str, Value<'s>>,
    /// What an unknown name may hold here: in a callback, whatever it was called on.
    flowing: Value<'s>,
}

impl<'s> Reader<'_, '_, 's> {
    /// The next token; there is none once a limit has been passed.
    fn peek(&self) -> Option<&'s Token<'s>> {
        self.ahead().first()
    }

    fn ahead(&self) -> &'s [Token<'s>] {
        self.tokens.get(self.at..).filter(|_| !self.run.is_spent()).unwrap_or_default()
    }

    /// Steps over `token` if it is next.
    fn eat(&mut self, token: Token) -> bool {
        let is_next = self.peek() == Some(&token);
        self.at += usize::from(is_next);
        is_next
    }

    /// Reads one level deeper, within the limit.
    fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if !self.run.enter(NESTING * 2) {
            return T::default();
        }
        let result = read(self);
        self.run.leave();
        result
    }

    /// The items up to and past the bracket that closes `open`, which is a newline for the program.
    fn items(&mut self, open: u8) -> Vec<Item<'s>> {
        let mut items = Vec::new();
        while let Some(token) = self.peek() {
            let start = self.at;
            match token {
                Token::Close => break,
                Token::Newline | Token::Sign("," | ";" | ":") => {}
                Token::Name("for" | "foreach") => self.each(),
                _ => {
                    let item = self.item(open);
                    if open != b'\n' {
                        items.push(item);
                    }
                }
            }
            self.at = self.at.max(start + 1);
        }
        self.at += 1;
        items
    }

    /// One expression, with the key that it is given.
    fn item(&mut self, open: u8) -> Item<'s> {
        let language = self.run.language;
        let key = match (self.ahead(), open, language) {
            ([Token::Name(key), Token::Sign(":"), ..], _, Language::Ruby)
            | ([Token::Name(key), Token::Sign("=>"), ..], _, Language::Perl) => *key,
            ([Token::Text(key), Token::Sign(":"), ..], b'{', _) => key,
            _ => "",
        };
        self.at += if key.is_empty() { 0 } else { 2 };
        Item { key, value: self.expression() }
    }

    /// The arguments of a call without brackets, as Ruby, Perl and PHP allow.
    fn bare_arguments(&mut self) -> Vec<Item<'s>> {
        let mut items = Vec::new();
        loop {
            items.push(self.item(b' '));
            // Perl's `print HANDLE TEXT` has no comma.
            if !self.eat(Token::Sign(",")) && !self.starts_value() {
                return items;
            }
        }
    }

    /// Whether a value starts at the next token.
    fn starts_value(&self) -> bool {
        match self.peek() {
            Some(Token::Name(name)) => !expression::is_infix(name),
            Some(Token::Text(_) | Token::Number(_) | Token::Open(_)) => true,
            _ => false,
        }
    }

    /// Reads the head of a `for` loop, and gives its names their values.
    fn each(&mut self) {
        self.at += 1;
        let (ahead, is_perl) = (self.ahead(), self.run.language == Language::Perl);
        let is_head = |token: &&Token| match token {
            Token::Name(word) => *word != "in",
            Token::Open(_) | Token::Close | Token::Sign(",") => !is_perl,
            _ => false,
        };
        let head = &ahead[..ahead.iter().take(16).take_while(is_head).count()];
        let names = head.iter().filter_map(|token| match token {
            Token::Name(name) if *name != "my" => Some(*name),
            _ => None,
        });
        self.at += match ahead.get(head.len()) {
            Some(Token::Open(b'(')) if is_perl => head.len(),
            Some(Token::Name("in")) => head.len() + 1,
            _ => return,
        };
        let mut source = self.expression();
        if matches!(source.shape, Shape::Environment) && names.clone().count() < 2 {
            // Going through the map itself gives only its keys.
            source = Value::default();
        }
        for (index, name) in names.chain(is_perl.then_some("$_")).enumerate() {
            let is_whole =
                index == 0 && !matches!(source.shape, Shape::Environment | Shape::Name(..));
            self.names.insert(name, if is_whole { source.clone() } else { source.derived() });
        }
    }
}
