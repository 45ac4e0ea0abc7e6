//! From CEL text to a [`Term`] whose every name is known to exist.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use callward_effects::Field;
use cel::common::ast::{
    CallExpr, ComprehensionExpr, EntryExpr, Expr, IdedExpr, LiteralValue, operators,
};
use cel::parser::pratt_parser::{Lexer, PrattParser, TokenKind};
use serde_json::Value;

use super::function::Function;
use super::operand::Operand;
use super::{Each, EarlyTerm, Expression, FactTerm, Inputs, Root, Term, Variable};
use crate::names::unknown;
use crate::origin::{ActField, Origin};
use crate::regex::LazyRegex;
use crate::table::key;

const MAX_BYTES: usize = 64 * 1024;
/// Bounds the stack that parsing and evaluating take.
const MAX_DEPTH: u16 = 32;
/// A chain such as `a + b + c` nests without brackets, so the parser's depth limit does not bound it.
const MAX_OPERATORS: usize = 500;
/// Definitions can use each other, and would otherwise double at every step.
const MAX_DEFINED_BYTES: usize = 256 * 1024;

const VARIABLES: [(&str, Variable); 10] = [
    ("tool", Variable::Tool),
    ("args", Variable::Args),
    ("result", Variable::Result),
    ("text", Variable::Text),
    ("error", Variable::Error),
    ("effect", Variable::Effect),
    ("act", Variable::Act),
    ("lure", Variable::Lure),
    ("changes", Variable::Changes),
    ("item", Variable::Item),
];

const GLOBALS: [&str; 5] = ["state", "facts", "settings", "now", "final_state"];

pub(crate) struct DeclaredFact {
    pub(crate) index: usize,
    pub(crate) has_keys: bool,
    pub(crate) has_window: bool,
}

/// The facts, settings and definitions that a policy declares.
pub(crate) trait DeclaredNames {
    /// A fact, or a message that there is none.
    fn fact(&self, name: &str) -> Result<DeclaredFact, String>;
    /// A definition's name and text.
    fn definition(&self, name: &str) -> Option<(&str, &str)>;
    /// The names of the definitions.
    fn definitions(&self) -> Vec<&str>;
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
    /// Whether the parts of commands are read.
    pub(crate) commands: bool,
    pub(crate) final_state: bool,
    pub(crate) origins: bool,
    pub(crate) time: bool,
    /// Whether any message is searched for the value of a state field.
    pub(crate) state_in_messages: bool,
    pub(crate) early: Vec<Arc<EarlyTerm>>,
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
        let (root, inputs) = lower(source, variables, is_late, vocabulary, reads)?;
        Ok(Self { source: source.trim().to_owned(), inputs, root: Ok(root).into() })
    }

    /// A built-in condition that reads only an effect or an act. It is parsed when it is first
    /// needed, since a hook needs few of them.
    pub(crate) fn deferred(source: &str) -> Option<Self> {
        let is_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.');
        let is_own = |name: &str| match name.split_once('.') {
            Some(("effect", field)) => Field::named(field.split('.').next().unwrap_or(field))
                .is_some_and(|field| !field.is_of_command()),
            Some((owner, _)) => owner == "act",
            None => matches!(name, "" | "in"),
        };
        let mut names = source.split('"').step_by(2).flat_map(|code| code.split(|c| !is_word(c)));
        (!source.contains(['\\', '\'']) && names.all(is_own)).then(|| Self {
            source: source.trim().to_owned(),
            inputs: Inputs::NONE,
            root: OnceLock::new(),
        })
    }
}

fn lower(
    source: &str,
    variables: &[Variable],
    is_late: bool,
    vocabulary: &dyn DeclaredNames,
    reads: &mut Reads,
) -> Result<(Term, Inputs), String> {
    let mut lowering = Lowering {
        variables,
        is_late,
        vocabulary,
        reads,
        inputs: Inputs::NONE,
        locals: Vec::new(),
        depth: 0,
        source,
        defining: Vec::new(),
        defined_bytes: 0,
        uses: Uses::NOTHING,
    };
    Ok((lowering.term(&parse(source)?)?, lowering.inputs))
}

