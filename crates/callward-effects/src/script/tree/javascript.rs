//! The syntax of JavaScript and TypeScript as nodes.

use std::borrow::Cow;

use tree_sitter::Node as Parsed;

use super::lowering::Lowering;
use super::node::{Entry, Function, Key, Node};
use crate::grammar::parts;
use crate::script::escape::unescape;

impl<'s> Lowering<'s> {
    pub(super) fn javascript(&mut self, parsed: Parsed) -> Node<'s> {
        match parsed.kind() {
            "identifier"
            | "shorthand_property_identifier"
            | "shorthand_property_identifier_pattern"
            | "true"
            | "false"
            | "null"
            | "undefined"
            | "import" => Node::Name(self.text(parsed)),
            "meta_property" => Node::Name("meta"),
            "number" | "property_identifier" => Node::Text(self.text(parsed).into()),
            "regex" => Node::Text(self.text(parsed).into()),
            "string" | "template_string" => self.javascript_string(parsed, unescape),
            "parenthesized_expression"
            | "await_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
            | "computed_property_name" => self.first(parsed),
            "sequence_expression" => {
                Node::Sequence(Self::sound_parts(parsed).map(|it| self.node(it)).collect())
            }
            "binary_expression" | "augmented_assignment_expression" => self.operation(parsed),
            "ternary_expression" => {
                let test = *self.field(parsed, "condition");
                let sides = ["consequence", "alternative"].map(|side| *self.field(parsed, side));
                Node::Sequence(vec![test, Node::Either(sides.into())])
            }
            "member_expression" => {
                Node::Member(self.field(parsed, "object"), self.text_of(parsed, "property"))
            }
            "subscript_expression" => {
                Node::Index(self.field(parsed, "object"), self.field(parsed, "index"))
            }
            "call_expression" => self.javascript_call(parsed, "function"),
            "new_expression" => self.javascript_call(parsed, "constructor"),
            "array_pattern" => self.array_pattern(parsed),
            "array" | "object" | "arguments" | "object_pattern" | "formal_parameters" => {
                Node::List(
                    Self::sound_parts(parsed)
                        .map(|part| self.javascript_entry(part, parsed))
                        .collect(),
                )
            }
            "assignment_expression" | "assignment_pattern" | "object_assignment_pattern" => {
                Node::Assign(self.field(parsed, "left"), self.field(parsed, "right"))
            }
            "variable_declarator" => {
                Node::Declare(self.field(parsed, "name"), self.field(parsed, "value"))
            }
            // A `var` outlives its block.
            "variable_declaration" => {
                let assign = |node| match node {
                    Node::Declare(target, value) => Node::Assign(target, value),
                    other => other,
                };
                Node::Statements(self.all(parsed).into_iter().map(assign).collect())
            }
            "arrow_function"
            | "function_expression"
            | "generator_function"
            | "method_definition" => self.javascript_function(parsed),
            "function_declaration" | "generator_function_declaration" => {
                Node::Declare(self.field(parsed, "name"), self.javascript_function(parsed).into())
            }
            "return_statement" | "yield_expression" => Node::Return(self.first(parsed).into()),
            "program" | "statement_block" => {
                // A function may be called above its declaration.
                let mut statements = parts(parsed);
                statements.sort_by_key(|statement| statement.kind() != "function_declaration");
                Node::Scope(statements.into_iter().map(|it| self.node(it)).collect())
            }
            "for_in_statement" => Node::For(
                self.field(parsed, "left"),
                self.field(parsed, "right"),
                self.field(parsed, "body"),
            ),
            "for_statement" => self.counting_loop(parsed),
            "if_statement" => self.branches(parsed),
            "while_statement" | "switch_case" | "switch_default" | "catch_clause" => {
                Node::Statements(vec![Node::Branch(Node::Statements(self.all(parsed)).into())])
            }
            "import_statement" => self.javascript_import(parsed),
            "type_annotation"
            | "type_arguments"
            | "interface_declaration"
            | "type_alias_declaration" => Node::Unknown,
            _ => Node::Statements(self.all(parsed)),
        }
    }

    fn javascript_string(&mut self, parsed: Parsed, read: fn(&str) -> Cow<str>) -> Node<'s> {
        let mut holes = parts(parsed);
        holes.retain(|hole| hole.kind() == "template_substitution");
        let inside = (parsed.start_byte() + 1, parsed.end_byte().saturating_sub(1));
        self.template(inside, holes, |text| Node::Text(read(text)))
    }

    fn javascript_call(&mut self, parsed: Parsed, callee: &str) -> Node<'s> {
        if self.text_of(parsed, callee) == "String.raw"
            && let Some(template) = parsed.child_by_field_name("arguments")
        {
            return self.javascript_string(template, |text| text.into());
        }
        let callee = self.field(parsed, callee);
        match *self.field(parsed, "arguments") {
            Node::List(arguments) => Node::Call(callee, arguments),
            Node::Unknown => Node::Call(callee, Vec::new()),
            template => Node::Call(callee, vec![template.into()]),
        }
    }

    fn javascript_entry(&mut self, part: Parsed, list: Parsed) -> Entry<'s> {
        let is_map = list.kind().starts_with("object");
        let (key, value) = match part.kind() {
            "pair" | "pair_pattern" => match (*self.field(part, "key"), *self.field(part, "value"))
            {
                (Node::Text(Cow::Borrowed(key)), value) if !key.is_empty() => {
                    (Key::Named(key), value)
                }
                (key, value) => (Key::Computed, Node::Sequence(vec![key, value])),
            },
            "spread_element" | "rest_pattern" => {
                (if is_map { Key::Entries } else { Key::Items }, self.first(part))
            }
            "method_definition" => (Key::Named(self.text_of(part, "name")), self.node(part)),
            "object_assignment_pattern" => {
                (Key::Named(self.text_of(part, "left")), self.node(part))
            }
            "required_parameter" | "optional_parameter" => {
                match part.child_by_field_name("pattern") {
                    Some(rest) if rest.kind() == "rest_pattern" => (Key::Items, self.first(rest)),
                    _ => (
                        Key::None,
                        Node::Assign(self.field(part, "pattern"), self.field(part, "value")),
                    ),
                }
            }
            _ if is_map => (Key::Named(self.text(part)), self.node(part)),
            _ => (Key::None, self.node(part)),
        };
        Entry { key, value }
    }

    /// `[a, , b]`, in which a gap keeps its place.
    fn array_pattern(&mut self, parsed: Parsed) -> Node<'s> {
        let (mut entries, mut commas) = (Vec::new(), 0);
        for part in parsed.children(&mut parsed.walk()) {
            commas += usize::from(part.kind() == ",");
            if part.is_named() && !part.is_extra() {
                entries.resize_with(commas.max(entries.len()), || Node::Unknown.into());
                entries.push(self.javascript_entry(part, parsed));
            }
        }
        Node::List(entries)
    }

    fn javascript_function(&mut self, parsed: Parsed) -> Node<'s> {
        let parameters = match *self.field(parsed, "parameters") {
            Node::List(parameters) => parameters,
            _ => vec![(*self.field(parsed, "parameter")).into()],
        };
        let body = self.field(parsed, "body");
        let body = if matches!(*body, Node::Scope(_)) { body } else { Node::Return(body).into() };
        Node::Function(Function { parameters, body })
    }

    /// `for (let i = 0; ...)`, whose counter is unknown inside it.
    fn counting_loop(&mut self, parsed: Parsed) -> Node<'s> {
        let mut nodes = self.all(parsed);
        if let Some(Node::Statements(declarations)) = nodes.first_mut() {
            for declaration in declarations {
                if let Node::Declare(_, value) | Node::Assign(_, value) = declaration {
                    **value = Node::Statements(vec![std::mem::take(value)]);
                }
            }
        }
        Node::Scope(nodes)
    }

    /// An `if` with each `else if`, of which there may be more than nodes may nest.
    fn branches(&mut self, first: Parsed) -> Node<'s> {
        let (mut nodes, mut next) = (Vec::new(), Some(first));
        while let Some(parsed) = next.take() {
            for part in parts(parsed) {
                let inner =
                    Some(part).filter(|part| part.kind() == "else_clause" && !part.has_error());
                match inner.and_then(|clause| Self::sound_parts(clause).next()) {
                    Some(inner) if inner.kind() == "if_statement" => next = Some(inner),
                    _ => nodes.push(Node::Branch(self.node(part).into())),
                }
            }
        }
        Node::Statements(nodes)
    }

    fn javascript_import(&mut self, parsed: Parsed) -> Node<'s> {
        let path = self.text_of(parsed, "source").trim_matches(['"', '\'']);
        let bind = |name, value: Node<'s>| Node::Declare(Node::Name(name).into(), value.into());
        let mut bindings = Vec::new();
        let clauses = parts(parsed).into_iter().filter(|part| part.kind() == "import_clause");
        for import in clauses.flat_map(parts) {
            if import.kind() != "named_imports" {
                let name = import.named_child(0).unwrap_or(import);
                bindings.push(bind(self.text(name), Node::Module(path)));
                continue;
            }
            for specifier in parts(import) {
                let name = self.text_of(specifier, "name");
                let alias =
                    specifier.child_by_field_name("alias").map_or(name, |alias| self.text(alias));
                bindings.push(bind(alias, Node::Member(Node::Module(path).into(), name)));
            }
        }
        Node::Sequence(bindings)
    }
}
