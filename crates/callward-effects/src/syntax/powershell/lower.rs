//! From the grammar's tree of an outline to expressions.

use std::rc::Rc;

use tree_sitter::Node;

use super::outline::Outline;
use super::{Block, Expression, Parameter, TOO_DEEP};
use crate::grammar::{self, parts};
use crate::syntax::Fault;

/// How deeply expressions may nest, counting each member of a chain.
const NESTING: usize = 96;

pub(super) fn block(mut outline: Outline) -> Result<Block, Fault> {
    let text = outline.written(0..outline.text.len()).to_owned();
    if outline.text.trim().is_empty() || outline.text == "$v" {
        let body = outline.leaves.remove(&0).unwrap_or(Expression::Statements(Vec::new()));
        return Ok(Block { body: Expression::Pipeline(vec![body], text), ..Block::default() });
    }
    let source = format!("{}\n", outline.text);
    let tree = grammar::parse(&tree_sitter_pwsh::LANGUAGE.into(), &source);
    let Some(tree) = tree.filter(|tree| !tree.root_node().has_error()) else {
        let has_calls = source.match_indices('(').any(|(at, _)| {
            source[..at]
                .trim_end_matches(|it| super::is_in_name(it) || it == '$')
                .ends_with(['.', ':'])
        });
        let body = Expression::Unparsed(outline.leaves.into_values().collect(), has_calls);
        return Ok(Block { body, text, ..Block::default() });
    };
    let mut lowering = Lowering { outline, depth: 0, too_deep: false };
    let block = lowering.block(tree.root_node(), text);
    if lowering.too_deep { Err(TOO_DEEP) } else { Ok(block) }
}

struct Lowering<'s> {
    outline: Outline<'s>,
    depth: usize,
    too_deep: bool,
}

