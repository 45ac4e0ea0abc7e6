//! Following values through statements and operators.

use super::Session;
use super::value::Value;
use crate::effect::{Effect, Kind, Place};
use crate::hole::Flow;
use crate::syntax::SYNTAX;
use crate::syntax::powershell::Expression;
use crate::value::Text;

/// How deeply expressions may nest, counting those of each function that is running.
const NESTING: usize = 160;
/// The most words that one value may hold.
const LARGEST: usize = 8192;

impl Session<'_, '_> {
    /// What a statement puts out, which for an assignment is nothing.
    pub(super) fn output(&mut self, statement: &Expression) -> Value {
        let value = self.value(statement);
        if matches!(statement, Expression::Assign { .. }) { Value::Null } else { value }
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Value {
        // Each level of shells has a stack of its own to answer for.
        self.walk.log.exhausted |= self.depth + self.walk.log.depth * 4 > NESTING;
        if self.walk.log.exhausted {
            return Value::Null;
        }
        self.depth += 1;
        let value = self.value_within(expression);
        self.depth -= 1;
        let cost = value.cost(LARGEST);
        self.walk.log.exhausted |= cost > LARGEST;
        if self.walk.log.spend(1 + cost / 8) { value } else { Value::Null }
    }

    fn values(&mut self, expressions: &[Expression]) -> Vec<Value> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    fn value_within(&mut self, expression: &Expression) -> Value {
        match expression {
            Expression::Unknown => Value::unknown(),
            Expression::Text(text) => self.walk.stand_ins.restore(text).into(),
            Expression::Variable(name) => self.variable(name),
            Expression::Interpolated(pieces) => {
                let pieces = self.values(pieces);
                self.for_each_choice(&pieces, |_, pieces| {
                    Text::join(pieces.iter().map(Value::text), "").into()
                })
            }
            Expression::List(items) => self.values(items).into_iter().collect(),
            Expression::Map(entries) => self.map(entries),
            Expression::Block(block) => Value::Block(block.clone()),
            Expression::Type(name) => {
                Value::Type(name.rsplit('.').next().unwrap_or(name).to_owned())
            }
            Expression::Cast(name, value) => {
                let value = self.value(value);
                self.cast(name.rsplit('.').next().unwrap_or(name), value)
            }
            Expression::Member(object, name) => {
                let (object, name) = (self.value(object), self.value(name).text().to_lowercase());
                self.member(&object, &name)
            }
            Expression::Index(object, index) => {
                let sides = [self.value(object), self.value(index)];
                self.for_each_choice(&sides, |this, sides| this.index(&sides[0], &sides[1]))
            }
            Expression::Call(object, name, arguments) => self.call(object, name, arguments),
            Expression::Operation(first, rest) => {
                rest.iter().fold(self.value(first), |left, (operator, right)| {
                    let sides = [left, self.value(right)];
                    self.for_each_choice(&sides, |this, sides| {
                        this.operate(&sides[0], operator, &sides[1])
                    })
                })
            }
            Expression::Command(command) => self.command(command, Value::Null),
            _ => self.statement(expression),
        }
    }

    fn statement(&mut self, statement: &Expression) -> Value {
        match statement {
            Expression::Assign { target, appends, value } => {
                let mut value = self.value(value);
                if *appends {
                    let sides = [self.value(target), value];
                    value = self.for_each_choice(&sides, |this, sides| {
                        this.operate(&sides[0], "+", &sides[1])
                    });
                }
                self.store(target, &value);
                value
            }
            Expression::Pipeline(stages, text) => self.pipeline(stages, text),
            Expression::Statements(statements) => {
                statements.iter().map(|it| self.output(it)).collect()
            }
            Expression::Condition(test) => {
                self.value(test);
                Value::Null
            }
            Expression::Branch(body) => self.branch(body),
            Expression::Either(sides) => Value::any_of(self.values(sides)),
            Expression::ForEach(name, source, body) => {
                let source = self.value(source);
                self.for_each(name, &source, body)
            }
            Expression::Function(name, body) => {
                self.functions.insert(name.clone(), body.clone());
                Value::Null
            }
            Expression::Unparsed(pieces, has_calls) => self.unparsed(pieces, *has_calls),
            _ => Value::Null,
        }
    }

    fn map(&mut self, entries: &[(Expression, Expression)]) -> Value {
        let entry = |(key, value): &(Expression, Expression)| {
            let (key, value) = (self.value(key).text().to_lowercase(), self.value(value));
            // Maps in maps say little more as maps, and a deep one would overflow the stack.
            let is_deep =
                value.each().iter().any(|it| matches!(it, Value::Map(_))) && value.cost(256) > 256;
            (key, if is_deep { value.text().into() } else { value })
        };
        Value::Map(entries.iter().map(entry).collect())
    }

    fn pipeline(&mut self, stages: &[Expression], text: &str) -> Value {
        if !text.is_empty() {
            self.walk.blame(text);
        }
        let output = stages.iter().fold(Value::Null, |input, stage| match stage {
            Expression::Command(command) => self.command(command, input),
            _ => self.output(stage),
        });
        if !text.is_empty() && output.text().flow().contains(Flow::SECRET) {
            text.clone_into(&mut self.leak);
        }
        output
    }

    /// Runs `body`, after which each variable may also be as it was.
    fn branch(&mut self, body: &Expression) -> Value {
        self.walk.log.spend(self.variables.len() / 8);
        let (before, mut output) = (self.variables.clone(), Value::Null);
        let (cwd, outer) = (
            self.walk.files.cwd.clone(),
            std::mem::replace(&mut self.walk.variables.uncertain, true),
        );
        if !self.walk.log.exhausted {
            output = self.output(body);
        }
        self.walk.variables.uncertain = outer;
        // A change of folder that may not have happened must not make what follows look safe.
        if self.walk.files.site.place(&self.walk.files.cwd) == Place::Temp {
            self.walk.files.cwd = cwd;
        }
        for (name, before) in before {
            match self.variables.get_mut(&name) {
                // A list that has grown still has what it had.
                Some(Value::List(now)) if matches!(&before, Value::List(old) if old.len() <= now.len() && old.iter().zip(now.iter()).all(|(old, now)| old.is_same(now))) =>
                    {}
                Some(now) if !now.is_same(&before) => *now = Value::any_of([now.clone(), before]),
                _ => {}
            }
        }
        output
    }

    /// Runs the commands of text that does not parse. That is enough only if they are plainly harmless.
    fn unparsed(&mut self, pieces: &[Expression], has_calls: bool) -> Value {
        let start = self.walk.log.effects.len();
        let output = self.values(pieces).into_iter().collect();
        let is_vague =
            |effect: &Effect| effect.place == Place::Unknown && effect.kind != Kind::Request;
        if has_calls || self.walk.log.effects[start..].iter().any(is_vague) {
            self.walk.log.unreadable(SYNTAX);
        }
        output
    }

    fn store(&mut self, target: &Expression, value: &Value) {
        match target {
            Expression::Variable(name) => self.assign(name, value.clone()),
            Expression::Cast(_, target) => self.store(target, value),
            Expression::List(targets) => {
                for (at, target) in targets.iter().enumerate() {
                    self.store(
                        target,
                        &value.items().get(at).cloned().unwrap_or_else(|| value.derived()),
                    );
                }
            }
            Expression::Member(object, key) | Expression::Index(object, key) => {
                let (whole, key) = (self.value(object), self.value(key).text().to_lowercase());
                if key == "commandtext" {
                    self.walk.run_query(&value.text());
                }
                let Expression::Variable(name) = &**object else {
                    return drop(self.hand_on(value.text()));
                };
                let changed = match &whole {
                    Value::Map(entries) => {
                        let is_flat = value.each().iter().all(|it| !matches!(it, Value::Map(_)));
                        let entry = (
                            key.clone(),
                            if is_flat { value.clone() } else { value.text().into() },
                        );
                        Value::Map(
                            entries
                                .iter()
                                .filter(|(it, _)| *it != key)
                                .cloned()
                                .chain([entry])
                                .collect(),
                        )
                    }
                    Value::File(_) | Value::Process(_) => return,
                    Value::List(_) => [whole, value.clone()].into_iter().collect(),
                    _ => (whole.text() + value.text()).derived().into(),
                };
                self.assign(name, changed);
            }
            _ => drop(self.value(target)),
        }
    }

    /// Does `operation` once for each value that the `operands` may have.
    pub(super) fn for_each_choice(
        &mut self,
        operands: &[Value],
        operation: impl Fn(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let choices =
            operands.iter().map(|operand| operand.alternatives().len()).max().unwrap_or(1);
        let result = |choice| {
            operation(self, &operands.iter().map(|it| it.chosen(choice)).collect::<Vec<_>>())
        };
        Value::any_of((0..choices).map(result).collect::<Vec<_>>())
    }

    fn operate(&mut self, left: &Value, operator: &str, right: &Value) -> Value {
        if !self.walk.log.spend((left.cost(LARGEST) + right.cost(LARGEST)) / 8) {
            return Value::Null;
        }
        // `-creplace` and `-ireplace` differ from `-replace` only about case.
        let is =
            |name: &str| operator.strip_suffix(name).is_some_and(|start| listed!("- -c -i", start));
        match (left, operator, right) {
            (Value::Map(left), "+", Value::Map(right)) => {
                Value::Map([&left[..], right].concat().into())
            }
            (Value::List(_), "+", _) | (Value::Null, "+", Value::List(_)) => {
                Value::List([left.items(), right.items()].concat().into())
            }
            (_, "+", _)
                if left.text().parse::<f64>().is_ok() && right.text().parse::<f64>().is_ok() =>
            {
                Value::unknown()
            }
            (_, "+", _) => (left.text() + right.text()).into(),
            (_, "??", _) => Value::any_of([left.clone(), right.clone()]),
            (_, "unary,", _) => right.clone(),
            (_, "unary-join", _) => self.join(right, &Text::default()),
            (_, "unary-split", _) | (_, "*", _) => (left.text() + right.text()).derived().into(),
            (_, "-as", _) => left.clone(),
            (_, "-f", _) => self.format(&left.text(), right.items()),
            (_, "-join", _) => self.join(left, &right.text()),
            _ if is("split") => {
                self.split(left, &right.items().first().map(Value::text).unwrap_or_default(), true)
            }
            _ if is("replace") => {
                let mut texts = right.items().iter().map(Value::text);
                let (old, new) =
                    (texts.next().unwrap_or_default(), texts.next().unwrap_or_default());
                left.each()
                    .into_iter()
                    .map(|item| self.replace(&item.text(), &old, &new, true))
                    .collect()
            }
            _ => {
                if is("match") {
                    let captured = captures(left, &right.text());
                    self.variables.insert("matches".to_owned(), captured);
                }
                // On a list, a comparison is a filter. The lines of a file or of the environment are a list.
                let is_filter = "match notmatch like notlike eq ne gt ge lt le".split(' ').any(is);
                let is_lines = left
                    .text()
                    .holes()
                    .any(|hole| hole.name.as_deref().is_none_or(|name| name == "*"));
                match left {
                    Value::List(_) if is_filter => left.clone(),
                    _ if is_filter && is_lines => left.derived(),
                    _ => Value::unknown(),
                }
            }
        }
    }
}

/// What `$Matches` holds after `text -match pattern`. What starts a line and ends at `=` is a name.
fn captures(text: &Value, pattern: &str) -> Value {
    let group = pattern
        .strip_prefix('^')
        .and_then(|rest| rest.trim_start_matches(r"\s*").strip_prefix('('));
    let is_name = group.and_then(|group| group.split_once(')')).is_some_and(|(inside, after)| {
        let is_closed =
            if inside.contains("[^") { inside.contains('=') } else { !inside.contains(['=', '|']) };
        after.trim_start_matches(r"\s*").starts_with('=')
            && is_closed
            && !inside.contains(['.', '('])
            && !inside.contains(r"\S")
    });
    [text.derived(), if is_name { Value::unknown() } else { text.derived() }, text.derived()]
        .into_iter()
        .collect()
}
