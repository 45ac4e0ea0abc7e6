//! Walking the tree that tree-sitter gives for JavaScript, damaged parts included.

use tree_sitter::Node as Parsed;

use super::node::{Entry, Node};
use super::{MAX_DEPTH, evaluate};
use crate::grammar;
use crate::script::NESTING;
use crate::script::run::Run;

/// Follows `source`, and says whether it was within the limits.
pub(super) fn read(run: &mut Run, source: &str) -> bool {
    // JavaScript is the part of TSX that has no types.
    let language = tree_sitter_typescript::LANGUAGE_TSX.into();
    let Some(tree) = grammar::parse(&language, source) else { return false };
    let mut lowering = Lowering { source, depth: 0, too_deep: false };
    let program = lowering.node(tree.root_node());
    run.has_errors |= tree.root_node().has_error();
    evaluate::program(run, source, &program);
    !lowering.too_deep
}

/// Turns a grammar's tree into nodes.
pub(super) struct Lowering<'s> {
    pub(super) source: &'s str,
    depth: usize,
    pub(super) too_deep: bool,
}

impl<'s> Lowering<'s> {
    pub(super) fn node(&mut self, parsed: Parsed) -> Node<'s> {
        self.too_deep |= self.depth == MAX_DEPTH;
        if self.too_deep {
            return Node::Unknown;
        }
        self.depth += 1;
        let node = match parsed.is_error() {
            true => self.salvage(parsed),
            false => self.javascript(parsed),
        };
        // What the grammar skipped inside a construct is in none of its fields.
        let is_read = parsed.is_error() || matches!(node, Node::Statements(_) | Node::Scope(_));
        let skipped =
            if parsed.has_error() && !is_read { grammar::parts(parsed) } else { Vec::new() };
        let mut skipped: Vec<_> =
            skipped.into_iter().filter(Parsed::is_error).map(|error| self.node(error)).collect();
        self.depth -= 1;
        if skipped.is_empty() {
            return node;
        }
        skipped.push(node);
        Node::Sequence(skipped)
    }

    /// Finds the members and calls among the loose pieces of text that does not parse.
    fn salvage(&mut self, error: Parsed) -> Node<'s> {
        let (mut nodes, mut open, mut after_dot) = (Vec::new(), Vec::new(), false);
        let close = |nodes: &mut Vec<Node<'s>>, start: usize| {
            let arguments = nodes.drain(start.min(nodes.len())..).map(Entry::from).collect();
            let callee = nodes.pop().unwrap_or_default();
            nodes.push(Node::Call(callee.into(), arguments));
        };
        // Each member or call makes the node before it deeper.
        let mut room = NESTING;
        for piece in error.children(&mut error.walk()) {
            let is_member = std::mem::replace(&mut after_dot, piece.kind() == ".");
            match piece.kind() {
                "(" if room > 0 => {
                    room -= 1;
                    open.push(nodes.len());
                }
                "(" => self.too_deep |= open.len() == NESTING,
                ")" if let Some(start) = open.pop() => close(&mut nodes, start),
                "identifier" | "property_identifier" if is_member && room > 0 => {
                    room -= 1;
                    let object = nodes.pop().unwrap_or_default();
                    nodes.push(Node::Member(object.into(), self.text(piece)));
                }
                _ if piece.is_named() => nodes.push(self.node(piece)),
                _ => {}
            }
        }
        while let Some(start) = open.pop() {
            close(&mut nodes, start);
        }
        Node::Statements(nodes)
    }

    pub(super) fn text(&self, parsed: Parsed) -> &'s str {
        self.source.get(parsed.byte_range()).unwrap_or_default()
    }

    pub(super) fn text_of(&self, parsed: Parsed, field: &str) -> &'s str {
        parsed.child_by_field_name(field).map_or("", |child| self.text(child))
    }

    pub(super) fn field(&mut self, parsed: Parsed, field: &str) -> Box<Node<'s>> {
        Box::new(
            parsed.child_by_field_name(field).map(|child| self.node(child)).unwrap_or_default(),
        )
    }

    pub(super) fn all(&mut self, parsed: Parsed) -> Vec<Node<'s>> {
        grammar::parts(parsed).into_iter().map(|part| self.node(part)).collect()
    }

    /// The children of `parsed` that the grammar could place.
    pub(super) fn sound_parts(parsed: Parsed) -> impl Iterator<Item = Parsed> {
        grammar::parts(parsed).into_iter().filter(|part| !part.is_error())
    }

    pub(super) fn first(&mut self, parsed: Parsed) -> Node<'s> {
        Self::sound_parts(parsed).next().map(|part| self.node(part)).unwrap_or_default()
    }

    /// The operands of a chain of one operator, which may be longer than nodes may nest.
    fn operands(&mut self, mut parsed: Parsed) -> Vec<Node<'s>> {
        let (kind, operator) = (parsed.kind_id(), self.text_of(parsed, "operator"));
        let mut operands = vec![parsed.child_by_field_name("right")];
        while let Some(left) = parsed.child_by_field_name("left") {
            if left.kind_id() != kind
                || left.has_error()
                || self.text_of(left, "operator") != operator
            {
                operands.push(Some(left));
                break;
            }
            operands.push(left.child_by_field_name("right"));
            parsed = left;
        }
        operands.into_iter().rev().flatten().map(|operand| self.node(operand)).collect()
    }

    pub(super) fn operation(&mut self, parsed: Parsed) -> Node<'s> {
        match self.text_of(parsed, "operator") {
            "+" => Node::Sum(self.operands(parsed)),
            "||" | "??" | "|" => Node::first_of(self.operands(parsed)),
            "&&" => Node::Sequence(self.operands(parsed)),
            "+=" => Node::Append(self.field(parsed, "left"), self.field(parsed, "right")),
            "||=" | "??=" | "|=" => {
                let assignment =
                    Node::Assign(self.field(parsed, "left"), self.field(parsed, "right"));
                Node::Branch(assignment.into())
            }
            _ => Node::Statements(self.operands(parsed)),
        }
    }

    /// The text from `start` to `end` of a string, with each of `holes` replaced by its value.
    pub(super) fn template(
        &mut self,
        (mut start, end): (usize, usize),
        holes: Vec<Parsed>,
        literal: impl Fn(&'s str) -> Node<'s>,
    ) -> Node<'s> {
        let source = self.source;
        let piece = |start, end| literal(source.get(start..end).unwrap_or_default());
        if holes.is_empty() {
            return piece(start, end);
        }
        let mut pieces = Vec::new();
        for hole in holes {
            pieces.extend([piece(start, hole.start_byte()), self.first(hole)]);
            start = hole.end_byte();
        }
        pieces.push(piece(start, end));
        Node::Sum(pieces)
    }
}
