//! From CEL text to a [`Term`] whose every name is known to exist.

use std::collections::BTreeSet;

use callward_effects::Field;
use cel::common::ast::{
    CallExpr, ComprehensionExpr, EntryExpr, Expr, IdedExpr, LiteralValue, operators,
};
use cel::parser::pratt_parser::{Lexer, PrattParser, TokenKind};
use serde_json::Value;

use super::function::Function;
use super::{Each, Expression, Inputs, Term, Variable};
use crate::names::unknown;
use crate::origin::{ActField, Origin};
use crate::regex::LazyRegex;

const MAX_BYTES: usize = 64 * 1024;
/// Bounds the stack that parsing and evaluating take.
const MAX_DEPTH: u16 = 32;
/// A chain such as `a + b + c` nests without brackets, so the parser's depth limit does not bound it.
const MAX_OPERATORS: usize = 500;

const VARIABLES: [(&str, Variable); 9] = [
    ("tool", Variable::Tool),
    ("args", Variable::Args),
    ("result", Variable::Result),
    ("text", Variable::Text),
    ("error", Variable::Error),
    ("effect", Variable::Effect),
    ("act", Variable::Act),
    ("lure", Variable::Lure),
    ("changes", Variable::Changes),
];

/// The facts and settings that a policy declares.
pub(crate) trait DeclaredNames {
    /// The index of a fact, or a message that there is none.
    fn fact(&self, name: &str) -> Result<usize, String>;
    /// The value of a parameter, or a message that there is none.
    fn setting(&self, name: &str) -> Result<Value, String>;
}

/// What some expressions read.
#[derive(Debug, Default)]
pub(crate) struct Reads {
    pub(crate) facts: BTreeSet<usize>,
    /// The arguments that are read when a result arrives, and so must be kept until then.
    pub(crate) late_args: BTreeSet<String>,
    pub(crate) all_late_args: bool,
    pub(crate) state: bool,
    pub(crate) final_state: bool,
    pub(crate) origins: bool,
}

impl Expression {
    /// Parses `source`, which may read the event's `variables`. `is_late` if that event may be a result.
    pub(crate) fn parse(
        source: &str,
        variables: &[Variable],
        is_late: bool,
        vocabulary: &dyn DeclaredNames,
        reads: &mut Reads,
    ) -> Result<Self, String> {
        if source.len() > MAX_BYTES {
            return Err(format!("a condition may have at most {MAX_BYTES} bytes"));
        }
        if source.len() > MAX_OPERATORS && operators_in(source) > MAX_OPERATORS {
            return Err(format!(
                "a condition may have at most {MAX_OPERATORS} operators and brackets"
            ));
        }
        let parser = PrattParser::new().max_recursion_depth(MAX_DEPTH);
        let parsed = parser.parse(source).map_err(|errors| match errors.errors.first() {
            Some(error) => format!("bad condition, at its column {}: {}", error.pos.1, error.msg),
            None => "bad condition".to_owned(),
        })?;
        let mut lowering = Lowering {
            variables,
            is_late,
            vocabulary,
            reads,
            inputs: Inputs::NONE,
            locals: Vec::new(),
            depth: 0,
        };
        let root = lowering.term(&parsed)?;
        Ok(Self { source: source.trim().to_owned(), inputs: lowering.inputs, root })
    }
}

fn operators_in(source: &str) -> usize {
    use TokenKind::{TokComma, TokEnd, TokFloat, TokIdent, TokInt, TokString, TokWhitespace};
    let mut lexer = Lexer::new(source);
    let tokens = std::iter::repeat_with(|| lexer.lex().kind)
        .take(source.len())
        .take_while(|kind| *kind != TokEnd);
    tokens
        .filter(|kind| {
            !matches!(kind, TokComma | TokFloat | TokIdent | TokInt | TokString | TokWhitespace)
        })
        .count()
}

struct Lowering<'a> {
    variables: &'a [Variable],
    is_late: bool,
    vocabulary: &'a dyn DeclaredNames,
    reads: &'a mut Reads,
    inputs: Inputs,
    locals: Vec<&'a str>,
    depth: u16,
}

impl<'a> Lowering<'a> {
    fn term(&mut self, node: &'a IdedExpr) -> Result<Term, String> {
        self.depth += 1;
        if self.depth > 2 * MAX_DEPTH {
            return Err("this condition is nested too deeply".to_owned());
        }
        let term = match &node.expr {
            Expr::Literal(literal) => constant(literal).map(Term::Constant),
            Expr::Ident(name) => self.name(name),
            Expr::Select(select) => self.select(&select.operand, &select.field, select.test),
            Expr::Call(call) => self.call(call),
            Expr::List(list) => self.terms(&list.elements).map(list_of),
            Expr::Map(map) => map
                .entries
                .iter()
                .map(|entry| self.entry(&entry.expr))
                .collect::<Result<_, _>>()
                .map(Term::Map),
            Expr::Comprehension(each) => self.each(each),
            Expr::Struct(_) | Expr::Unspecified => Err(unsupported()),
        };
        self.depth -= 1;
        term
    }

