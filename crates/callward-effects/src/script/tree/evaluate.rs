//! Following values through a program's nodes.

use std::collections::{BTreeMap, BTreeSet};

use super::node::{Entry, Function, Key, Node, Slice};
use super::scope::Scopes;
use crate::script::run::Run;
use crate::script::value::{Item, Origin, Shape, Value, glimpse, module};
use crate::script::{Language, NESTING};

/// The most items that a list is known to gain one by one.
const LONGEST: usize = 256;
/// The key of an entry whose key is unknown.
const SOME_KEY: &str = "?";

pub(super) struct Evaluator<'r, 'a, 's> {
    pub(super) run: &'r mut Run<'a>,
    source: &'s str,
    pub(super) scopes: Scopes<'s>,
    /// The functions that the open scopes have defined.
    defined: Vec<Value<'s>>,
    /// The addresses of the functions that have been followed.
    pub(super) followed: BTreeSet<usize>,
    pub(super) running: Vec<&'s Function<'s>>,
    /// What the innermost running function may return.
    pub(super) returned: Option<Value<'s>>,
    /// The callee of the latest call whose result gets a `where`.
    pub(super) narrowed: Option<&'s Node<'s>>,
}

pub(super) fn program<'s>(run: &mut Run, source: &'s str, program: &'s Node<'s>) {
    let mut evaluator = Evaluator {
        run,
        source,
        scopes: Scopes::default(),
        defined: Vec::new(),
        followed: BTreeSet::new(),
        running: Vec::new(),
        returned: None,
        narrowed: None,
    };
    evaluator.scope(|evaluator| drop(evaluator.value(program)));
}

impl<'s> Evaluator<'_, '_, 's> {
    /// Runs `inner` with names of its own, and then each function that it defined and never called.
    pub(super) fn scope(&mut self, inner: impl FnOnce(&mut Self)) {
        let start = self.defined.len();
        self.scopes.frames.push(BTreeMap::new());
        inner(self);
        // The last is the likeliest to call the others, and then their arguments are known.
        for function in self.defined.split_off(start).iter().rev() {
            self.follow_once(function);
        }
        self.scopes.frames.pop();
    }

