//! Python's syntax as nodes.

mod expression;
mod nesting;

use std::cmp::Reverse;

use ruff_python_ast::visitor::source_order::SourceOrderVisitor;
use ruff_python_ast::{self as ast, AnyNodeRef, Expr, Operator, PySourceType, Stmt};
use ruff_python_parser::ParseError;

use super::node::{Entry, Function, Key, Node};
use super::{MAX_DEPTH, evaluate};
use crate::script::run::Run;

/// Follows `source`, and says whether it was within the limits.
pub(super) fn read(run: &mut Run, source: &str) -> bool {
    let parse = |text| ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
    let follow = || {
        let whole = parse(source);
        // Recovering from an error can swallow a line that is sound by itself.
        let lines = faulty_lines(source, whole.errors());
        let is_shallow = |line: &&str| nesting::levels(line) <= MAX_DEPTH;
        let alone: Vec<_> = lines.iter().copied().take_while(is_shallow).map(parse).collect();
        let mut lowering = Lowering { source, depth: 0, too_deep: false };
        let mut blocks = vec![lowering.block(whole.suite())];
        for (line, parsed) in lines.iter().zip(&alone) {
            lowering.source = line;
            blocks.push(lowering.block(parsed.suite()));
        }
        evaluate::program(run, source, &Node::Statements(blocks));
        !lowering.too_deep && alone.len() == lines.len()
    };
    nesting::with_room(source, follow).unwrap_or(false)
}

/// The lines of `source`, after its first, that have a call and lie in one of `errors`.
fn faulty_lines<'s>(source: &'s str, errors: &[ParseError]) -> Vec<&'s str> {
    let mut ranges: Vec<_> = errors.iter().map(|it| it.location.to_std_range()).collect();
    ranges.sort_by_key(|it| Reverse(it.start));
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in source.split_inclusive('\n') {
        while ranges.pop_if(|it| it.end < start).is_some() {}
        let Some(next) = ranges.last() else { break };
        if start > 0 && next.start < start + line.len() && line.contains('(') {
            lines.push(line.trim_start());
        }
        start += line.len();
    }
    lines
}

struct Lowering<'s> {
    source: &'s str,
    depth: usize,
    too_deep: bool,
}

