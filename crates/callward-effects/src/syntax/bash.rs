//! Bash in full, by way of `shuck-parser`.

use std::borrow::Cow;
use std::panic::{self, AssertUnwindSafe};

use shuck_ast as ast;
use shuck_parser::parser::Parser;
use shuck_parser::{ShellDialect, ShellProfile};

use super::{
    Assignment, Command, Descriptor, Direction, Fault, Form, Part, Redirect, SYNTAX, Script, Word,
    escapes,
};

/// The parser's tree is a few hundred times the size of its text at worst.
const MAX_BYTES: usize = 512 * 1024;
const MAX_DEPTH: usize = 16;
const MAX_OPERATIONS: usize = 100_000;
/// The parser takes exponential time over nested `${x:-`.
const MAX_PARAMETER_DEPTH: usize = 6;

pub(super) fn parse(text: &str) -> Result<Script<'_>, Fault> {
    if text.len() > MAX_BYTES {
        return Err("more than 512 KiB of nested shell syntax");
    }
    if nests_parameters_too_deeply(text) {
        return Err("parameter expansions nested too deeply");
    }
    if text.contains(escapes::MARK) {
        return Err(SYNTAX);
    }
    let given = escapes::hidden(text, true);
    parse_as(text, &given).or_else(|fault| match escapes::hidden(text, false) {
        other if other == given => Err(fault),
        other => parse_as(text, &other),
    })
}

/// Parses `text`, for which the parser is `given` one of the same length.
fn parse_as<'s>(text: &'s str, given: &str) -> Result<Script<'s>, Fault> {
    let read = |dialect| {
        let profile = ShellProfile::native(dialect);
        let parser = Parser::with_limits_and_profile(given, MAX_DEPTH, MAX_OPERATIONS, profile);
        // It cuts a letter in two where it has misplaced something.
        let parsed = panic::catch_unwind(AssertUnwindSafe(|| parser.parse()));
        parsed.ok().filter(|parsed| !parsed.is_err())
    };
    // On macOS, an agent's shell is zsh.
    let parsed = read(ShellDialect::Bash).or_else(|| read(ShellDialect::Zsh)).ok_or(SYNTAX)?;
    Source(text).script(&parsed.file.body)
}

/// Errs on the side of depth: a `}` inside quotes or parentheses closes nothing.
fn nests_parameters_too_deeply(text: &str) -> bool {
    let mut open: Vec<Vec<u8>> = Vec::new();
    let mut bytes = text.bytes().peekable();
    while let Some(byte) = bytes.next() {
        match (byte, open.last_mut()) {
            (b'\\', _) => drop(bytes.next()),
            (b'$', _) if bytes.peek() == Some(&b'{') => open.push(Vec::new()),
            (b'}', Some(closers)) if closers.is_empty() => drop(open.pop()),
            (_, Some(closers)) if closers.last() == Some(&byte) => drop(closers.pop()),
            (b'"' | b'\'' | b'`', Some(closers)) => closers.push(byte),
            (b'(', Some(closers)) => closers.push(b')'),
            _ => {}
        }
        if open.len() > MAX_PARAMETER_DEPTH {
            return true;
        }
    }
    false
}

#[derive(Clone, Copy)]
struct Source<'s>(&'s str);