impl Lowering<'_> {
    fn block(&mut self, node: Node, text: String) -> Block {
        let (mut parameters, mut body) = (Vec::new(), Vec::new());
        let mut pending: Vec<_> = parts(node).into_iter().rev().collect();
        while let Some(part) = pending.pop() {
            match part.kind() {
                "script_block"
                | "param_block"
                | "function_parameter_declaration"
                | "parameter_list" => pending.extend(parts(part).into_iter().rev()),
                "script_parameter" => parameters.push(self.parameter(part)),
                "function_name" | "attribute_list" => {}
                _ => body.push(self.expression(part)),
            }
        }
        let body = if body.len() == 1 { body.swap_remove(0) } else { Expression::Statements(body) };
        Block { parameters, body, text }
    }

    fn parameter(&mut self, node: Node) -> Parameter {
        let is_switch = self.word(node).contains("[switch]");
        let mut parameter =
            Parameter { name: String::new(), is_switch, default: Expression::Unknown };
        for part in parts(node).into_iter().filter(|part| part.kind() != "attribute_list") {
            match self.expression(part) {
                Expression::Variable(name) if part.kind() == "variable" => {
                    parameter.name = name.to_lowercase()
                }
                default => parameter.default = default,
            }
        }
        parameter
    }

    fn word(&self, node: Node) -> String {
        self.outline.text.get(node.byte_range()).unwrap_or_default().to_ascii_lowercase()
    }

    fn leaf(&mut self, node: Node) -> Expression {
        self.outline.leaves.remove(&node.start_byte()).unwrap_or_default()
    }

    fn all(&mut self, node: Node) -> Vec<Expression> {
        parts(node).into_iter().map(|part| self.expression(part)).collect()
    }

    fn expression(&mut self, mut node: Node) -> Expression {
        // The grammar wraps each operand in one node for each level of precedence.
        while node.child_count() == 1
            && node.kind().ends_with("expression")
            && let Some(only) = node.named_child(0)
        {
            node = only;
        }
        self.too_deep |= self.depth == NESTING;
        if self.too_deep {
            return Expression::Unknown;
        }
        self.depth += 1;
        let expression = self.statement(node);
        self.depth -= 1;
        expression
    }

    fn statement(&mut self, node: Node) -> Expression {
        let condition = |inner: Expression| Expression::Condition(inner.into());
        let branch = |inner: Expression| Expression::Branch(inner.into());
        match node.kind() {
            "pipeline_chain" => {
                let text = self.outline.written(node.byte_range()).to_owned();
                Expression::Pipeline(self.all(node), text)
            }
            "pipeline" | "assignment_value" if node.child_count() > 1 => {
                let mut chain = Vec::new();
                for part in
                    parts(node).into_iter().filter(|part| part.kind() != "pipeline_chain_tail")
                {
                    let may_not_run =
                        self.outline.text[..part.start_byte()].trim_end().ends_with("||");
                    let next = self.expression(part);
                    chain.push(if may_not_run { branch(next) } else { next });
                }
                Expression::Statements(chain)
            }
            "if_statement" => {
                let (mut conditions, mut sides) = (Vec::new(), Vec::new());
                let mut pending: Vec<_> = parts(node).into_iter().rev().collect();
                while let Some(part) = pending.pop() {
                    match part.kind() {
                        "elseif_clauses" | "elseif_clause" | "else_clause" => {
                            pending.extend(parts(part).into_iter().rev())
                        }
                        "statement_block" => sides.push(branch(self.expression(part))),
                        _ => conditions.push(condition(self.expression(part))),
                    }
                }
                conditions.push(Expression::Either(sides));
                Expression::Statements(conditions)
            }
            "foreach_statement" => match <[_; 3]>::try_from(self.all(node)) {
                Ok([Expression::Variable(name), source, body]) => {
                    Expression::ForEach(name, source.into(), body.into())
                }
                Ok(other) => Expression::Statements(other.into()),
                Err(other) => Expression::Statements(other),
            },
            "switch_statement" => {
                let mut parts = self.all(node);
                let (body, source) =
                    (parts.pop().unwrap_or_default(), parts.pop().unwrap_or_default());
                Expression::ForEach("_".to_owned(), source.into(), body.into())
            }
            // The step comes before the body, so the counter is unknown in it.
            "for_initializer"
            | "for_condition"
            | "for_iterator"
            | "while_condition"
            | "switch_clause_condition" => condition(Expression::Statements(self.all(node))),
            "while_statement" | "switch_clause" | "catch_clause" | "trap_statement" => {
                branch(Expression::Statements(self.all(node)))
            }
            "function_statement" => {
                let name = parts(node).first().map(|name| self.leaf(*name));
                let Some(Expression::Text(name)) = name else { return Expression::Unknown };
                let name = name.rsplit(':').next().unwrap_or_default().to_lowercase();
                Expression::Function(name, Rc::new(self.block(node, String::new())))
            }
            "assignment_expression" => {
                let operator = parts(node).get(1).map(|it| self.word(*it)).unwrap_or_default();
                let mut sides = self.all(node);
                let (value, target) =
                    (sides.pop().unwrap_or_default(), sides.into_iter().next().unwrap_or_default());
                let value = if matches!(&*operator, "=" | "+=" | "??=") {
                    value
                } else {
                    Expression::Operation(
                        value.into(),
                        vec![(operator.clone(), Expression::Unknown)],
                    )
                };
                let assignment = Expression::Assign {
                    target: target.into(),
                    appends: operator == "+=",
                    value: value.into(),
                };
                if operator == "??=" { branch(assignment) } else { assignment }
            }
            _ => self.value(node),
        }
    }

    fn value(&mut self, node: Node) -> Expression {
        match node.kind() {
            "command" | "variable" => self.leaf(node),
            "simple_name" => Expression::Text(self.word(node)),
            "type_literal" => Expression::Type(self.word(node).trim_matches(['[', ']']).to_owned()),
            "catch_type_list" | "empty_statement" => Expression::Statements(Vec::new()),
            "array_literal_expression" => Expression::List(self.all(node)),
            // The empty list makes one item a list too.
            "array_expression" => {
                let items = Expression::Statements(self.all(node));
                Expression::Operation(
                    Expression::List(Vec::new()).into(),
                    vec![("+".to_owned(), items)],
                )
            }
            "hash_literal_expression" => {
                let entries = parts(node)
                    .into_iter()
                    .flat_map(parts)
                    .map(|entry| <[_; 2]>::try_from(self.all(entry)));
                Expression::Map(entries.flatten().map(|[key, value]| (key, value)).collect())
            }
            "script_block_expression" => {
                let text =
                    self.outline.written(node.start_byte() + 1..node.end_byte() - 1).to_owned();
                Expression::Block(Rc::new(self.block(node, text)))
            }
            "member_access"
            | "element_access"
            | "cast_expression"
            | "invocation_foreach_expression" => {
                let mut sides = self.all(node).into_iter();
                match (
                    node.kind(),
                    sides.next().unwrap_or_default(),
                    sides.next().unwrap_or_default(),
                ) {
                    ("member_access", object, name) => {
                        Expression::Member(object.into(), name.into())
                    }
                    ("element_access", object, index) => {
                        Expression::Index(object.into(), index.into())
                    }
                    ("cast_expression", Expression::Type(name), value) => {
                        Expression::Cast(name, value.into())
                    }
                    (_, list, block) => Expression::Call(
                        list.into(),
                        Expression::Text("foreach".to_owned()).into(),
                        vec![block],
                    ),
                }
            }
            "invocation_expression" => {
                let mut pieces = parts(node);
                let arguments = pieces.pop().into_iter().flat_map(parts).flat_map(parts);
                let mut sides = pieces.into_iter().map(|piece| self.expression(piece));
                let (object, name) =
                    (sides.next().unwrap_or_default(), sides.next().unwrap_or_default());
                Expression::Call(
                    object.into(),
                    name.into(),
                    arguments.map(|it| self.expression(it)).collect(),
                )
            }
            "post_increment_expression"
            | "post_decrement_expression"
            | "pre_increment_expression"
            | "pre_decrement_expression" => {
                let target = self.all(node).pop().unwrap_or_default().into();
                Expression::Assign { target, appends: false, value: Expression::Unknown.into() }
            }
            "ternary_expression" | "ternary_argument_expression" => {
                let mut sides = self.all(node);
                let test = Expression::Condition(
                    sides.drain(..1.min(sides.len())).next().unwrap_or_default().into(),
                );
                Expression::Statements(vec![test, Expression::Either(sides)])
            }
            "expression_with_unary_operator" if node.child_count() == 2 => {
                let operator = node.child(0).map(|it| self.word(it)).unwrap_or_default();
                let operand = self.all(node).pop().unwrap_or_default();
                Expression::Operation(
                    Expression::Unknown.into(),
                    vec![(format!("unary{operator}"), operand)],
                )
            }
            kind if kind.ends_with("expression")
                && node.child_count() == 3
                && node.child(0).is_some_and(|it| it.is_named()) =>
            {
                self.operation(node)
            }
            _ => {
                let mut all = self.all(node);
                if all.len() == 1 { all.swap_remove(0) } else { Expression::Statements(all) }
            }
        }
    }

    /// A chain of operators of one precedence, which may be longer than expressions may nest.
    fn operation(&mut self, mut node: Node) -> Expression {
        let (kind, mut rest) = (node.kind_id(), Vec::new());
        while node.kind_id() == kind
            && let (Some(left), Some(operator), Some(right)) =
                (node.child(0), node.child(1), node.child(2))
        {
            rest.push((self.word(operator), self.expression(right)));
            node = left;
        }
        rest.reverse();
        Expression::Operation(self.expression(node).into(), rest)
    }
}