/// The term of a [deferred](Expression::deferred) condition.
pub(super) fn self_contained(source: &str) -> Result<Term, String> {
    let variables = [Variable::Effect, Variable::Act];
    Ok(lower(source, &variables, false, &NoNames, &mut Reads::default())?.0)
}

struct NoNames;

impl DeclaredNames for NoNames {
    fn fact(&self, name: &str) -> Result<DeclaredFact, String> {
        Err(unknown("fact", name, []))
    }

    fn definition(&self, _name: &str) -> Option<(&str, &str)> {
        None
    }

    fn definitions(&self) -> Vec<&str> {
        Vec::new()
    }

    fn setting(&self, name: &str) -> Result<Value, String> {
        Err(unknown("parameter", name, []))
    }
}

fn parse(source: &str) -> Result<IdedExpr, String> {
    if source.len() > MAX_BYTES {
        return Err(format!("a condition may have at most {MAX_BYTES} bytes"));
    }
    if source.len() > MAX_OPERATORS && operators_in(source) > MAX_OPERATORS {
        return Err(format!("a condition may have at most {MAX_OPERATORS} operators and brackets"));
    }
    let parser = PrattParser::new().max_recursion_depth(MAX_DEPTH);
    parser.parse(source).map_err(|errors| match errors.errors.first() {
        Some(error) => format!("bad condition, at its column {}: {}", error.pos.1, error.msg),
        None => "bad condition".to_owned(),
    })
}

impl Expression {
    /// Checks that a definition has a name that is free and a text that parses. Its names are checked where it is used.
    pub(crate) fn check_definition(name: &str, source: &str) -> Result<(), String> {
        let is_taken = VARIABLES.iter().any(|(known, _)| *known == name) || GLOBALS.contains(&name);
        if is_taken
            || !matches!(parse(name), Ok(IdedExpr { expr: Expr::Ident(it), .. }) if it == name)
        {
            return Err(format!("`{name}` cannot be the name of a definition"));
        }
        parse(source).map(drop)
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
    locals: Vec<(String, Root)>,
    depth: u16,
    /// The condition or definition that is being lowered.
    source: &'a str,
    /// The definitions that are being filled in.
    defining: Vec<&'a str>,
    defined_bytes: usize,
    /// What the term being lowered reads.
    uses: Uses,
}

#[derive(Clone, Copy)]
struct Uses {
    args: bool,
    /// Anything but the call and the variables of macros.
    other: bool,
    outermost_local: usize,
}

impl Uses {
    const NOTHING: Self = Self { args: false, other: false, outermost_local: usize::MAX };
}

impl<'a> Lowering<'a> {
    /// Lowers `node`, and marks it if it can be worked out before a result arrives.
    fn term(&mut self, node: &IdedExpr) -> Result<Term, String> {
        let (outer, earlier) =
            (std::mem::replace(&mut self.uses, Uses::NOTHING), self.reads.early.len());
        let term = self.unmarked(node)?;
        let own = self.uses;
        self.uses = Uses {
            args: outer.args || own.args,
            other: outer.other || own.other,
            outermost_local: outer.outermost_local.min(own.outermost_local),
        };
        let is_early =
            self.is_late && own.args && !own.other && own.outermost_local >= self.locals.len();
        if !is_early
            || !matches!(
                term,
                Term::Call(..)
                    | Term::Matches(..)
                    | Term::Each { .. }
                    | Term::List(_)
                    | Term::Map(_)
                    | Term::Bind(_)
            )
        {
            return Ok(term);
        }
        let early =
            Arc::new(EarlyTerm { id: key(format!("{} {}", node.id, self.source)) as u64, term });
        self.reads.early.truncate(earlier);
        self.reads.early.push(early.clone());
        Ok(Term::Early(early))
    }

    fn unmarked(&mut self, node: &IdedExpr) -> Result<Term, String> {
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

    fn boxed(&mut self, node: &IdedExpr) -> Result<Box<Term>, String> {
        self.term(node).map(Box::new)
    }

    fn terms<'n>(
        &mut self,
        nodes: impl IntoIterator<Item = &'n IdedExpr>,
    ) -> Result<Vec<Term>, String> {
        nodes.into_iter().map(|node| self.term(node)).collect()
    }

    fn entry(&mut self, entry: &EntryExpr) -> Result<(Term, Term), String> {
        let EntryExpr::MapEntry(entry) = entry else { return Err(unsupported()) };
        Ok((self.term(&entry.key)?, self.term(&entry.value)?))
    }

