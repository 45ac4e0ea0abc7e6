//! A short cut for command lines with no compound command, which is nearly all of them.
//!
//! It borrows from the text and is several times quicker than the full parser. It gives up on
//! anything else, and a property test holds it to the full parser's answers.

use super::{
    Assignment, Command, Descriptor, Direction, Form, Part, Redirect, Script, Word, assignment,
    name_length,
};

const MAX_WORDS: usize = 100_000;
/// A substitution is read again at each level that it lies in.
const MAX_DEPTH: usize = 3;

pub(super) fn parse(text: &str) -> Option<Script<'_>> {
    Reader { text, at: 0, after_bodies: None, words: 0, depth: 0 }.script()
}

struct Reader<'s> {
    text: &'s str,
    at: usize,
    /// The end of the current line, and where the text goes on after its here-documents.
    after_bodies: Option<(usize, usize)>,
    words: usize,
    /// How many substitutions are open.
    depth: usize,
}

impl<'s> Reader<'s> {
    /// The commands up to the end of the text, or of the substitution.
    fn script(&mut self) -> Option<Script<'s>> {
        let mut script = Vec::new();
        let (mut maybe, mut needed) = (false, false);
        loop {
            self.skip_lines();
            if self.is_at_end() {
                return (!needed).then_some(script);
            }
            let command = self.pipeline()?;
            let text = command.text;
            script.push(if maybe {
                Form::Maybe(vec![command]).written(text)
            } else {
                Command { chained: needed, ..command }
            });
            maybe = self.eat("||");
            needed = maybe || self.eat("&&");
            if !needed && !self.eat(";") && !self.is_at_end() && self.peek() != Some(b'\n') {
                return None;
            }
        }
    }

    fn is_at_end(&self) -> bool {
        self.peek().is_none_or(|byte| byte == b')' && self.depth > 0)
    }

    fn rest(&self) -> &'s str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(token.as_bytes());
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn take_until(&mut self, stops: impl Fn(u8) -> bool) -> &'s str {
        let rest = self.rest();
        let length = rest.bytes().position(stops).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.peek() == Some(b'#') {
            self.take_until(|byte| byte == b'\n');
        }
    }

    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            if let Some((_, after)) = self.after_bodies.take() {
                self.at = after;
            }
            self.skip_blanks();
        }
    }

    fn pipeline(&mut self) -> Option<Command<'s>> {
        let start = self.at;
        let first = self.simple()?;
        let piped = |reader: &mut Self| !reader.rest().starts_with("||") && reader.eat("|");
        if !piped(self) {
            return Some(first);
        }
        let mut stages = vec![first];
        loop {
            self.skip_lines();
            stages.push(self.simple()?);
            if !piped(self) {
                return Some(Form::Pipeline(stages).written(self.text[start..self.at].trim_end()));
            }
        }
    }

    fn simple(&mut self) -> Option<Command<'s>> {
        let (start, mut end) = (self.at, self.at);
        let (mut assignments, mut words, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            match self.text.as_bytes()[self.at..] {
                [b'<' | b'>', ..] | [b'0'..=b'9' | b'&', b'<' | b'>', ..] => {
                    redirects.push(self.redirect()?)
                }
                [] | [b'\n' | b';' | b'|' | b'&', ..] => break,
                [b')', ..] if self.depth > 0 => break,
                _ => match words.is_empty().then(|| assignment(self.rest())).flatten() {
                    Some((name, _)) => {
                        self.at += name.len() + 1;
                        let values = vec![self.word()?];
                        assignments.push(Assignment { name: name.into(), values, append: false });
                    }
                    None => {
                        let word = self.word()?;
                        if words.is_empty() && is_special(&word)
                            || matches!(self.peek(), Some(b'<' | b'>'))
                        {
                            return None;
                        }
                        words.push(word);
                    }
                },
            }
            end = self.at;
            self.skip_blanks();
        }
        // A line with a here-document must end where it seemed to.
        let whole = self.after_bodies.is_none_or(|(line_end, _)| self.at <= line_end);
        let form = Form::Simple { assignments, words };
        (end > start && whole).then(|| Command {
            form,
            redirects,
            text: &self.text[start..end],
            chained: false,
        })
    }

    fn redirect(&mut self) -> Option<Redirect<'s>> {
        let first = self.peek()?;
        self.at += usize::from(!matches!(first, b'<' | b'>'));
        let descriptor = match first {
            b'<' => Descriptor::Number(0),
            b'>' => Descriptor::Number(1),
            b'&' if self.peek() == Some(b'>') => Descriptor::Both,
            b'&' => return None,
            digit => Descriptor::Number(u32::from(digit - b'0')),
        };
        let (_, direction) = [
            ("<<", Direction::Here),
            ("<", Direction::Read),
            (">>", Direction::Append),
            (">&", Direction::Duplicate),
            (">", Direction::Write),
        ]
        .into_iter()
        .find(|(operator, _)| self.eat(operator))?;
        self.skip_blanks();
        let start = self.at;
        let mut target = self.word().filter(|word| !word.parts.is_empty())?;
        // In `> 2>&1`, the 2 belongs to the next redirection.
        if matches!(self.peek(), Some(b'<' | b'>')) {
            return None;
        }
        if direction == Direction::Here {
            let written = &self.text[start..self.at];
            let delimiter = target.literal().filter(|_| !written.starts_with('-'))?;
            let body = self.body(delimiter)?;
            if written == delimiter && memchr::memchr3(b'$', b'`', b'\\', body.as_bytes()).is_some()
            {
                return None;
            }
            target = Word::of(Part::Text(body.into()));
        }
        Some(Redirect { descriptor, direction, target })
    }

    /// The next here-document of this line.
    fn body(&mut self, delimiter: &str) -> Option<&'s str> {
        let (line_end, start) = match self.after_bodies {
            Some(known) => known,
            None => self.rest().find('\n').map(|end| (self.at + end, self.at + end + 1))?,
        };
        let (rest, mut line) = (&self.text[start..], 0);
        for end in memchr::memchr_iter(b'\n', rest.as_bytes()).chain([rest.len()]) {
            if &rest[line..end] == delimiter {
                self.after_bodies = Some((line_end, self.text.len().min(start + end + 1)));
                return Some(&rest[..line]);
            }
            // In a substitution, Bash also ends it at a line such as `EOF)`.
            if self.depth > 0 && rest[line..end].starts_with(delimiter) {
                return None;
            }
            line = end + 1;
        }
        None
    }

    fn word(&mut self) -> Option<Word<'s>> {
        self.words += 1;
        let mut word = Word::default();
        while self.words < MAX_WORDS {
            match self.peek() {
                None | Some(b' ' | b'\t' | b'\n' | b';' | b'|' | b'&' | b'<' | b'>') => {
                    return Some(word);
                }
                Some(b')') if self.depth > 0 => return Some(word),
                Some(b'(' | b')' | b'`') => return None,
                Some(b'$') => self.parameter(&mut word, false)?,
                Some(b'"') => self.double_quoted(&mut word)?,
                Some(b'\'') => {
                    self.at += 1;
                    word.push_text(self.take_until(|byte| byte == b'\''));
                    self.eat("'").then_some(())?;
                }
                Some(b'\\') => {
                    let escaped = self.rest().get(1..2)?;
                    // `C:\Users` is kept whole by the full parser.
                    if word.literal().is_some_and(|text| text.len() == 2 && text.ends_with(':')) {
                        return None;
                    }
                    self.at += 2;
                    word.push_text(if escaped == "\n" { "" } else { escaped });
                }
                Some(_) => {
                    let text = self.take_until(ends_bare_text);
                    word.braces |= text.bytes().any(|byte| byte == b'{');
                    word.push_text(text);
                }
            }
        }
        None
    }

    fn double_quoted(&mut self, word: &mut Word<'s>) -> Option<()> {
        self.at += 1;
        loop {
            word.push_text(self.take_until(|byte| matches!(byte, b'"' | b'\\' | b'$' | b'`')));
            match self.peek()? {
                b'"' => return self.eat("\"").then_some(()),
                b'$' => self.parameter(word, true)?,
                b'`' => return None,
                _ if self.eat("\\\n") => {}
                _ => {
                    self.at += usize::from(self.rest()[1..].starts_with(['"', '\\', '$', '`']));
                    word.push_text(&self.rest()[..1]);
                    self.at += 1;
                }
            }
        }
    }

    fn parameter(&mut self, word: &mut Word<'s>, quoted: bool) -> Option<()> {
        let rest = &self.rest()[1..];
        if rest.starts_with('(') {
            word.parts.push(Part::Substitution { code: self.substitution()?.into(), quoted });
            return Some(());
        }
        let name = &rest[..if rest.starts_with('?') { 1 } else { name_length(rest) }];
        if name.starts_with(|first: char| !first.is_ascii_digit()) {
            word.parts.push(Part::Parameter { text: name.into(), quoted });
        } else if quoted && rest.starts_with(['"', '/', ')', '|', ' ']) {
            word.push_text("$");
        } else {
            return None;
        }
        self.at += 1 + name.len();
        self.words += 1;
        (self.words < MAX_WORDS).then_some(())
    }

    /// The code of the `$( )` that starts here.
    fn substitution(&mut self) -> Option<&'s str> {
        let start = self.at + "$(".len();
        let (depth, words) = (self.depth + 1, self.words + 1);
        let mut inner = Reader { at: start, after_bodies: None, depth, words, ..*self };
        // The full parser refuses some that follow a continued line.
        let is_continued = self.text[..self.at].ends_with("\\\n");
        (depth <= MAX_DEPTH && words < MAX_WORDS && !is_continued).then(|| inner.script())??;
        let code = &self.text[start..inner.at];
        (inner.eat(")") && inner.after_bodies.is_none()).then_some(())?;
        (self.at, self.words) = (inner.at, inner.words);
        Some(code)
    }
}

fn ends_bare_text(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'|' | b'&' | b'<' | b'>')
        || matches!(byte, b'(' | b')' | b'`' | b'$' | b'"' | b'\'' | b'\\')
}

/// Whether a command that starts with `word` has a grammar of its own.
fn is_special(word: &Word) -> bool {
    let Some(Part::Text(text)) = word.parts.first() else { return false };
    matches!(&**text, "if" | "then" | "elif" | "else" | "fi" | "for" | "select" | "while" | "until")
        || matches!(&**text, "do" | "done" | "case" | "esac" | "function" | "coproc" | "time")
        || matches!(&**text, "" | "{" | "}" | "!" | "[[" | "]]")
        || text.contains('=')
}
