//! Python's expressions as nodes.

use std::borrow::Cow;

use ruff_python_ast::{
    self as ast, ArgOrKeyword, BoolOp, Expr, FStringPart, InterpolatedStringElement, Operator,
};
use ruff_text_size::Ranged;

use super::Lowering;
use crate::script::tree::node::{Entry, Function, Key, Node, Slice};

/// The most `for` and `if` clauses of one comprehension.
const MAX_CLAUSES: usize = 8;

impl<'s> Lowering<'s> {
    pub(super) fn expression(&mut self, expression: &'s Expr) -> Node<'s> {
        self.deeper(|this| this.expression_within(expression))
    }

    pub(super) fn boxed(&mut self, expression: &'s Expr) -> Box<Node<'s>> {
        self.expression(expression).into()
    }

    pub(super) fn optional(&mut self, expression: Option<&'s Expr>) -> Node<'s> {
        expression.map(|it| self.expression(it)).unwrap_or_default()
    }

    pub(super) fn all(&mut self, all: impl IntoIterator<Item = &'s Expr>) -> Vec<Node<'s>> {
        all.into_iter().map(|it| self.expression(it)).collect()
    }

    fn written(&self, part: &impl Ranged) -> &'s str {
        self.source.get(part.range().to_std_range()).unwrap_or_default()
    }

    fn expression_within(&mut self, expression: &'s Expr) -> Node<'s> {
        match expression {
            Expr::Name(it) => Node::Name(&it.id),
            Expr::BooleanLiteral(_) | Expr::NoneLiteral(_) => Node::Name(self.written(expression)),
            Expr::NumberLiteral(_) => Node::Text(self.written(expression).into()),
            Expr::StringLiteral(it) => Node::Text(it.value.to_str().into()),
            Expr::BytesLiteral(it) => Node::Sum(
                it.value.iter().map(|it| Node::Text(String::from_utf8_lossy(it))).collect(),
            ),
            Expr::FString(it) => self.formatted(&it.value),
            Expr::Await(ast::ExprAwait { value, .. })
            | Expr::Starred(ast::ExprStarred { value, .. }) => self.expression(value),
            Expr::BinOp(it) => self.operation(it),
            Expr::BoolOp(it) if it.op == BoolOp::Or => Node::first_of(self.all(&it.values)),
            Expr::BoolOp(it) => Node::Sequence(self.all(&it.values)),
            Expr::If(it) => {
                let test = self.expression(&it.test);
                Node::Sequence(vec![test, Node::Either(self.all([&*it.body, &it.orelse]))])
            }
            Expr::Attribute(it) => Node::Member(self.boxed(&it.value), &it.attr),
            Expr::Subscript(it) => self.subscript(it),
            Expr::Call(it) => {
                let callee = self.boxed(&it.func);
                let arguments = it.arguments.iter_source_order();
                Node::Call(callee, arguments.map(|it| self.argument(it)).collect())
            }
            Expr::List(ast::ExprList { elts, .. })
            | Expr::Tuple(ast::ExprTuple { elts, .. })
            | Expr::Set(ast::ExprSet { elts, .. }) => {
                Node::List(elts.iter().map(|it| self.item(it)).collect())
            }
            Expr::Dict(it) => Node::List(it.items.iter().map(|it| self.pair(it)).collect()),
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                let body = self.expression(elt);
                self.comprehension(body, generators)
            }
            Expr::DictComp(it) => {
                let pair = [self.optional(it.key.as_deref()), self.expression(&it.value)];
                self.comprehension(Node::List(pair.map(Entry::from).into()), &it.generators)
            }
            Expr::Named(it) => Node::Declare(self.boxed(&it.target), self.boxed(&it.value)),
            Expr::Lambda(it) => {
                let parameters = it.parameters.as_ref().map(|it| self.parameters(it));
                let body = Node::Return(self.boxed(&it.body)).into();
                Node::Function(Function { parameters: parameters.unwrap_or_default(), body })
            }
            Expr::Yield(it) => Node::Return(self.optional(it.value.as_deref()).into()),
            Expr::YieldFrom(it) => Node::Return(self.boxed(&it.value)),
            _ => Node::Statements(self.parts(expression)),
        }
    }

    fn formatted(&mut self, string: &'s ast::FStringValue) -> Node<'s> {
        let mut pieces = Vec::new();
        for part in string {
            match part {
                FStringPart::Literal(it) => pieces.push(Node::Text(it.as_str().into())),
                FStringPart::FString(it) => {
                    pieces.extend(it.elements.iter().map(|it| self.piece(it)))
                }
            }
        }
        Node::Sum(pieces)
    }

    fn piece(&mut self, piece: &'s InterpolatedStringElement) -> Node<'s> {
        match piece {
            InterpolatedStringElement::Literal(it) => Node::Text(Cow::Borrowed(&it.value)),
            // Its format may hold code too, which comes after the value.
            InterpolatedStringElement::Interpolation(it) => {
                Node::Sequence(self.parts(it).into_iter().rev().collect())
            }
        }
    }

    fn operation(&mut self, whole: &'s ast::ExprBinOp) -> Node<'s> {
        let combine = match whole.op {
            Operator::Div => {
                return Node::Divide(self.boxed(&whole.left), self.boxed(&whole.right));
            }
            Operator::Mod => {
                return Node::Format(self.boxed(&whole.left), self.boxed(&whole.right));
            }
            Operator::Add => Node::Sum,
            Operator::BitOr => Node::first_of,
            _ => Node::Statements,
        };
        // A chain of one operator may be longer than nodes may nest.
        let (mut operands, mut left) = (vec![&*whole.right], &*whole.left);
        while let Expr::BinOp(inner) = left
            && inner.op == whole.op
        {
            operands.push(&inner.right);
            left = &inner.left;
        }
        operands.push(left);
        combine(self.all(operands.into_iter().rev()))
    }

    fn item(&mut self, item: &'s Expr) -> Entry<'s> {
        let key = if item.is_starred_expr() { Key::Items } else { Key::None };
        Entry { key, value: self.expression(item) }
    }

    fn argument(&mut self, argument: ArgOrKeyword<'s>) -> Entry<'s> {
        match argument {
            ArgOrKeyword::Arg(item) => self.item(item),
            ArgOrKeyword::Keyword(it) => Entry {
                key: it.arg.as_deref().map_or(Key::Entries, Key::Named),
                value: self.expression(&it.value),
            },
        }
    }

    fn pair(&mut self, pair: &'s ast::DictItem) -> Entry<'s> {
        let key = pair.key.as_ref().map(|key| self.expression(key));
        let (key, value) = match (key, self.expression(&pair.value)) {
            (None, value) => (Key::Entries, value),
            (Some(Node::Text(Cow::Borrowed(key))), value) if !key.is_empty() => {
                (Key::Named(key), value)
            }
            (Some(key), value) => (Key::Computed, Node::Sequence(vec![key, value])),
        };
        Entry { key, value }
    }

    fn subscript(&mut self, whole: &'s ast::ExprSubscript) -> Node<'s> {
        let (object, index) = (self.boxed(&whole.value), self.boxed(&whole.slice));
        if !whole.slice.is_slice_expr() {
            return Node::Index(object, index);
        }
        let slice = match self.written(&*whole.slice).split_once(':').unwrap_or_default() {
            ("", ":-1") => Slice::Reversed,
            ("" | "0", end) if let Ok(length) = end.parse() => Slice::End(length),
            (start, "") if let Ok(skipped) = start.parse() => Slice::From(skipped),
            (start, "") if let Some(Ok(length)) = start.strip_prefix('-').map(str::parse) => {
                Slice::End(length)
            }
            _ => Slice::Other,
        };
        Node::Sequence(vec![*index, Node::Slice(object, slice)])
    }

    fn comprehension(&mut self, body: Node<'s>, clauses: &'s [ast::Comprehension]) -> Node<'s> {
        self.too_deep |= clauses.iter().map(|it| 1 + it.ifs.len()).sum::<usize>() > MAX_CLAUSES;
        clauses.iter().rev().take(MAX_CLAUSES).fold(body, |body, clause| {
            let mut round = self.all(&clause.ifs);
            round.push(body);
            let (pattern, source) = (self.boxed(&clause.target), self.boxed(&clause.iter));
            Node::For(pattern, source, Node::Sequence(round).into())
        })
    }
}