    fn name(&mut self, name: &str) -> Result<Term, String> {
        if let Some(depth) = self.locals.iter().rposition(|(local, _)| local == name) {
            self.uses.outermost_local = self.uses.outermost_local.min(depth);
            return Ok(Term::Local(depth));
        }
        if let Some(definition) = self.vocabulary.definition(name) {
            return self.definition(definition);
        }
        match name {
            "now" => {
                self.read(Inputs::TIME);
                self.reads.time = true;
                Ok(Term::Now)
            }
            "state" | "final_state" => {
                let at_end = name == "final_state";
                self.reads.state = true;
                self.reads.final_state |= at_end;
                self.read(Inputs::STATE);
                Ok(Term::State { at_end })
            }
            "facts" | "settings" | "effect" | "act" => {
                Err(format!("`{name}` needs a field, as in `{name}.NAME`"))
            }
            _ => {
                let variable = self.variable(name)?;
                self.inputs |= if variable == Variable::Text { Inputs::TEXT } else { Inputs::NONE };
                self.reads.origins |= variable == Variable::Lure;
                self.reads.all_late_args |= self.is_late && variable == Variable::Args;
                Ok(Term::Variable(variable))
            }
        }
    }

    fn read(&mut self, inputs: Inputs) {
        self.inputs |= inputs;
        self.uses.other = true;
    }

    fn definition(&mut self, (name, source): (&'a str, &'a str)) -> Result<Term, String> {
        self.defined_bytes += source.len();
        if self.defining.contains(&name) {
            return Err(format!("`{name}` is defined by itself"));
        } else if self.defined_bytes > MAX_DEFINED_BYTES {
            return Err(format!(
                "a condition may use at most {MAX_DEFINED_BYTES} bytes of definitions"
            ));
        }
        // It means the same wherever it is used, so it sees no macro's variable.
        let unnamed = vec![(String::new(), Root::Other); self.locals.len()];
        let outer = (
            std::mem::replace(&mut self.locals, unnamed),
            std::mem::replace(&mut self.source, source),
        );
        self.defining.push(name);
        let term = self.term(&parse(source)?).map_err(|cause| format!("in `{name}`: {cause}"));
        self.defining.pop();
        (self.locals, self.source) = outer;
        term
    }

