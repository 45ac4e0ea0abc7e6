//! Walking through a program's statements and lists, whatever their syntax errors.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::token::{Token, tokenize};
use super::value::{HOLE, Item, Origin, Shape, Value};
use super::{Language, NESTING, Step};

/// What a program has done so far, with the text that it evaluates.
pub(super) struct Run<'a> {
    pub(super) language: Language,
    pub(super) arguments: &'a [&'a str],
    pub(super) steps: Vec<Step>,
    /// Where the program has changed directory to; empty at first.
    pub(super) directory: String,
    /// The latest URL requested, once there is one.
    pub(super) url: Option<Rc<str>>,
    /// The files written from the network.
    pub(super) downloads: Vec<String>,
    pub(super) prints: usize,
    pub(super) has_socket: bool,
    /// Whether it starts a shell with no command, or rewires its standard streams.
    pub(super) hands_over: bool,
    depth: usize,
    /// How many more bytes of text may be built; `None` once a limit has been passed.
    budget: Option<usize>,
}

impl<'a> Run<'a> {
    pub(super) fn new(language: Language, arguments: &'a [&'a str], size: usize) -> Self {
        Self {
            language,
            arguments,
            steps: Vec::new(),
            directory: String::new(),
            url: None,
            downloads: Vec::new(),
            prints: 0,
            has_socket: false,
            hands_over: false,
            depth: 0,
            budget: Some(size * 16 + (1 << 20)),
        }
    }

    pub(super) fn read(&mut self, source: &str) {
        let Some(tokens) = tokenize(self.language, source) else { return self.budget = None };
        let mut reader = Reader {
            run: self,
            tokens: &tokens,
            at: 0,
            names: BTreeMap::new(),
            flowing: Value::default(),
        };
        while reader.peek().is_some() {
            reader.items(b'\n');
        }
    }

    /// Accounts for `bytes` of work, and says whether it may be done.
    pub(super) fn spend(&mut self, bytes: usize) -> bool {
        self.budget = self.budget.and_then(|left| left.checked_sub(bytes));
        self.budget.is_some()
    }

    pub(super) fn finish(mut self) -> Vec<Step> {
        if self.has_socket && self.hands_over {
            self.steps.push(Step::RemoteShell);
        }
        if self.budget.is_none() {
            self.steps.push(Step::TooComplex);
        }
        self.steps.dedup();
        self.steps
    }
}

/// A place in one text, and the values of its names.
pub(super) struct Reader<'r, 'a, 's> {
    pub(super) run: &'r mut Run<'a>,
    pub(super) tokens: &'s [Token<'s>],
    pub(super) at: usize,
    pub(super) names: BTreeMap<&'s str, Value<'s>>,
    /// What an unknown name may hold here: in a callback, whatever it was called on.
    pub(super) flowing: Value<'s>,
}

impl<'s> Reader<'_, '_, 's> {
    /// The next token; there is none once a limit has been passed.
    pub(super) fn peek(&self) -> Option<&'s Token<'s>> {
        self.ahead().first()
    }

