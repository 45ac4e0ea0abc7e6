//! Calls: of the program's own functions, of callbacks, and of the methods of lists and strings.

use super::evaluate::Evaluator;
use super::node::{Entry, Key, Node};
use crate::script::table::{self, Action};
use crate::script::value::{Arguments, Item, Origin, Shape, Value, module};
use crate::script::{Language, NESTING, Step};

impl<'s> Evaluator<'_, '_, 's> {
    pub(super) fn call(&mut self, callee: &'s Node<'s>, arguments: &'s [Entry<'s>]) -> Value<'s> {
        let (subject, name) = match callee {
            Node::Member(object, name) => (&**object, Some(*name)),
            _ => (callee, None),
        };
        // A call that is narrowed by the next one, as in `.delete(a).where(b)`, is not the last.
        let is_last = !self.narrowed.is_some_and(|narrowed| std::ptr::eq(narrowed, callee));
        if let Node::Call(inner, _) = subject {
            self.narrowed = name.is_some_and(|name| name.starts_with("where")).then_some(inner);
        }
        let mut items = vec![Item::from(self.value(subject))];
        items.extend(self.items(arguments));
        if is_last && name == Some("delete") && deletes_all(subject, &items[1..]) {
            self.run.steps.push(Step::Wipe("delete".to_owned()));
        }
        if let (Node::Name(list), Some(name @ ("push" | "append" | "add" | "extend"))) =
            (subject, name)
            && items[0].value.alternatives().all(|value| matches!(value.shape, Shape::List(_)))
        {
            let added = items.split_off(1);
            let added = match added.first() {
                Some(list) if name == "extend" => list.value.clone(),
                _ => Value::list(added),
            };
            items.push(added.into());
            let longer = self.for_each_choice(&items, Self::sum);
            self.scopes.assign(list, longer);
            return Value::default();
        }
        self.for_each_choice(&items, |this, items| match name {
            Some(name) => this.call_member(&items[0].value, name, &items[1..]),
            None => this.apply(&items[0].value, &items[1..]),
        })
    }

    fn call_member(&mut self, object: &Value<'s>, name: &'s str, items: &[Item<'s>]) -> Value<'s> {
        let is_function = match object.shape {
            Shape::Name(..) | Shape::Function(..)
                if self.run.language == Language::Node
                    && let Some(value) = self.indirectly(object, name, items) =>
            {
                return value;
            }
            Shape::Name(_, owner) => {
                object.origin.is_empty()
                    || table::function(self.run.language, owner, name).is_some()
            }
            _ => object
                .items()
                .iter()
                .take(32)
                .any(|item| item.key == name && is_callable(&item.value)),
        };
        if is_function {
            let function = self.run.member(object, name);
            return self.apply(&function, items);
        }
        self.run.query(object, name, Arguments(items));
        if let Some(value) = self.method(object, name, items) {
            return value;
        }
        let given = self.call_back(items, &object.derived());
        self.run.method(object.clone(), name, items.to_vec()).with(&given)
    }

    /// The methods that call a function, or that wait for a module.
    fn indirectly(
        &mut self,
        object: &Value<'s>,
        name: &str,
        items: &[Item<'s>],
    ) -> Option<Value<'s>> {
        Some(match (name, items) {
            ("call", [_, arguments @ ..]) => self.apply(object, arguments),
            ("apply", [_, list]) if !list.value.items().is_empty() => {
                self.apply(object, list.value.items())
            }
            ("bind", [_]) => object.clone(),
            ("then", [callback, ..]) => self.apply(&callback.value, &[object.clone().into()]),
            ("apply" | "bind", _) if matches!(object.shape, Shape::Name("tools", _)) => {
                self.run.use_tool("shell", &[Value::default().into()])
            }
            _ => return None,
        })
    }

    /// The methods that reshape a list or a string, or hand it to a function.
    fn method(&mut self, object: &Value<'s>, name: &str, items: &[Item<'s>]) -> Option<Value<'s>> {
        let first = items.first().map(|first| &first.value);
        Some(match (&object.shape, name, first.filter(|first| is_callable(first))) {
            (_, "then", Some(callback)) => self.apply(callback, &[object.clone().into()]),
            (
                _,
                "map" | "flatMap" | "forEach" | "filter" | "find" | "some" | "every",
                Some(callback),
            ) if self.run.language == Language::Node => {
                let results =
                    self.rounds(object, |this, item| this.apply(callback, &[item.into()]));
                match name {
                    "map" => results,
                    "flatMap" => flattened(&results),
                    "filter" => object.clone(),
                    "find" => Value::any_of(object.items()).with(object),
                    _ => Value::default(),
                }
            }
            (Shape::List(_), "slice" | "sort" | "toSorted" | "copy", None) => object.clone(),
            (Shape::List(_), "flat", _) => flattened(object),
            (Shape::List(entries), "items" | "entries", _) if self.run.spend(entries.len()) => {
                object.pairs()
            }
            (Shape::List(entries), "values", _) if self.run.spend(entries.len()) => object.values(),
            (Shape::List(_), "join", _) if first.is_none() => self.run.join(object.each(), ","),
            (Shape::List(_) | Shape::Text(_), "concat", _) => {
                self.sum(&[&[object.clone().into()], items].concat())
            }
            (Shape::Text(_), "replace" | "replaceAll", _) => {
                self.call_back(items, &object.derived());
                self.run.replace(object, first?, &items.get(1)?.value)
            }
            (Shape::Text(text), "split" | "splitlines", _) if self.run.is_roomy() => {
                let separator = if name == "split" { first?.text()? } else { "\n" };
                let pieces = text.split(Some(separator).filter(|it| !matches!(*it, "" | " "))?);
                self.run.work += text.len() / 16;
                Value::list(pieces.map(|piece| Value::from(piece).with(object).into()).collect())
            }
            (Shape::Database(_), "cursor" | "connect" | "begin", _) => object.clone(),
            _ => return None,
        })
    }

    /// Calls a function of the program's own, or one that is known by name.
    fn apply(&mut self, function: &Value<'s>, items: &[Item<'s>]) -> Value<'s> {
        let (owner, name) = match function.shape {
            Shape::Function(..) => return self.follow(function, Some(items)),
            Shape::Name("tools", name) if self.run.has_tools => {
                return self.run.use_tool(name, items);
            }
            Shape::Name(owner, name) => (owner, name),
            _ => ("", ""),
        };
        let action = table::function(self.run.language, owner, name);
        match (action, items) {
            (Some(Action::Import), [path, ..]) if !path.value.spelling().ends_with(".json") => {
                self.spelled(&path.value).map(module).unwrap_or_default()
            }
            (Some(Action::Member), [object, name, ..]) => match self.spelled(&name.value) {
                Some(name) => self.run.member(&object.value, name),
                None => Value::default(),
            },
            (Some(Action::Convert) | None, [callback, list])
                if name == "map" && is_callable(&callback.value) =>
            {
                self.rounds(&list.value, |this, item| this.apply(&callback.value, &[item.into()]))
            }
            (Some(action), _) => {
                let result = self.run.act(action, items);
                // A callback of a request is given the response.
                self.call_back(items, &result.origin.into());
                result
            }
            (None, _) => {
                // There is no telling what it calls a tool with.
                if self.run.has_tools
                    && items.iter().any(|it| matches!(it.value.shape, Shape::Name("tools", _)))
                {
                    self.run.steps.push(Step::Computed);
                }
                self.run.query(function, name, Arguments(items));
                self.call_back(items, &function.origin.into());
                // What an unknown function makes of a key is seldom the key.
                ((Value::mix(items).origin | function.origin) - Origin::ENVIRONMENT).into()
            }
        }
    }

    /// Calls each function among `items` with `given` for its arguments, and mixes the results.
    fn call_back(&mut self, items: &[Item<'s>], given: &Value<'s>) -> Value<'s> {
        let functions = items.iter().filter(|item| matches!(item.value.shape, Shape::Function(..)));
        functions.fold(Value::default(), |mix, function| {
            let arguments = [given.clone(), given.clone(), given.clone()].map(Item::from);
            mix.with(&self.follow(&function.value, Some(&arguments)))
        })
    }

    /// Follows a function that nothing is known to call.
    pub(super) fn follow_once(&mut self, function: &Value<'s>) {
        if let Shape::Function(definition, _) = function.shape
            && !self.followed.contains(&std::ptr::from_ref(definition).addr())
        {
            self.follow(function, None);
        }
    }

    fn follow(&mut self, function: &Value<'s>, arguments: Option<&[Item<'s>]>) -> Value<'s> {
        let Shape::Function(definition, depth) = function.shape else { return Value::default() };
        let address = std::ptr::from_ref(definition).addr();
        // One that is too far down a chain of calls is followed when its scope ends.
        let is_too_deep = arguments.is_some() && self.run.depth > NESTING * 2;
        self.run.is_approximate |= is_too_deep;
        if is_too_deep
            || self.running.iter().any(|running| std::ptr::eq(*running, definition))
            || !self.followed.insert(address) && !self.run.may_repeat()
        {
            return Value::mix(arguments.unwrap_or_default());
        }
        // It sees the names of the place where it was written, and not those of its caller.
        let callers = self.scopes.frames.split_off(depth.min(self.scopes.frames.len()));
        let outer = (self.returned.take(), std::mem::take(&mut self.scopes.replaced));
        self.running.push(definition);
        self.scope(|this| {
            this.pass(&definition.parameters, arguments);
            this.value(&definition.body);
        });
        self.running.pop();
        self.scopes.frames.extend(callers);
        self.scopes.replaced = outer.1;
        std::mem::replace(&mut self.returned, outer.0).unwrap_or_default()
    }

    fn pass(&mut self, parameters: &'s [Entry<'s>], arguments: Option<&[Item<'s>]>) {
        let given = arguments.unwrap_or_default();
        let mut positional = Arguments(given).positional().cloned();
        for parameter in parameters {
            let target = if let Node::Assign(target, _) = &parameter.value {
                target
            } else {
                &parameter.value
            };
            let name = if let Node::Name(name) = target { Some(*name) } else { None };
            let named = || given.iter().take(32).find(|item| Some(item.key) == name);
            let value = match parameter.key {
                Key::Items if arguments.is_some() => {
                    Some(Value::list(positional.by_ref().map(Item::from).collect()))
                }
                Key::Entries => None,
                _ => positional.next().or_else(|| named().map(|item| item.value.clone())),
            };
            match (value, name) {
                (Some(value), _) => self.bind(target, value, true),
                // A parameter that is called `fs` is likely to be that.
                (None, Some(name)) if arguments.is_none() && name == "fs" => {
                    self.bind(target, module(name), true)
                }
                (None, _) => self.bind(&parameter.value, Value::default(), true),
            }
        }
    }
}

/// Whether `subject.delete(arguments)` is how Django, SQLAlchemy or Drizzle empties a table.
fn deletes_all(subject: &Node, arguments: &[Item]) -> bool {
    match (subject, arguments) {
        (Node::Call(callee, _), []) => match &**callee {
            Node::Member(manager, "all") => matches!(**manager, Node::Member(_, "objects")),
            other => matches!(other, Node::Member(_, "query")),
        },
        (Node::Member(_, "query"), []) => true,
        // A table is imported from the schema, and a key of some other store is not.
        (Node::Name("db" | "tx"), [table]) => {
            matches!(table.value.shape, Shape::Name(owner, _) if !owner.is_empty())
        }
        _ => false,
    }
}

fn is_callable(value: &Value) -> bool {
    matches!(value.shape, Shape::Function(..) | Shape::Name(..))
}

fn flattened<'s>(list: &Value<'s>) -> Value<'s> {
    let items = list.each().flat_map(Value::each).take(1024);
    Value::list(items.map(|item| item.clone().into()).collect()).with(list)
}