impl<'s> Source<'s> {
    fn at(self, span: ast::Span) -> Result<&'s str, Fault> {
        self.0.get(span.start.offset()..span.end.offset()).ok_or(SYNTAX)
    }

    fn script(self, sequence: &ast::StmtSeq) -> Result<Script<'s>, Fault> {
        let mut script = Vec::new();
        for statement in &sequence.stmts {
            let command = self.statement(statement)?;
            let text = command.text;
            script.push(match statement.terminator {
                Some(ast::StmtTerminator::Background(_)) => {
                    Form::Background(vec![command]).written(text)
                }
                _ => command,
            });
        }
        Ok(script)
    }

    fn maybe(self, sequence: &ast::StmtSeq) -> Result<Command<'s>, Fault> {
        Ok(Form::Maybe(self.script(sequence)?).written(""))
    }

    fn statement(self, statement: &ast::Stmt) -> Result<Command<'s>, Fault> {
        let text = self.at(statement.span).unwrap_or(self.0).trim_end_matches([';', '\n', ' ']);
        let form = match &statement.command {
            // The parser takes the second `!` of `! ! command` for a program.
            ast::Command::Simple(simple) if self.at(simple.name.span) == Ok("!") => {
                return Err(SYNTAX);
            }
            ast::Command::Simple(simple) => {
                let name = Some(&simple.name).filter(|name| name.span.start != name.span.end);
                Form::Simple {
                    assignments: simple
                        .assignments
                        .iter()
                        .map(|it| self.assignment(it))
                        .collect::<Result<_, _>>()?,
                    words: self.words(name.into_iter().chain(&simple.args))?,
                }
            }
            // `break`, `continue`, `return` and `exit` differ only in what they leave.
            ast::Command::Builtin(_) => {
                let words =
                    vec![Word::of(Part::Text("exit".into())), Word::of(Part::Expression(text))];
                Form::Simple { assignments: Vec::new(), words }
            }
            ast::Command::Decl(declaration) => self.declaration(declaration, text)?,
            ast::Command::Binary(binary) => self.chain(binary)?,
            ast::Command::Compound(compound) => self.compound(compound, text)?,
            ast::Command::Function(function) => {
                let name = function.header.entries.first().ok_or(SYNTAX)?.word.span;
                Form::Function {
                    name: self.at(name)?.to_owned(),
                    body: self.at(function.body.span)?,
                }
            }
            ast::Command::AnonymousFunction(_) => return Err(SYNTAX),
        };
        let redirects = statement.redirects.iter().map(|it| self.redirect(it));
        Ok(Command { form, redirects: redirects.collect::<Result<_, _>>()?, text, chained: false })
    }

    /// A pipeline or an and-or list. These lean left and may be long, so this does not recurse.
    fn chain(self, mut binary: &ast::BinaryCommand) -> Result<Form<'s>, Fault> {
        let is_pipe = |operator| matches!(operator, ast::BinaryOp::Pipe | ast::BinaryOp::PipeAll);
        let piped = is_pipe(binary.op);
        let mut commands = Vec::new();
        loop {
            let right = self.statement(&binary.right)?;
            let text = right.text;
            commands.push(match binary.op {
                ast::BinaryOp::Or => Form::Maybe(vec![right]).written(text),
                _ => Command { chained: !piped, ..right },
            });
            match &binary.left.command {
                ast::Command::Binary(left) if is_pipe(left.op) == piped => binary = left,
                _ => break,
            }
        }
        commands.push(self.statement(&binary.left)?);
        commands.reverse();
        Ok(if piped { Form::Pipeline(commands) } else { Form::Group(commands) })
    }

    fn compound(self, compound: &ast::CompoundCommand, text: &'s str) -> Result<Form<'s>, Fault> {
        use ast::CompoundCommand as C;
        let expression = |text| Form::Words(vec![Word::of(Part::Expression(text))]);
        Ok(match compound {
            C::If(branches) => {
                let mut script = self.script(&branches.condition)?;
                script.push(Command { chained: true, ..self.maybe(&branches.then_branch)? });
                let others = branches.elif_branches.iter().flat_map(|(test, body)| [test, body]);
                for branch in others.chain(&branches.else_branch) {
                    script.push(self.maybe(branch)?);
                }
                Form::Group(script)
            }
            C::For(each) if each.targets.len() > 1 => return Err(SYNTAX),
            C::For(each) => Form::For {
                name: self.at(each.targets.first().ok_or(SYNTAX)?.span)?.to_owned(),
                words: each.words.as_ref().map(|words| self.words(words)).transpose()?,
                body: self.script(&each.body)?,
            },
            C::Select(menu) => Form::For {
                name: menu.variable.to_string(),
                words: Some(self.words(&menu.words)?),
                body: self.script(&menu.body)?,
            },
            C::ArithmeticFor(counted) => {
                let header = self.at(counted.left_paren_span.merge(counted.right_paren_span))?;
                let mut body = self.script(&counted.body)?;
                body.insert(0, expression(header).written(header));
                Form::While { endless: counted.condition_ast.is_none(), body }
            }
            C::While(repeat) => {
                self.repeat(&repeat.condition, &repeat.body, &["true", ":", "1"])?
            }
            C::Until(repeat) => self.repeat(&repeat.condition, &repeat.body, &["false", "0"])?,
            C::Case(choice) => {
                let mut words = vec![self.word(&choice.word)?];
                let mut script = Vec::new();
                for case in &choice.cases {
                    for pattern in &case.patterns {
                        words.push(Word::of(Part::Expression(self.at(pattern.span)?)));
                    }
                    script.push(self.maybe(&case.body)?);
                }
                script.insert(0, Form::Words(words).written(text));
                Form::Group(script)
            }
            C::Subshell(body) => Form::Subshell(self.script(body)?),
            C::BraceGroup(body) => Form::Group(self.script(body)?),
            C::Arithmetic(_) | C::Conditional(_) => expression(text),
            C::Time(timed) => Form::Group(
                timed.command.iter().map(|it| self.statement(it)).collect::<Result<_, _>>()?,
            ),
            C::Coproc(process) => Form::Coprocess {
                name: process.name.to_string(),
                body: self.at(process.body.span)?,
            },
            C::Always(block) => {
                Form::Group(vec![self.maybe(&block.body)?, self.maybe(&block.always_body)?])
            }
            C::Repeat(_) | C::Foreach(_) => return Err(SYNTAX),
        })
    }

    fn repeat(
        self,
        test: &ast::StmtSeq,
        body: &ast::StmtSeq,
        constants: &[&str],
    ) -> Result<Form<'s>, Fault> {
        let mut script = self.script(test)?;
        let endless = matches!(script.as_slice(), [only]
            if constants.contains(&crate::path::name(only.text.trim_matches(['[', ']', '(', ')', ' ']))));
        script.extend(self.script(body)?);
        Ok(Form::While { endless, body: script })
    }

    /// `export`, `local` and the like, as the plain words that the builtin would be given.
    fn declaration(self, declaration: &ast::DeclClause, text: &'s str) -> Result<Form<'s>, Fault> {
        let mut words = vec![Word::of(Part::Text(declaration.variant.to_string().into()))];
        let mut assignments: Vec<_> = declaration
            .assignments
            .iter()
            .map(|it| self.assignment(it))
            .collect::<Result<_, _>>()?;
        for operand in &declaration.operands {
            words.push(match operand {
                ast::DeclOperand::Flag(word) | ast::DeclOperand::Dynamic(word) => {
                    self.word(word)?
                }
                ast::DeclOperand::Name(name) => Word::of(Part::Text(name.name.to_string().into())),
                ast::DeclOperand::Assignment(assignment) => {
                    assignments.push(self.assignment(assignment)?);
                    Word::of(Part::Text(assignment.target.name.to_string().into()))
                }
            });
        }
        Ok(Form::Group(vec![
            Form::Simple { assignments, words: Vec::new() }.written(text),
            Form::Simple { assignments: Vec::new(), words }.written(text),
        ]))
    }

    fn assignment(self, assignment: &ast::Assignment) -> Result<Assignment<'s>, Fault> {
        let mut values = match &assignment.value {
            ast::AssignmentValue::Scalar(word) => vec![self.word(word)?],
            // In an array, the parser takes the escaped quote of `$'\''` for its end.
            ast::AssignmentValue::Compound(_)
                if self
                    .at(assignment.span)
                    .is_ok_and(|it| it.contains("$'") && it.contains("\\'")) =>
            {
                return Err(SYNTAX);
            }
            ast::AssignmentValue::Compound(array) => {
                self.words(array.elements.iter().map(|item| match item {
                    ast::ArrayElem::Sequential(value)
                    | ast::ArrayElem::Keyed { value, .. }
                    | ast::ArrayElem::KeyedAppend { value, .. } => &value.word,
                }))?
            }
        };
        let target = assignment
            .target
            .subscript
            .as_ref()
            .map_or(Ok(""), |index| self.at(index.text.span()))?;
        if target.contains("$(") || target.contains('`') {
            values.push(Word::of(Part::Expression(target)));
        }
        let name = assignment.target.name.to_string().into();
        Ok(Assignment { name, values, append: assignment.append })
    }

    fn redirect(self, redirect: &ast::Redirect) -> Result<Redirect<'s>, Fault> {
        use ast::RedirectKind as R;
        let (default, direction) = match redirect.kind {
            R::Output | R::Clobber | R::OutputBoth => (1, Direction::Write),
            R::Append => (1, Direction::Append),
            R::Input => (0, Direction::Read),
            R::ReadWrite
                if redirect.fd.is_none_or(|number| number == 0) && redirect.fd_var.is_none() =>
            {
                (0, Direction::Read)
            }
            R::ReadWrite => (0, Direction::Append),
            R::HereDoc | R::HereDocStrip | R::HereString => (0, Direction::Here),
            R::DupOutput => (1, Direction::Duplicate),
            R::DupInput => (0, Direction::Duplicate),
        };
        let descriptor = match (&redirect.fd_var, redirect.fd) {
            (Some(name), _) => Descriptor::Named(name.to_string()),
            _ if matches!(redirect.kind, R::OutputBoth) => Descriptor::Both,
            (_, number) => Descriptor::Number(number.map_or(default, i32::unsigned_abs)),
        };
        let target = match &redirect.target {
            ast::RedirectTarget::Word(word) => self.word(word)?,
            ast::RedirectTarget::Heredoc(document) => {
                let (mut word, body) = (self.document(&document.body)?, document.body.span);
                // The parser takes the delimiter of a line's second here-document to be quoted.
                let delimiter = self.at(document.delimiter.span)?;
                if delimiter.contains("\\\"") {
                    return Err(SYNTAX);
                }
                let quoted = delimiter.contains(['\'', '"', '\\']);
                let hides = |text: &str| text.contains("$(") || text.contains('`');
                if document.delimiter.quoted && !quoted && word.literal().is_some_and(hides) {
                    word.parts.push(Part::Expression(self.at(body)?));
                }
                word
            }
        };
        Ok(Redirect { descriptor, direction, target })
    }

    fn document(self, body: &ast::HeredocBody) -> Result<Word<'s>, Fault> {
        let mut word = Word::default();
        for part in &body.parts {
            match &part.kind {
                ast::HeredocBodyPart::Literal(text) => {
                    if body.mode == ast::HeredocBodyMode::Expanding {
                        self.refuse_code(part.span, true)?;
                    }
                    word.push_text(self.literal(text, part.span, "\\\"")?)
                }
                ast::HeredocBodyPart::Variable(name) => {
                    word.parts
                        .push(Part::Parameter { text: name.to_string().into(), quoted: true });
                }
                _ => word.parts.push(expansion(self.at(part.span)?, true)?),
            }
        }
        Ok(word)
    }

    fn words<'w>(
        self,
        words: impl IntoIterator<Item = &'w ast::Word>,
    ) -> Result<Vec<Word<'s>>, Fault> {
        let (mut joined, mut end) = (Vec::<Word>::new(), None);
        for source in words {
            let word = self.word(source)?;
            // The parser ends a word at the `}` of `{a,b}'c'`.
            match joined.last_mut().filter(|_| end == Some(source.span.start.offset())) {
                Some(last) => {
                    last.parts.extend(word.parts);
                    last.braces |= word.braces;
                }
                None => joined.push(word),
            }
            end = Some(source.span.end.offset());
        }
        Ok(joined)
    }

    fn word(self, source: &ast::Word) -> Result<Word<'s>, Fault> {
        // Bash would drop these backslashes, but whoever wrote them meant a Windows path.
        if let Ok(written) = self.at(source.span)
            && matches!(written.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b':', b'\\', ..])
            && !written.contains(['$', '`', '('])
        {
            return Ok(Word::of(Part::Text(written.into())));
        }
        let mut word = Word::default();
        self.parts(&source.parts, false, &mut word)?;
        Ok(word)
    }

    fn parts(
        self,
        parts: &[ast::WordPartNode],
        quoted: bool,
        word: &mut Word<'s>,
    ) -> Result<(), Fault> {
        for part in parts {
            match &part.kind {
                ast::WordPart::Literal(text) => {
                    self.refuse_code(part.span, quoted)?;
                    let is_raw = matches!(text, ast::LiteralText::Source);
                    let text = self.literal(text, part.span, "\"")?;
                    // A line that goes on outside quotes was taken to be inside them.
                    if !quoted && escapes::cuts_line(self.0, part.span.end.offset()) {
                        return Err(SYNTAX);
                    }
                    let text = if is_raw { unescaped(text, quoted) } else { text };
                    word.braces |= !quoted && text.contains('{');
                    word.push_text(text);
                }
                ast::WordPart::SingleQuoted { value, dollar } => {
                    let quote = if *dollar { "\"" } else { "\\\"" };
                    word.push_text(escapes::restored(value.slice(self.0), quote))
                }
                ast::WordPart::DoubleQuoted { parts, .. } => {
                    // Code must not pass for something else because the parser has misplaced it.
                    let expands = |it: &ast::WordPartNode| {
                        !matches!(it.kind, ast::WordPart::Literal(_) | ast::WordPart::Variable(_))
                    };
                    let end = parts.last().map(|last| last.span.end.offset() + 1);
                    if self.at(part.span).is_ok_and(|text| text.contains("\\\n"))
                        && parts.iter().any(expands)
                        && end != Some(part.span.end.offset())
                    {
                        return Err(SYNTAX);
                    }
                    word.push_text("");
                    self.parts(parts, true, word)?;
                }
                ast::WordPart::Variable(name) => {
                    word.parts.push(Part::Parameter { text: name.to_string().into(), quoted });
                }
                _ => word.parts.push(expansion(self.at(part.span)?, quoted)?),
            }
        }
        Ok(())
    }

    /// The parser gives some code that it has lost its way in as plain text.
    fn refuse_code(self, literal: ast::Span, quoted: bool) -> Result<(), Fault> {
        let mut rest = self.at(literal).unwrap_or_default().as_bytes();
        loop {
            rest = match rest {
                [] => return Ok(()),
                [b'`', ..] | [b'$', b'(', ..] => return Err(SYNTAX),
                [b'<' | b'>', b'(', ..] if !quoted => return Err(SYNTAX),
                [b'\\', _, rest @ ..] | [_, rest @ ..] => rest,
            };
        }
    }

    /// A piece of plain text, in which `\"` means `quote`.
    fn literal(
        self,
        text: &ast::LiteralText,
        span: ast::Span,
        quote: &str,
    ) -> Result<Cow<'s, str>, Fault> {
        Ok(match text {
            ast::LiteralText::Source => self.at(span)?.into(),
            ast::LiteralText::Owned(text) | ast::LiteralText::CookedSource(text) => {
                escapes::restored(text, quote).into()
            }
        })
    }
}