    fn boxed(&mut self, node: &'a IdedExpr) -> Result<Box<Term>, String> {
        self.term(node).map(Box::new)
    }

    fn terms(
        &mut self,
        nodes: impl IntoIterator<Item = &'a IdedExpr>,
    ) -> Result<Vec<Term>, String> {
        nodes.into_iter().map(|node| self.term(node)).collect()
    }

    fn entry(&mut self, entry: &'a EntryExpr) -> Result<(Term, Term), String> {
        let EntryExpr::MapEntry(entry) = entry else { return Err(unsupported()) };
        Ok((self.term(&entry.key)?, self.term(&entry.value)?))
    }

    fn name(&mut self, name: &str) -> Result<Term, String> {
        if let Some(depth) = self.locals.iter().rposition(|local| *local == name) {
            return Ok(Term::Local(depth));
        }
        match name {
            "state" | "final_state" => {
                let at_end = name == "final_state";
                self.reads.state = true;
                self.reads.final_state |= at_end;
                self.inputs = Inputs::ALL;
                Ok(Term::State { at_end })
            }
            "facts" | "settings" | "effect" | "act" => {
                Err(format!("`{name}` needs a field, as in `{name}.NAME`"))
            }
            _ => {
                let variable = self.variable(name)?;
                self.reads.origins |= variable == Variable::Lure;
                self.reads.all_late_args |= self.is_late && variable == Variable::Args;
                Ok(Term::Variable(variable))
            }
        }
    }

    fn variable(&self, name: &str) -> Result<Variable, String> {
        let available = VARIABLES.iter().filter(|(_, variable)| self.variables.contains(variable));
        if let Some((_, variable)) = available.clone().find(|(known, _)| *known == name) {
            return Ok(*variable);
        }
        let names = available.map(|(name, _)| *name).chain(["state", "facts", "settings"]);
        if VARIABLES.iter().any(|(known, _)| *known == name) {
            return Err(format!(
                "`{name}` cannot be read here, only {}",
                names.collect::<Vec<_>>().join(", ")
            ));
        }
        Err(unknown("name", name, names))
    }

    /// `of.key`, or with `is_test`, `has(of.key)`.
    fn select(&mut self, of: &'a IdedExpr, key: &str, is_test: bool) -> Result<Term, String> {
        let global = match &of.expr {
            Expr::Ident(name) if !self.locals.contains(&name.as_str()) => name.as_str(),
            _ => "",
        };
        let of = match global {
            "facts" => {
                let index = self.vocabulary.fact(key)?;
                self.reads.facts.insert(index);
                self.inputs |= Inputs::fact(index);
                return Ok(if is_test {
                    Term::HasFact(index)
                } else {
                    Term::Fact { index, name: key.to_owned() }
                });
            }
            "state" if !is_test => {
                self.reads.state = true;
                self.inputs |= Inputs::field(key);
                return Ok(Term::StateField(key.to_owned()));
            }
            "settings" => {
                return self
                    .vocabulary
                    .setting(key)
                    .map(|value| Term::Constant(if is_test { true.into() } else { value }));
            }
            "effect" => {
                self.variable(global)?;
                let field = Field::named(key)
                    .ok_or_else(|| unknown("field of an effect", key, Field::names()))?;
                return Ok(if is_test { Term::Constant(true.into()) } else { Term::Effect(field) });
            }
            "act" => {
                self.variable(global)?;
                let field = ActField::ALL.iter().find(|(name, _)| *name == key);
                let names = ActField::ALL.map(|(name, _)| name);
                let (_, field) = field.ok_or_else(|| unknown("field of an act", key, names))?;
                return Ok(if is_test { Term::Constant(true.into()) } else { Term::Act(*field) });
            }
            "args" => {
                self.reads.late_args.extend(self.is_late.then(|| key.to_owned()));
                Box::new(Term::Variable(self.variable(global)?))
            }
            _ => self.boxed(of)?,
        };
        Ok(if is_test {
            Term::Has { of, key: key.to_owned() }
        } else {
            index(of, Term::Constant(key.into()))
        })
    }