/// Gathers the nodes of the statements and expressions that lie directly in some other part.
struct Parts<'l, 's>(&'l mut Lowering<'s>, Vec<Node<'s>>);

impl<'s> SourceOrderVisitor<'s> for Parts<'_, 's> {
    fn visit_body(&mut self, body: &'s [Stmt]) {
        self.1.push(self.0.block(body));
    }

    fn visit_expr(&mut self, expression: &'s Expr) {
        self.1.push(self.0.expression(expression));
    }

    /// A pattern runs nothing.
    fn visit_pattern(&mut self, _: &'s ast::Pattern) {}
}

fn branch(node: Node) -> Node {
    Node::Branch(node.into())
}

impl<'s> Lowering<'s> {
    fn deeper(&mut self, lower: impl FnOnce(&mut Self) -> Node<'s>) -> Node<'s> {
        self.too_deep |= self.depth == MAX_DEPTH;
        if self.too_deep {
            return Node::Unknown;
        }
        self.depth += 1;
        let node = lower(self);
        self.depth -= 1;
        node
    }

    fn parts(&mut self, whole: impl Into<AnyNodeRef<'s>>) -> Vec<Node<'s>> {
        let mut parts = Parts(self, Vec::new());
        whole.into().visit_source_order(&mut parts);
        parts.1
    }

    fn block(&mut self, body: &'s [Stmt]) -> Node<'s> {
        self.deeper(|this| Node::Statements(body.iter().map(|it| this.statement(it)).collect()))
    }

    fn statement(&mut self, statement: &'s Stmt) -> Node<'s> {
        match statement {
            Stmt::Expr(it) => self.expression(&it.value),
            Stmt::Assign(it) => self.assignment(&it.targets, &it.value),
            Stmt::AnnAssign(it) if let Some(value) = &it.value => {
                Node::Declare(self.boxed(&it.target), self.boxed(value))
            }
            Stmt::AugAssign(it) => {
                let (target, value) = (self.boxed(&it.target), self.boxed(&it.value));
                match it.op {
                    Operator::Add => Node::Append(target, value),
                    Operator::BitOr => branch(Node::Assign(target, value)),
                    _ => Node::Statements(vec![*target, *value]),
                }
            }
            Stmt::FunctionDef(it) => self.definition(it, Some(&it.name)),
            Stmt::ClassDef(it) => self.deeper(|this| this.class(it)),
            Stmt::Return(it) => Node::Return(self.optional(it.value.as_deref()).into()),
            Stmt::For(it) => {
                let (pattern, source) = (self.boxed(&it.target), self.boxed(&it.iter));
                let rounds = Node::For(pattern, source, self.block(&it.body).into());
                Node::Sequence(vec![rounds, self.block(&it.orelse)])
            }
            Stmt::With(it) => {
                let mut nodes: Vec<_> = it.items.iter().map(|item| self.with_item(item)).collect();
                nodes.push(self.block(&it.body));
                Node::Statements(nodes)
            }
            Stmt::If(_) | Stmt::While(_) | Stmt::Try(_) | Stmt::Match(_) => {
                Node::Statements(self.parts(statement).into_iter().map(branch).collect())
            }
            Stmt::Import(it) => imports(&it.names, None),
            Stmt::ImportFrom(it) => imports(&it.names, Some(it.module.as_deref().unwrap_or("."))),
            _ => Node::Statements(self.parts(statement)),
        }
    }

    fn assignment(&mut self, targets: &'s [Expr], value: &'s Expr) -> Node<'s> {
        let [first, rest @ ..] = targets else { return self.expression(value) };
        Node::Declare(self.boxed(first), self.deeper(|this| this.assignment(rest, value)).into())
    }

    fn with_item(&mut self, item: &'s ast::WithItem) -> Node<'s> {
        match &item.optional_vars {
            Some(alias) => Node::Declare(self.boxed(alias), self.boxed(&item.context_expr)),
            None => self.expression(&item.context_expr),
        }
    }

    fn class(&mut self, class: &'s ast::StmtClassDef) -> Node<'s> {
        let mut nodes: Vec<_> = class.decorator_list.iter().flat_map(|it| self.parts(it)).collect();
        nodes.extend(class.arguments.iter().flat_map(|it| self.parts(&**it)));
        nodes.extend(class.body.iter().map(|statement| match statement {
            // A method's name is no name of the program.
            Stmt::FunctionDef(method) => self.definition(method, None),
            _ => self.statement(statement),
        }));
        Node::Statements(nodes)
    }

    fn definition(&mut self, written: &'s ast::StmtFunctionDef, name: Option<&'s str>) -> Node<'s> {
        // Decorators and annotations run when the function is defined.
        let decorators = written.decorator_list.iter().map(|it| &it.expression);
        let annotations = written.parameters.iter().filter_map(|it| it.annotation());
        let mut nodes = self.all(decorators.chain(annotations).chain(written.returns.as_deref()));
        let parameters = self.parameters(&written.parameters);
        let function =
            Node::Function(Function { parameters, body: self.block(&written.body).into() });
        nodes.push(match name {
            Some(name) => Node::Declare(Node::Name(name).into(), function.into()),
            None => function,
        });
        Node::Statements(nodes)
    }

    fn parameters(&mut self, all: &'s ast::Parameters) -> Vec<Entry<'s>> {
        let entry = |parameter: ast::AnyParameterRef<'s>| {
            let is = |rest: &Option<Box<ast::Parameter>>| {
                rest.as_deref().is_some_and(|it| std::ptr::eq(it, parameter.as_parameter()))
            };
            let name = Node::Name(parameter.name());
            match parameter.default() {
                Some(default) => Node::Assign(name.into(), self.boxed(default)).into(),
                None if is(&all.vararg) => Entry { key: Key::Items, value: name },
                None if is(&all.kwarg) => Entry { key: Key::Entries, value: name },
                None => name.into(),
            }
        };
        all.iter().map(entry).collect()
    }
}

fn imports<'s>(names: &'s [ast::Alias], owner: Option<&'s str>) -> Node<'s> {
    let bind = |import: &'s ast::Alias| {
        let value = match owner {
            Some(owner) => Node::Member(Node::Module(owner).into(), &import.name),
            // A module goes by its own name without being bound.
            None => import.asname.as_ref().map(|_| Node::Module(&import.name))?,
        };
        let name = Node::Name(import.asname.as_ref().unwrap_or(&import.name));
        Some(Node::Declare(name.into(), value.into()))
    };
    Node::Sequence(names.iter().filter_map(bind).collect())
}