    pub(super) fn value(&mut self, node: &'s Node<'s>) -> Value<'s> {
        if !self.run.enter(NESTING * 4) {
            return Value::default();
        }
        let value = self.value_within(node);
        self.run.leave();
        value
    }

    fn value_within(&mut self, node: &'s Node<'s>) -> Value<'s> {
        match node {
            Node::Name(name) => match self.scopes.get(name) {
                Some(value) => value.clone(),
                None => self.run.qualified("", name),
            },
            Node::Text(text) => {
                self.run.work += text.len() / 64;
                self.run.uses_memory |= text.ends_with(":memory:") || text == "sqlite://";
                Value::from(&**text)
            }
            Node::Module(path) => module(path),
            Node::Sum(nodes) => self.combine(nodes, Self::sum),
            Node::Divide(left, right) => self.combine([&**left, right], |this, sides| {
                this.run.join(sides.iter().map(|side| &side.value), "/")
            }),
            Node::Format(left, right) => self.combine([&**left, right], Self::format),
            Node::Either(nodes) => {
                nodes.iter().map(|node| self.value(node)).reduce(Value::either).unwrap_or_default()
            }
            Node::Sequence(nodes) => {
                nodes.iter().fold(Value::default(), |_, node| self.value(node))
            }
            Node::List(entries) => Value::list(self.items(entries)),
            Node::Member(object, name) => {
                self.combine([&**object], |this, object| this.run.member(&object[0].value, name))
            }
            Node::Index(object, index) => self.combine([&**object, index], |this, sides| {
                let literal = if let Node::Text(text) = &**index { Some(&**text) } else { None };
                this.index(&sides[0].value, &sides[1].value, literal)
            }),
            Node::Slice(object, slice) => self.slice(object, *slice),
            Node::Call(callee, arguments) => self.call(callee, arguments),
            Node::Assign(target, source) | Node::Declare(target, source) => {
                let value = self.value(source);
                self.bind(target, value.clone(), matches!(node, Node::Declare(..)));
                value
            }
            Node::Function(function) => {
                let value = Value::from(Shape::Function(function, self.scopes.frames.len()));
                self.defined.push(value.clone());
                value
            }
            Node::For(pattern, source, body) => {
                let source = self.value(source);
                self.rounds(&source, |this, item| {
                    this.bind(pattern, item, true);
                    this.value(body)
                })
            }
            _ => {
                self.statement(node);
                Value::default()
            }
        }
    }

    fn statement(&mut self, node: &'s Node<'s>) {
        match node {
            Node::Statements(nodes) => nodes.iter().for_each(|node| drop(self.value(node))),
            Node::Scope(nodes) => {
                self.scope(|this| nodes.iter().for_each(|node| drop(this.value(node))))
            }
            Node::Branch(node) => {
                let outer = std::mem::take(&mut self.scopes.replaced);
                self.value(node);
                self.run.work += self.scopes.replaced.len();
                self.scopes.merge(outer);
            }
            Node::Append(target, more) => {
                let sides = [self.value(target), self.value(more)].map(Item::from);
                // A script that builds a long text piece by piece would use up the budget.
                let is_long = sides[0].value.text().is_some_and(|text| text.len() >= 1024);
                let value = match is_long && !self.run.is_roomy() {
                    true => sides[0].value.clone().with(&sides[1].value),
                    false => self.for_each_choice(&sides, Self::sum),
                };
                self.bind(target, value, false);
            }
            Node::Return(node) => {
                let value = self.value(node);
                self.returned =
                    self.returned.take().into_iter().chain([value]).reduce(Value::either);
            }
            _ => {}
        }
    }

    /// What `operation` makes of the values of `nodes`.
    fn combine(
        &mut self,
        nodes: impl IntoIterator<Item = &'s Node<'s>>,
        operation: impl Fn(&mut Self, &[Item<'s>]) -> Value<'s>,
    ) -> Value<'s> {
        let operands: Vec<_> = nodes.into_iter().map(|node| self.value(node).into()).collect();
        self.for_each_choice(&operands, operation)
    }

    /// Does `operation` once for each value that the `operands` may have.
    pub(super) fn for_each_choice(
        &mut self,
        operands: &[Item<'s>],
        operation: impl Fn(&mut Self, &[Item<'s>]) -> Value<'s>,
    ) -> Value<'s> {
        let choices = operands.iter().map(|operand| operand.value.choices).max().unwrap_or(0);
        if choices < 2 {
            return operation(self, operands);
        }
        let mut results = Vec::new();
        for choice in 0..choices {
            if choice > 0 && !self.run.may_repeat() {
                break;
            }
            let chosen: Vec<_> =
                operands.iter().map(|it| it.choose(choice, &mut self.run.work)).collect();
            results.push(operation(self, &chosen));
        }
        results.into_iter().reduce(Value::either).unwrap_or_default()
    }

    /// The list of what `round` gives for each item of `source`.
    pub(super) fn rounds(
        &mut self,
        source: &Value<'s>,
        round: impl Fn(&mut Self, Value<'s>) -> Value<'s>,
    ) -> Value<'s> {
        let lists = source.alternatives().flat_map(Value::items);
        let mut results = Vec::new();
        for (index, item) in lists.enumerate() {
            // Going through a map gives its keys.
            let is_key = !item.key.is_empty();
            let value =
                if is_key && item.key != SOME_KEY { item.key.into() } else { item.value.clone() };
            if index > 0 && !self.run.may_repeat() {
                // One last round, in which the whole list stands for any of its items.
                results.push(round(self, source.clone()).into());
                break;
            }
            results.push(round(self, value).into());
        }
        if !results.is_empty() {
            return Value::list(results);
        }
        let item = match source.shape {
            Shape::Environment => Value::default(),
            // A pattern, or a folder, stands for the paths that it gives.
            Shape::Text(_) => source.clone(),
            _ => source.derived(),
        };
        Value::list(vec![round(self, item).into()])
    }

    pub(super) fn items(&mut self, entries: &'s [Entry<'s>]) -> Vec<Item<'s>> {
        let mut items = Vec::with_capacity(entries.len());
        for entry in entries {
            let value = self.value(&entry.value);
            match (entry.key, &value.shape) {
                (Key::Entries, Shape::Either(maps)) => {
                    let entries = maps.iter().flat_map(Value::items).take(LONGEST);
                    let mut merged: BTreeMap<&str, Value> = BTreeMap::new();
                    for Item { key, value } in entries.cloned() {
                        let known = merged.remove(key).unwrap_or_default();
                        merged.insert(key, known.either(value));
                    }
                    items.extend(merged.into_iter().map(|(key, value)| Item { key, value }));
                }
                (Key::Items | Key::Entries, Shape::List(spread))
                    if self.run.spend(spread.len()) =>
                {
                    items.extend(spread.iter().cloned())
                }
                (Key::None | Key::Items, _) => items.push(value.into()),
                (Key::Named(key), _) => items.push(Item { key, value }),
                (Key::Computed | Key::Entries, _) => items.push(Item { key: SOME_KEY, value }),
            }
        }
        items
    }

    pub(super) fn sum(&mut self, operands: &[Item<'s>]) -> Value<'s> {
        let values = operands.iter().map(|operand| &operand.value);
        if !matches!(operands.first(), Some(first) if matches!(first.value.shape, Shape::List(_))) {
            return self.run.join(values, "");
        }
        let mut items: Vec<Item> =
            values.flat_map(Value::each).take(LONGEST + 1).map(|it| it.clone().into()).collect();
        self.run.work += items.len() / 8;
        if items.len() > LONGEST {
            items[LONGEST] = Value::mix(operands).into();
        }
        Value::list(items)
    }

    fn format(&mut self, sides: &[Item<'s>]) -> Value<'s> {
        let values = Some(sides[1].value.items()).filter(|items| !items.is_empty());
        self.run.fill(&sides[0].value, values.unwrap_or(&sides[1..]))
    }

    /// `text` as it stands in the source, so that it can be a name.
    pub(super) fn spelled(&mut self, text: &Value) -> Option<&'s str> {
        let text = text.text().filter(|text| text.len() < 200 && self.run.may_repeat())?;
        self.run.work += self.source.len() / 1024;
        self.source.find(text).map(|at| &self.source[at..at + text.len()])
    }

    fn index(
        &mut self,
        object: &Value<'s>,
        index: &Value<'s>,
        literal: Option<&'s str>,
    ) -> Value<'s> {
        let number = index.text().and_then(|text| text.parse::<usize>().ok());
        match &object.shape {
            Shape::Environment => self.run.variable(index),
            Shape::Name(..) if number.is_none() => {
                let name = literal.or_else(|| self.spelled(index)).unwrap_or(SOME_KEY);
                self.run.member(object, name)
            }
            Shape::List(items) => {
                let by_key =
                    || items.iter().take(LONGEST).rfind(|item| Some(item.key) == index.text());
                match number.and_then(|number| items.get(number)).or_else(by_key) {
                    Some(item) => item.value.clone(),
                    None if index.text().is_some() => object.derived(),
                    None => Value::any_of(items).with(object),
                }
            }
            _ => object.derived(),
        }
    }

    fn slice(&mut self, object: &'s Node<'s>, slice: Slice) -> Value<'s> {
        let object = self.value(object);
        match (&object.shape, slice) {
            (Shape::List(items), Slice::From(skipped)) if self.run.spend(items.len()) => {
                Value::list(items.iter().skip(skipped).cloned().collect())
            }
            (Shape::Text(_), Slice::Reversed) => object.derived().with(&Origin::DECODED.into()),
            (_, Slice::End(length)) => glimpse(&object, Some(length)),
            _ => object.derived(),
        }
    }

    /// Gives the names in `pattern` their parts of `value`.
    pub(super) fn bind(&mut self, pattern: &'s Node<'s>, value: Value<'s>, declares: bool) {
        match pattern {
            Node::Name(name) if declares => self.scopes.declare(name, value),
            Node::Name(name) => self.scopes.assign(name, value),
            Node::Assign(target, default) => {
                let default = self.value(default);
                let is_given = !matches!(value.shape, Shape::Unknown);
                self.bind(target, if is_given { value } else { default.with(&value) }, declares);
            }
            Node::List(entries) => self.destructure(entries, &value, declares),
            Node::Member(object, key) => self.set_entry(object, key, value),
            Node::Index(object, index) => {
                self.value(index);
                self.set_entry(
                    object,
                    if let Node::Text(key) = &**index { key } else { SOME_KEY },
                    value,
                );
            }
            _ => drop(self.value(pattern)),
        }
    }

    fn destructure(&mut self, entries: &'s [Entry<'s>], value: &Value<'s>, declares: bool) {
        for (at, entry) in entries.iter().enumerate() {
            let part = self.for_each_choice(&[value.clone().into()], |this, whole| {
                let whole = &whole[0].value;
                match (entry.key, &whole.shape) {
                    (Key::Named(key), _) => this.run.member(whole, key),
                    (Key::None, Shape::List(items)) if at < items.len() => items[at].value.clone(),
                    (Key::None, Shape::Text(_)) if at == 0 => whole.clone(),
                    (Key::Items, Shape::List(items)) if this.run.spend(items.len()) => {
                        Value::list(items.iter().skip(at).cloned().collect())
                    }
                    (Key::Entries, _) => whole.clone(),
                    _ => whole.derived(),
                }
            });
            self.bind(&entry.value, part, declares);
        }
    }

    fn set_entry(&mut self, object: &'s Node<'s>, key: &'s str, value: Value<'s>) {
        let map = self.value(object);
        if let (Node::Name(name), Shape::List(items)) = (object, &map.shape) {
            self.run.work += items.len().min(LONGEST) / 8;
            let is_map = self.run.language == Language::Python || key != "length";
            let kept = items.iter().take(LONGEST).filter(|item| item.key != key);
            let entries = kept.cloned().chain(is_map.then_some(Item { key, value }));
            self.scopes.assign(name, Value::list(entries.collect()).with(&map));
        }
    }
}