    fn call(&mut self, call: &'a CallExpr) -> Result<Term, String> {
        let operands: Vec<&IdedExpr> =
            call.target.as_deref().into_iter().chain(&call.args).collect();
        Ok(match (call.func_name.as_str(), &operands[..]) {
            (operators::LOGICAL_OR, _) => {
                Term::Logic { decisive: true, terms: self.terms(operands)? }
            }
            (operators::LOGICAL_AND, _) => {
                Term::Logic { decisive: false, terms: self.terms(operands)? }
            }
            (operators::LOGICAL_NOT, [operand]) => Term::Not(self.boxed(operand)?),
            (operators::CONDITIONAL, [a, b, c]) => {
                Term::Choice(Box::new([self.term(a)?, self.term(b)?, self.term(c)?]))
            }
            (operators::INDEX, [of, key]) => match self.term(key)? {
                Term::Constant(Value::String(key)) => self.select(of, &key, false)?,
                key => index(self.boxed(of)?, key),
            },
            ("origin", [value]) if !self.variables.is_empty() => {
                self.reads.origins = true;
                Term::Origin(self.boxed(value)?)
            }
            ("origin", _) => {
                return Err("`origin` works on one value, in a pattern's `where`".to_owned());
            }
            ("matches", [text, regex]) => {
                let Term::Constant(Value::String(regex)) = self.term(regex)? else {
                    return Err("`matches` takes a literal string or a setting".to_owned());
                };
                LazyRegex::validate(&regex)?;
                Term::Matches(self.boxed(text)?, LazyRegex::new(regex))
            }
            ("matches", _) => {
                return Err("`matches` works on 2 values, as in `text.matches(\"a+\")`".to_owned());
            }
            (name, _) => {
                let function = Function::named(name)
                    .ok_or_else(|| unknown("function", name, Function::NAMES.split(' ')))?;
                if function.arity() != operands.len() {
                    return Err(format!(
                        "`{name}` works on {} value(s), not {}",
                        function.arity(),
                        operands.len()
                    ));
                }
                let terms = self.terms(operands)?;
                if matches!(name, operators::EQUALS | operators::NOT_EQUALS | operators::IN) {
                    check_words(&terms)?;
                }
                Term::Call(function, terms)
            }
        })
    }

    /// The parser has expanded each macro into a fold, whose step tells which macro it was.
    fn each(&mut self, each: &'a ComprehensionExpr) -> Result<Term, String> {
        let over = self.boxed(&each.iter_range)?;
        self.locals.push(&each.iter_var);
        let (how, test) = match operation(&each.loop_step) {
            (operators::LOGICAL_OR, [_, test]) => {
                (Each::Logic { decisive: true }, self.term(test)?)
            }
            (operators::LOGICAL_AND, [_, test]) => {
                (Each::Logic { decisive: false }, self.term(test)?)
            }
            (operators::CONDITIONAL, [test, step, _]) => {
                (self.accumulation(step)?, self.term(test)?)
            }
            _ => (self.accumulation(&each.loop_step)?, Term::Constant(true.into())),
        };
        self.locals.pop();
        Ok(Term::Each { how, over, test: Box::new(test) })
    }

    fn accumulation(&mut self, step: &'a IdedExpr) -> Result<Each, String> {
        let (operators::ADD, [_, added]) = operation(step) else { return Err(unsupported()) };
        match &added.expr {
            Expr::List(list) => {
                Ok(Each::Collect(self.boxed(list.elements.first().ok_or_else(unsupported)?)?))
            }
            _ => Ok(Each::ExactlyOne),
        }
    }
}

/// Refuses to compare a kind, place, class or origin with a word that it can never be.
fn check_words(terms: &[Term]) -> Result<(), String> {
    let ([read, Term::Constant(value)] | [Term::Constant(value), read]) = terms else {
        return Ok(());
    };
    let words = match read {
        Term::Effect(field) => field.words(),
        Term::Act(field) => field.words(),
        Term::Origin(_) => Some(Origin::NAMES),
        _ => None,
    };
    let Some(words) = words else { return Ok(()) };
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    match values.iter().filter_map(Value::as_str).find(|word| !words.contains(word)) {
        Some(word) => Err(unknown("value", word, words.iter().copied())),
        None => Ok(()),
    }
}

fn operation(node: &IdedExpr) -> (&str, &[IdedExpr]) {
    if let Expr::Call(call) = &node.expr { (&call.func_name, &call.args) } else { ("", &[]) }
}

fn index(of: Box<Term>, key: Term) -> Term {
    let trusted = matches!(
        *of,
        Term::State { .. }
            | Term::StateField(_)
            | Term::Fact { .. }
            | Term::Index { trusted: true, .. }
    );
    Term::Index { of, key: Box::new(key), trusted }
}

/// A list of constants is built once, not at every evaluation.
fn list_of(terms: Vec<Term>) -> Term {
    let constant =
        |term: &Term| if let Term::Constant(value) = term { Some(value.clone()) } else { None };
    terms.iter().map(constant).collect::<Option<Value>>().map_or(Term::List(terms), Term::Constant)
}

fn constant(literal: &LiteralValue) -> Result<Value, String> {
    Ok(match literal {
        LiteralValue::Null => Value::Null,
        LiteralValue::Boolean(flag) => (**flag).into(),
        LiteralValue::Int(number) => (**number).into(),
        LiteralValue::UInt(number) => (**number).into(),
        LiteralValue::Double(number) => (**number).into(),
        LiteralValue::String(text) => text.inner().into(),
        LiteralValue::Bytes(_) => return Err(unsupported()),
    })
}

fn unsupported() -> String {
    "conditions work on JSON values only".to_owned()
}