    /// The name that `node` is, unless it is a macro's variable.
    fn global<'n>(&self, node: &'n IdedExpr) -> &'n str {
        match &node.expr {
            Expr::Ident(name) if self.locals.iter().all(|(local, _)| local != name) => name,
            _ => "",
        }
    }

    /// The fact `name`, or its value under `key`.
    fn fact(&mut self, name: &str, key: Option<Term>) -> Result<FactTerm, String> {
        let DeclaredFact { index, has_keys, has_window } = self.vocabulary.fact(name)?;
        if has_keys && key.is_none() {
            return Err(format!(
                "`facts.{name}` has a `by`, so read it as `facts.{name}[KEY]` or `KEY in facts.{name}`"
            ));
        }
        self.reads.facts.insert(index);
        self.read(Inputs::fact(index));
        if has_window {
            self.read(Inputs::TIME);
        }
        Ok(FactTerm { index, name: name.to_owned(), key: key.map(Box::new) })
    }

    /// The name of the fact that `node` is, if that has a `by`.
    fn keyed_fact<'n>(&self, node: &'n IdedExpr) -> Option<&'n str> {
        let (of, name) = match (&node.expr, operation(node)) {
            (Expr::Select(select), _) if !select.test => (&*select.operand, select.field.as_str()),
            (
                _,
                (
                    operators::INDEX,
                    [of, IdedExpr { expr: Expr::Literal(LiteralValue::String(name)), .. }],
                ),
            ) => (of, name.inner()),
            _ => return None,
        };
        (self.global(of) == "facts" && self.vocabulary.fact(name).ok()?.has_keys).then_some(name)
    }

    fn root(&self, term: &Term) -> Root {
        match term {
            Term::State { .. } | Term::StateField(_) => Root::State,
            Term::Fact(FactTerm { key: Some(_), .. }) => Root::Record,
            Term::Fact(_) => Root::Fact,
            Term::Index { root, .. } => *root,
            Term::Local(depth) => self.locals[*depth].1,
            _ => Root::Other,
        }
    }

    fn index(&self, of: Box<Term>, key: Term) -> Term {
        Term::Index { root: self.root(&of), of, key: Box::new(key) }
    }

    fn variable(&mut self, name: &str) -> Result<Variable, String> {
        let available = VARIABLES.iter().filter(|(_, variable)| self.variables.contains(variable));
        if let Some((_, variable)) = available.clone().find(|(known, _)| *known == name) {
            self.uses.args |= *variable == Variable::Args;
            self.uses.other |= !matches!(variable, Variable::Args | Variable::Tool);
            return Ok(*variable);
        }
        let names = available.map(|(name, _)| *name).chain(GLOBALS.into_iter().take(4));
        if VARIABLES.iter().any(|(known, _)| *known == name) {
            return Err(format!(
                "`{name}` cannot be read here, only {}",
                names.collect::<Vec<_>>().join(", ")
            ));
        }
        let defined = self.vocabulary.definitions();
        Err(unknown("name", name, names.collect::<Vec<&str>>().into_iter().chain(defined)))
    }

    /// `of.key`, or with `is_test`, `has(of.key)`.
    fn select(&mut self, of: &IdedExpr, key: &str, is_test: bool) -> Result<Term, String> {
        let of_fact = if is_test { Term::HasFact } else { Term::Fact };
        if let Some(name) = self.keyed_fact(of) {
            return self.fact(name, Some(Term::Constant(key.into()))).map(of_fact);
        }
        let global = self.global(of);
        let of = match global {
            "facts" => return self.fact(key, None).map(of_fact),
            "state" if !is_test => {
                self.reads.state = true;
                self.read(Inputs::field(key));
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
                self.reads.commands |= field.is_of_command();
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
            self.index(of, Term::Constant(key.into()))
        })
    }

    fn call(&mut self, call: &CallExpr) -> Result<Term, String> {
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
                key => match self.keyed_fact(of) {
                    Some(name) => Term::Fact(self.fact(name, Some(key))?),
                    None => {
                        let of = self.boxed(of)?;
                        self.index(of, key)
                    }
                },
            },
            ("origin", [value]) if !self.variables.is_empty() => {
                self.reads.origins = true;
                self.uses.other = true;
                Term::Origin(self.boxed(value)?)
            }
            ("origin", _) => {
                return Err("`origin` works on one value, in a pattern's `where`".to_owned());
            }
            (operators::IN, [key, of]) if let Some(name) = self.keyed_fact(of) => {
                let key = self.term(key)?;
                Term::HasFact(self.fact(name, Some(key))?)
            }
            ("bind", [cel, name, bound, body]) if self.global(cel) == "cel" => {
                let Expr::Ident(name) = &name.expr else {
                    return Err("`cel.bind` takes a name, its value and a condition".to_owned());
                };
                let bound = self.term(bound)?;
                self.locals.push((name.clone(), self.root(&bound)));
                let body = self.term(body)?;
                self.locals.pop();
                Term::Bind(Box::new([bound, body]))
            }
            (name @ ("min" | "max"), [_, _, ..]) if let Some(function) = Function::named(name) => {
                Term::Call(function, vec![Term::List(self.terms(operands)?)])
            }
            ("matches", [text, regex]) => {
                let Term::Constant(Value::String(regex)) = self.term(regex)? else {
                    return Err("`matches` takes a literal string or a setting".to_owned());
                };
                let regex = LazyRegex::checked(&regex)?;
                Term::Matches(self.boxed(text)?, regex.into())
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
                if let ("timestamp" | "duration", Function::Unary(read), [Term::Constant(text)]) =
                    (name, function, &terms[..])
                {
                    read(Operand::from(text)).map_err(|fault| fault.to_string())?;
                }
                Term::Call(function, terms)
            }
        })
    }

    /// The parser has expanded each macro into a fold, whose step tells which macro it was.
    fn each(&mut self, each: &ComprehensionExpr) -> Result<Term, String> {
        let over = self.boxed(&each.iter_range)?;
        self.locals.push((each.iter_var.clone(), Root::Other));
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

    fn accumulation(&mut self, step: &IdedExpr) -> Result<Each, String> {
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