    pub(super) fn ahead(&self) -> &'s [Token<'s>] {
        self.run.budget.and_then(|_| self.tokens.get(self.at..)).unwrap_or_default()
    }

    /// Steps over `token` if it is next.
    pub(super) fn eat(&mut self, token: Token) -> bool {
        let is_next = self.peek() == Some(&token);
        self.at += usize::from(is_next);
        is_next
    }

    /// Reads one level deeper, within the limit.
    pub(super) fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.run.depth == NESTING * 2 {
            self.run.budget = None;
            return T::default();
        }
        self.run.depth += 1;
        let result = read(self);
        self.run.depth -= 1;
        result
    }

    /// The items up to and past the bracket that closes `open`, which is a newline for the program.
    pub(super) fn items(&mut self, open: u8) -> Vec<Item<'s>> {
        let mut items = Vec::new();
        let prints = self.run.prints;
        while let Some(token) = self.peek() {
            let start = self.at;
            match token {
                Token::Close => break,
                Token::Newline | Token::Sign("," | ";" | ":") => {}
                Token::Name("for" | "foreach") => {
                    let source = self.each();
                    if open != b'\n' && self.run.language == Language::Python && !items.is_empty() {
                        // A comprehension names its source after it has used it.
                        if self.run.prints > prints {
                            self.reveal(&source);
                        }
                        items = vec![Item { key: "", value: Value::mix(&items).with(&source) }];
                    }
                }
                Token::Name("if") if !items.is_empty() && self.run.language == Language::Python => {
                    self.at += 1;
                    self.expression();
                }
                _ if self.import() => {}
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
            ([Token::Name(key), Token::Sign("="), ..], b'(', Language::Python)
            | ([Token::Name(key), Token::Sign(":"), ..], b'{', Language::Node)
            | ([Token::Name(key), Token::Sign(":"), ..], _, Language::Ruby)
            | ([Token::Name(key), Token::Sign("=>"), ..], _, Language::Perl) => *key,
            ([Token::Text(key), Token::Sign(":"), ..], b'{', _) => key,
            _ => "",
        };
        self.at += if key.is_empty() { 0 } else { 2 };
        Item { key, value: self.expression() }
    }

    /// The arguments of a call without brackets, as Ruby, Perl and PHP allow.
    pub(super) fn bare_arguments(&mut self) -> Vec<Item<'s>> {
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
    pub(super) fn starts_value(&self) -> bool {
        match self.peek() {
            Some(Token::Name(name)) => !super::expression::is_infix(name),
            Some(Token::Text(_) | Token::Number(_) | Token::Open(_)) => true,
            _ => false,
        }
    }

    /// The text of `parts` with `separator` between them, and what flowed into them.
    pub(super) fn join<'v>(
        &mut self,
        parts: impl Iterator<Item = &'v Value<'s>>,
        separator: &str,
    ) -> Value<'s>
    where
        's: 'v,
    {
        let (mut joined, mut mix) = (String::new(), Value::default());
        for (index, part) in parts.enumerate() {
            if !self.run.spend(part.spelling().len() + separator.len()) {
                break;
            }
            // An absolute part starts a path afresh.
            if separator == "/"
                && part.spelling().starts_with('/')
                && self.run.language == Language::Python
            {
                joined.clear();
            } else if index > 0 && !(separator == "/" && joined.ends_with('/')) {
                joined.push_str(separator);
            }
            joined.push_str(part.spelling());
            mix = mix.with(part);
        }
        if joined == HOLE { mix } else { Value::from(joined.as_str()).with(&mix) }
    }

    /// `template` with `values` in its `%s` and `{}` slots.
    pub(super) fn fill(&mut self, template: &Value<'s>, values: &[Item<'s>]) -> Value<'s> {
        let mut rest = template.spelling();
        let mut parts = Vec::new();
        let mut unused = values.iter();
        self.run.spend(rest.len() * values.len().max(1));
        while let Some(start) = rest.find(['%', '{']) {
            let length = match rest.as_bytes()[start..] {
                [b'%', b'a'..=b'z', ..] => 2,
                [b'{', ref slot @ ..] => {
                    slot.iter().take(40).position(|&b| b == b'}').map_or(0, |end| end + 2)
                }
                _ => 0,
            };
            parts.push(Value::from(&rest[..start + usize::from(length == 0)]));
            if length > 0 {
                let key = rest[start..start + length].trim_matches(['{', '}']);
                let named = values.iter().take(32).find(|item| !key.is_empty() && item.key == key);
                parts.push(
                    named
                        .or_else(|| unused.next())
                        .map(|item| item.value.clone())
                        .unwrap_or_default(),
                );
            }
            rest = &rest[start + length.max(1)..];
        }
        parts.push(rest.into());
        self.join(parts.iter(), "").with(template).with(&Value::mix(values))
    }

    /// Notes that what `value` holds of the environment is shown.
    pub(super) fn reveal(&mut self, value: &Value<'s>) {
        if value.origin.contains(Origin::ENVIRONMENT) {
            self.run.steps.push(Step::Reveal(None));
        }
        self.run
            .steps
            .extend(value.variables.iter().map(|name| Step::Reveal(Some(name.to_string()))));
    }

    /// The value of the environment variable that `name` gives, or any of them if that is computed.
    pub(super) fn variable(&mut self, name: &Value<'s>) -> Value<'s> {
        let lookup = |name: &Value| match name
            .text()
            .filter(|name| name.len() < 200 && !name.contains(HOLE))
        {
            Some("HOME" | "USERPROFILE") => "~".into(),
            Some("PWD") => ".".into(),
            Some("TMPDIR" | "TEMP" | "TMP") => "/tmp".into(),
            Some(name) => Value {
                shape: Shape::Unknown,
                origin: Origin::empty(),
                variables: vec![name.into()],
            },
            None => Origin::ENVIRONMENT.into(),
        };
        self.run.spend(name.items().len());
        name.each().map(lookup).reduce(Value::or).unwrap_or_default()
    }
}
