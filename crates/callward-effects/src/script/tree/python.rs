//! Python's syntax as nodes.

use std::borrow::Cow;

use tree_sitter::Node as Parsed;

use super::Lowering;
use super::node::{Entry, Function, Key, Node, Slice};
use crate::grammar::parts;
use crate::script::escape::unescape;

impl<'s> Lowering<'s> {
    pub(super) fn python(&mut self, parsed: Parsed) -> Node<'s> {
        match parsed.kind() {
            "identifier" | "true" | "false" | "none" => Node::Name(self.text(parsed)),
            "integer" | "float" => Node::Text(self.text(parsed).into()),
            "string" => self.python_string(parsed),
            "concatenated_string" => {
                Node::Sum(Self::sound_parts(parsed).map(|it| self.node(it)).collect())
            }
            "parenthesized_expression" | "await" | "as_pattern_target" | "typed_parameter" => {
                self.first(parsed)
            }
            "binary_operator" | "boolean_operator" | "augmented_assignment" => {
                self.operation(parsed)
            }
            "conditional_expression" => {
                let mut sides: Vec<_> = Self::sound_parts(parsed).map(|it| self.node(it)).collect();
                let test = if sides.len() > 1 { sides.remove(1) } else { Node::Unknown };
                Node::Sequence(vec![test, Node::Either(sides)])
            }
            "attribute" => {
                Node::Member(self.field(parsed, "object"), self.text_of(parsed, "attribute"))
            }
            "subscript" => self.subscript(parsed),
            "call" => {
                let callee = self.field(parsed, "function");
                let arguments = match *self.field(parsed, "arguments") {
                    Node::List(arguments) => arguments,
                    generator => vec![generator.into()],
                };
                Node::Call(callee, arguments)
            }
            "print_statement" => {
                Node::Call(Node::Name("print").into(), self.python_entries(parsed))
            }
            "exec_statement" => Node::Call(Node::Name("exec").into(), self.python_entries(parsed)),
            "list" | "tuple" | "set" | "dictionary" | "expression_list" | "tuple_expression"
            | "argument_list" | "pattern_list" | "tuple_pattern" | "list_pattern" => {
                Node::List(self.python_entries(parsed))
            }
            "pair" => Node::List(vec![
                (*self.field(parsed, "key")).into(),
                (*self.field(parsed, "value")).into(),
            ]),
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => self.comprehension(parsed),
            "assignment" => Node::Declare(self.field(parsed, "left"), self.field(parsed, "right")),
            "named_expression" => {
                Node::Declare(self.field(parsed, "name"), self.field(parsed, "value"))
            }
            "as_pattern" => Node::Declare(self.field(parsed, "alias"), self.first(parsed).into()),
            "default_parameter" | "typed_default_parameter" => {
                Node::Assign(self.field(parsed, "name"), self.field(parsed, "value"))
            }
            "lambda" => self.python_function(parsed),
            "function_definition" => {
                let (name, function) = (self.field(parsed, "name"), self.python_function(parsed));
                // A method's name is no name of the program.
                let above = std::iter::successors(parsed.parent(), Parsed::parent);
                if above.take(3).any(|above| above.kind() == "class_definition") {
                    return function;
                }
                Node::Declare(name, function.into())
            }
            "return_statement" | "yield" => Node::Return(self.first(parsed).into()),
            "for_statement" => {
                let (pattern, source) = (self.field(parsed, "left"), self.field(parsed, "right"));
                let rounds = Node::For(pattern, source, self.field(parsed, "body"));
                Node::Sequence(vec![rounds, *self.field(parsed, "alternative")])
            }
            "if_statement" | "while_statement" | "try_statement" => {
                let branch = |node| Node::Branch(Box::new(node));
                Node::Statements(self.all(parsed).into_iter().map(branch).collect())
            }
            "case_clause" => {
                Node::Statements(vec![Node::Branch(Node::Statements(self.all(parsed)).into())])
            }
            "import_statement" | "import_from_statement" => self.python_import(parsed),
            _ => Node::Statements(self.all(parsed)),
        }
    }

    fn python_string(&mut self, parsed: Parsed) -> Node<'s> {
        let mut pieces = parts(parsed);
        let (Some(&start), Some(&end)) = (pieces.first(), pieces.last()) else {
            return Node::Unknown;
        };
        let prefix = self.text(start);
        pieces.retain(|piece| piece.kind() == "interpolation");
        self.template((start.end_byte(), end.start_byte()), pieces, |text| {
            let text =
                if prefix.contains(['r', 'R']) { Cow::Borrowed(text) } else { unescape(text) };
            if prefix.contains(['f', 'F']) && text.contains(['{', '}']) {
                return Node::Text(text.replace("{{", "{").replace("}}", "}").into());
            }
            Node::Text(text)
        })
    }

    fn python_entries(&mut self, parsed: Parsed) -> Vec<Entry<'s>> {
        let entry = |part: Parsed| {
            let (key, value) = match part.kind() {
                "keyword_argument" => {
                    (Key::Named(self.text_of(part, "name")), *self.field(part, "value"))
                }
                "pair" => match (*self.field(part, "key"), *self.field(part, "value")) {
                    (Node::Text(Cow::Borrowed(key)), value) if !key.is_empty() => {
                        (Key::Named(key), value)
                    }
                    (key, value) => (Key::Computed, Node::Sequence(vec![key, value])),
                },
                "list_splat" | "list_splat_pattern" => (Key::Items, self.first(part)),
                "dictionary_splat" | "dictionary_splat_pattern" => (Key::Entries, self.first(part)),
                _ => (Key::None, self.node(part)),
            };
            Entry { key, value }
        };
        Self::sound_parts(parsed)
            .filter(|part| !part.kind().ends_with("_separator"))
            .map(entry)
            .collect()
    }

    fn subscript(&mut self, parsed: Parsed) -> Node<'s> {
        let object = self.field(parsed, "value");
        let index = self.field(parsed, "subscript");
        let written = self.text_of(parsed, "subscript");
        if parsed.child_by_field_name("subscript").is_none_or(|index| index.kind() != "slice") {
            return Node::Index(object, index);
        }
        let slice = match written.split_once(':').unwrap_or_default() {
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

    fn comprehension(&mut self, parsed: Parsed) -> Node<'s> {
        let mut node = *self.field(parsed, "body");
        let clauses: Vec<_> = Self::sound_parts(parsed).skip(1).collect();
        self.too_deep |= clauses.len() > 8;
        for clause in clauses.into_iter().rev().take(8) {
            node = match clause.kind() {
                "for_in_clause" => {
                    Node::For(self.field(clause, "left"), self.field(clause, "right"), node.into())
                }
                _ => Node::Sequence(vec![self.node(clause), node]),
            };
        }
        node
    }

    fn python_function(&mut self, parsed: Parsed) -> Node<'s> {
        let parameters = parsed.child_by_field_name("parameters");
        let parameters = parameters.map(|list| self.python_entries(list)).unwrap_or_default();
        let body = self.field(parsed, "body");
        let body = if parsed.kind() == "lambda" { Node::Return(body).into() } else { body };
        Node::Function(Function { parameters, body })
    }

    fn python_import(&mut self, parsed: Parsed) -> Node<'s> {
        let owner = self.text_of(parsed, "module_name");
        let bind = |import: Parsed| {
            let (name, alias) = match import.kind() {
                "aliased_import" => (self.text_of(import, "name"), self.text_of(import, "alias")),
                // A module goes by its own name without being bound.
                _ if owner.is_empty() => return Node::Unknown,
                _ => (self.text(import), self.text(import)),
            };
            let value = match owner {
                "" => Node::Module(name),
                _ => Node::Member(Node::Module(owner).into(), name),
            };
            Node::Declare(Node::Name(alias).into(), value.into())
        };
        Node::Sequence(
            parsed.children_by_field_name("name", &mut parsed.walk()).map(bind).collect(),
        )
    }
}
