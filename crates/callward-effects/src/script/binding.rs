//! The statements that give names their values: imports, loops and destructuring.

use super::Language::{Node, Perl, Python};
use super::reader::Reader;
use super::token::Token::{self, Close, Name, Newline, Open, Sign, Text};
use super::value::{Shape, Value};

/// The most tokens that a list of names may take.
const LONGEST: usize = 200;

/// The module that an import of `path` gives, known by the last part of its name.
pub(super) fn module(path: &str) -> Value<'_> {
    Shape::Name("", path.rsplit([':', '/', '.']).next().unwrap_or(path)).into()
}

impl<'s> Reader<'_, '_, 's> {
    /// Reads an import, or Node's `{a, b: c} = value`, if one starts here.
    pub(super) fn import(&mut self) -> bool {
        let ahead = self.ahead();
        let find =
            |wanted: &[Token]| ahead.iter().take(LONGEST).position(|token| wanted.contains(token));
        match (self.run.language, ahead) {
            (Python, [Name("import"), ..]) => {
                let end = find(&[Newline, Sign(";")]).unwrap_or(ahead.len().min(LONGEST));
                for pair in ahead[..end].windows(3) {
                    if let [Name(name), Name("as"), Name(alias)] = pair {
                        self.names.insert(alias, module(name));
                    }
                }
                self.at += end;
            }
            (Python, [Name("from"), ..]) => {
                let Some(keyword) = find(&[Name("import"), Newline]) else { return false };
                let [.., Name(owner), Name("import")] = ahead[..=keyword] else { return false };
                self.at += keyword + 1;
                let ends: &[Token] =
                    if self.eat(Open(b'(')) { &[Close] } else { &[Newline, Sign(";")] };
                let length = self.ahead().iter().take_while(|token| !ends.contains(token)).count();
                self.bind_members(&module(owner), &self.ahead()[..length]);
                self.at += length + 1;
            }
            (Node, [Name("import"), Name(_) | Open(b'{') | Sign("*"), ..]) => {
                let Some(keyword) = find(&[Name("from")]) else { return false };
                let Some(Text(path)) = ahead.get(keyword + 1) else { return false };
                match ahead[1..keyword] {
                    [Name(alias)] | [Sign("*"), _, Name(alias)] => {
                        drop(self.names.insert(alias, module(path)))
                    }
                    _ => self.bind_members(&module(path), &ahead[1..keyword]),
                }
                self.at += keyword + 2;
            }
            (Node, [Name("const" | "let" | "var"), Open(b'{'), ..]) => {
                let Some(close) =
                    find(&[Close]).filter(|close| ahead.get(close + 1) == Some(&Sign("=")))
                else {
                    return false;
                };
                self.at += close + 2;
                let owner = self.expression();
                self.bind_members(&owner, &ahead[2..close]);
            }
            _ => return false,
        }
        true
    }

    /// Binds each `name`, `name as alias` or `name: alias` of `list` to that member of `owner`.
    fn bind_members(&mut self, owner: &Value<'s>, list: &'s [Token<'s>]) {
        for entry in list.split(|token| matches!(token, Sign(",") | Open(_) | Close | Newline)) {
            if let (Some(Name(name)), Some(Name(alias))) = (entry.first(), entry.last()) {
                let member = self.member(owner, name);
                self.names.insert(alias, member);
            }
        }
    }

    /// Reads the head of a `for` loop, and gives the values that its names take.
    pub(super) fn each(&mut self) -> Value<'s> {
        self.at += 1;
        let ahead = self.ahead();
        let is_head = |token: &&Token| match token {
            Name(word) => !matches!(*word, "in" | "of"),
            Open(_) | Close | Sign(",") => self.run.language != Perl,
            _ => false,
        };
        let head = &ahead[..ahead.iter().take(16).take_while(is_head).count()];
        let names = head.iter().filter_map(|token| match token {
            Name(name) if !matches!(*name, "const" | "let" | "var" | "my") => Some(*name),
            _ => None,
        });
        let list = match (self.run.language, ahead.get(head.len())) {
            (Perl, Some(Open(b'('))) => head.len(),
            (_, Some(Name("in" | "of"))) => head.len() + 1,
            _ => return Value::default(),
        };
        self.at += list;
        let mut source = self.expression();
        // Node's head is in brackets.
        if self.run.language == Node {
            self.eat(Close);
        }
        if matches!(source.shape, Shape::Environment) && names.clone().count() < 2 {
            // Going through the map itself gives only its keys.
            source = Value::default();
        }
        for (index, name) in names.chain((self.run.language == Perl).then_some("$_")).enumerate() {
            let is_whole =
                index == 0 && !matches!(source.shape, Shape::Environment | Shape::Name(..));
            self.names.insert(name, if is_whole { source.clone() } else { source.derived() });
        }
        source.derived()
    }
}
