//! Following a value through operators, members and calls.

use super::Reader;
use super::lexer::Token::{Close, Name, Newline, Number, Open, Sign, Text};
use crate::script::Language::{Perl, Ruby};
use crate::script::table::{self, Action};
use crate::script::value::{Item, Origin, Shape, Value};

/// Whether `word` stands between or after values.
pub(super) fn is_infix(word: &str) -> bool {
    matches!(
        word,
        "if" | "else"
            | "unless"
            | "while"
            | "until"
            | "for"
            | "foreach"
            | "and"
            | "or"
            | "in"
            | "is"
            | "as"
            | "eq"
            | "ne"
            | "do"
            | "end"
            | "then"
    )
}

impl<'s> Reader<'_, '_, 's> {
    /// Reads operators from left to right, which is near enough to tell what reaches the result.
    pub(super) fn expression(&mut self) -> Value<'s> {
        self.nested(|reader| {
            let mut value = reader.sum();
            loop {
                let language = reader.run.language;
                let operator = match reader.peek() {
                    Some(Sign("," | ";") | Name("do" | "end" | "then")) => return value,
                    Some(Name("for" | "foreach")) if language != Perl => return value,
                    Some(Sign(operator)) => *operator,
                    Some(Name(word)) if is_infix(word) || *word == "not" => *word,
                    _ => return value,
                };
                reader.at += 1;
                if let ("as", Some(Name(name))) = (operator, reader.peek()) {
                    reader.names.insert(name, value.clone());
                }
                let right = reader.sum();
                value = match operator {
                    "if" | "unless" | "while" | "until" => {
                        reader.skip_condition();
                        value
                    }
                    "or" | "||" | "else" | ":" | "=>" | "|" | "<<" => value.or(right),
                    "for" | "foreach" => value.with(&right),
                    "and" | "&&" | "?" => right,
                    _ => Value::default(),
                };
            }
        })
    }

    /// Reads the rest of a condition, whose value goes nowhere.
    fn skip_condition(&mut self) {
        while let Some(
            Name("and" | "or" | "not" | "in" | "is") | Sign("==" | "!=" | "<" | ">" | "&&" | "||"),
        ) = self.peek()
        {
            self.at += 1;
            self.sum();
        }
    }

    /// Reads the operators that build text.
    fn sum(&mut self) -> Value<'s> {
        let mut parts = Vec::new();
        let mut value = self.operand();
        while let Some(Sign(operator @ ("+" | "/" | "%"))) = self.peek() {
            self.at += 1;
            while self.eat(Newline) {}
            let right = self.operand();
            value = match (*operator, &value.shape) {
                ("+", Shape::List(items)) => {
                    self.run.spend((items.len() + right.items().len()) * size_of::<Item>());
                    let more = right.each().map(|value| Item { key: "", value: value.clone() });
                    Value::list(items.iter().cloned().chain(more).collect())
                }
                ("+", _) => {
                    parts.push(value);
                    right
                }
                ("/", _) => self.run.join([&value, &right].into_iter(), "/"),
                _ if right.items().is_empty() => {
                    self.run.fill(&value, &[Item { key: "", value: right }])
                }
                _ => self.run.fill(&value, right.items()),
            };
        }
        if parts.is_empty() { value } else { self.run.join(parts.iter().chain([&value]), "") }
    }

    /// Reads a value with its prefixes, members, indexes and calls.
    fn operand(&mut self) -> Value<'s> {
        let mut is_tested = false;
        loop {
            match self.peek() {
                Some(Sign("!") | Name("not")) => is_tested = true,
                Some(Sign("*" | "**" | "..." | "&" | "\\" | "-" | "@")) => {}
                Some(Sign(":")) if self.run.language == Ruby => {}
                Some(Name(
                    "new" | "return" | "my" | "our" | "local" | "if" | "unless" | "while" | "else",
                )) => {}
                _ => break,
            }
            self.at += 1;
        }
        let mut value = self.primary();
        loop {
            let language = self.run.language;
            value = match (self.ahead(), &value.shape) {
                ([Newline, Sign("."), ..], _) => {
                    self.at += 1;
                    value
                }
                ([Sign("."), Name(name), ..], _) => {
                    self.at += 2;
                    self.member_or_method(value, name)
                }
                ([Open(b'('), ..], _) => {
                    self.at += 1;
                    self.call(&value, |reader| reader.items(b'('))
                }
                ([Open(b'{'), Name(key), Close, ..], Shape::Environment)
                    if !key.starts_with('$') =>
                {
                    self.at += 3;
                    self.run.variable(&Value::from(*key))
                }
                (_, Shape::Name(owner, name))
                    if let Some(action) = table::function(language, owner, name) =>
                {
                    let has_arguments = self.starts_value();
                    if !has_arguments
                        && !matches!(action, Action::Path(_) | Action::Input | Action::Print)
                    {
                        break;
                    }
                    self.call(&value, |reader| {
                        if has_arguments { reader.bare_arguments() } else { Vec::new() }
                    })
                }
                ([Open(b'{'), ..], Shape::Environment) | ([Open(b'['), ..], _) => self.index(value),
                ([Open(b'{') | Name("do"), ..], _) if language == Ruby => {
                    self.block(&value);
                    value.derived()
                }
                _ => break,
            };
        }
        if is_tested { Value::default() } else { value }
    }

    /// Reads the parameters of a Ruby block that is given `value`, and its body if that is in braces.
    fn block(&mut self, value: &Value<'s>) {
        let has_braces = self.peek() == Some(&Open(b'{'));
        self.at += 1;
        if self.eat(Sign("|")) {
            while let Some(token @ (Name(_) | Sign(","))) = self.peek() {
                if let Name(name) = token {
                    let is_map = matches!(value.shape, Shape::Environment);
                    self.names.insert(name, if is_map { value.derived() } else { value.clone() });
                }
                self.at += 1;
            }
            self.eat(Sign("|"));
        }
        if has_braces {
            self.items(b'{');
        }
    }

    fn primary(&mut self) -> Value<'s> {
        let Some(token @ (Name(_) | Number(_) | Text(_) | Open(_))) = self.peek() else {
            return Value::default();
        };
        self.at += 1;
        match token {
            Name(name) => self.name(name),
            Number(text) => (*text).into(),
            Text(_) | Open(b'"') => {
                self.at -= 1;
                self.strings()
            }
            Open(open) => {
                let mut items = self.items(*open);
                let is_group = *open == b'(' && items.len() == 1;
                items.pop_if(|_| is_group).map_or_else(|| Value::list(items), |item| item.value)
            }
            _ => Value::default(),
        }
    }

    /// Reads a string with its embedded expressions.
    fn strings(&mut self) -> Value<'s> {
        let mut parts = Vec::new();
        let mut inside = false;
        loop {
            match self.peek() {
                Some(Text(text)) => parts.push(Value::from(&**text)),
                Some(Open(b'"')) => inside = true,
                Some(Open(_)) if inside => {
                    parts.push(self.primary());
                    continue;
                }
                Some(Close) if inside => inside = false,
                _ => break,
            }
            self.at += 1;
            if !inside {
                break;
            }
        }
        if parts.len() == 1 { parts.swap_remove(0) } else { self.run.join(parts.iter(), "") }
    }

    /// The value of `name`, which the next tokens may assign.
    fn name(&mut self, name: &'s str) -> Value<'s> {
        if let Some(Sign(sign @ ("=" | "+="))) = self.peek() {
            self.at += 1;
            let mut value = self.expression();
            if *sign == "+=" {
                // A script that builds a long text piece by piece would use up the budget.
                let before = self.names.remove(name).unwrap_or_default();
                let is_short = before.text().is_some_and(|text| text.len() < 1024);
                value = if is_short {
                    self.run.join([&before, &value].into_iter(), "")
                } else {
                    before.with(&value)
                };
            }
            self.names.insert(name, value.clone());
            return value;
        }
        match (self.names.get(name), self.run.language, name) {
            (Some(value), ..) => value.clone(),
            (None, Perl, "shift") => {
                self.run.arguments.first().map(|&first| first.into()).unwrap_or_default()
            }
            _ => {
                let value = self.run.qualified("", name);
                if matches!(value.shape, Shape::Name(..)) {
                    value.with(&self.flowing)
                } else {
                    value
                }
            }
        }
    }

    fn member_or_method(&mut self, object: Value<'s>, name: &'s str) -> Value<'s> {
        let is_module = matches!(object.shape, Shape::Name(_, owner) if object.origin.is_empty() || table::function(self.run.language, owner, name).is_some());
        let has_brackets = self.peek() == Some(&Open(b'('));
        if is_module || !has_brackets && !matches!(self.run.language, Ruby | Perl) {
            return self.run.member(&object, name);
        }
        self.at += usize::from(has_brackets);
        let has_bare =
            !has_brackets && self.starts_value() && !matches!(self.peek(), Some(Open(b'{' | b'[')));
        let outer = std::mem::replace(&mut self.flowing, object.derived());
        let arguments = match (has_brackets, has_bare) {
            (true, _) => self.items(b'('),
            (_, true) => self.bare_arguments(),
            _ => Vec::new(),
        };
        self.flowing = outer;
        self.run.method(object, name, arguments)
    }

    /// Calls `function` with the arguments that `read` gives.
    fn call(
        &mut self,
        function: &Value<'s>,
        read: impl FnOnce(&mut Self) -> Vec<Item<'s>>,
    ) -> Value<'s> {
        let action = match function.shape {
            Shape::Name(owner, name) => table::function(self.run.language, owner, name),
            _ => None,
        };
        let arguments = read(self);
        match action {
            Some(action) => self.run.act(action, &arguments),
            // What an unknown function makes of a key is seldom the key.
            None => {
                ((Value::mix(&arguments).origin | function.origin) - Origin::ENVIRONMENT).into()
            }
        }
    }

    /// Reads `[index]` after `object`.
    fn index(&mut self, object: Value<'s>) -> Value<'s> {
        self.at += 1;
        let inside = self.ahead();
        let index = self.items(b'[').into_iter().next().map(|item| item.value).unwrap_or_default();
        let number = index.text().and_then(|text| text.parse::<usize>().ok());
        match (&object.shape, inside) {
            (Shape::Environment, _) => self.run.variable(&index),
            (Shape::Name(..), [Text(name), Close, ..]) => self.run.member(&object, name),
            (Shape::Name("", "Dir"), _) => index,
            (Shape::List(items), [_, Close, ..])
                if let Some(item) = number.and_then(|n| items.get(n)) =>
            {
                item.value.clone()
            }
            (Shape::List(_), [Text(key), Close, ..]) => self.run.member(&object, key),
            _ => object.derived(),
        }
    }
}