/// `text` without the backslashes that the shell removes, which the parser sometimes leaves in.
fn unescaped(text: Cow<str>, quoted: bool) -> Cow<str> {
    if !text.contains('\\') {
        return text;
    }
    let (mut result, mut rest) = (String::new(), text.chars().peekable());
    while let Some(next) = rest.next() {
        let escapes = |after: &char| next == '\\' && (!quoted || "$`\"\\\n".contains(*after));
        match rest.next_if(escapes) {
            Some('\n') => {}
            escaped => result.push(escaped.unwrap_or(next)),
        }
    }
    result.into()
}

/// An expansion, from its text: the parser's own tree is empty for nested code that it cannot parse.
fn expansion(written: &str, quoted: bool) -> Result<Part<'_>, Fault> {
    let between = |open, close| written.strip_prefix(open)?.strip_suffix(close);
    Ok(if written.starts_with("$((") && written.ends_with("))") || written.starts_with("$[") {
        Part::Expression(&written[2..])
    } else if let Some(code) = between("$(", ')') {
        Part::Substitution { code: code.into(), quoted }
    } else if let Some(code) = between("`", '`') {
        let pieces: Vec<_> =
            code.split(r"\\").map(|piece| piece.replace(r"\`", "`").replace(r"\$", "$")).collect();
        Part::Substitution { code: pieces.join(r"\").into(), quoted }
    } else if let Some(code) = between("<(", ')').or(between(">(", ')')) {
        Part::Process { code, input: written.starts_with('<') }
    } else {
        let bare = written.strip_prefix('$').filter(|name| !name.starts_with(['(', '{']));
        let text = between("${", '}').or(bare).ok_or(SYNTAX)?;
        Part::Parameter { text: text.into(), quoted }
    })
}
