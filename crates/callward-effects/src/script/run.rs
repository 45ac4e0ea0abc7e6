//! What a program has done so far, and the operations on values that all languages share.

use std::rc::Rc;

use super::Language::{self, Node, Python};
use super::value::{HOLE, Item, Origin, Shape, Value};
use super::{Step, table, token, tree};

/// The bytes of text that any program may build, beyond what its size allows.
const ALLOWANCE: usize = 4 << 20;
/// The work after which a loop or function is no longer followed once for each value.
const REPEATS: usize = 100_000;

/// What a program has done so far, with the text that it evaluates.
pub(super) struct Run<'a> {
    pub(super) language: Language,
    pub(super) arguments: &'a [&'a str],
    /// `tools` holds the agent's tools.
    pub(super) has_tools: bool,
    pub(super) steps: Vec<Step>,
    /// Where the program has changed directory to; empty at first.
    pub(super) directory: String,
    /// The latest URL requested, once there is one.
    pub(super) url: Option<Rc<str>>,
    /// The files written from the network.
    pub(super) downloads: Vec<String>,
    pub(super) has_socket: bool,
    /// It names a database in memory, which its ORM is then taken to use.
    pub(super) uses_memory: bool,
    /// It names the client library of some service.
    pub(super) uses_sdk: bool,
    /// It has a word such as `Authorization`.
    pub(super) names_sign_in: bool,
    /// Whether it starts a shell with no command, or rewires its standard streams.
    pub(super) hands_over: bool,
    /// Some of its text does not parse.
    pub(super) has_errors: bool,
    /// A loop or function was not followed for each of its values.
    pub(super) is_approximate: bool,
    pub(super) depth: usize,
    /// About how many nodes have been evaluated.
    pub(super) work: usize,
    /// How many more bytes of text may be built; `None` once a limit has been passed.
    budget: Option<usize>,
}

impl<'a> Run<'a> {
    pub(super) fn new(language: Language, arguments: &'a [&'a str], size: usize) -> Self {
        Self {
            language,
            arguments,
            has_tools: false,
            steps: Vec::new(),
            directory: String::new(),
            url: None,
            downloads: Vec::new(),
            has_socket: false,
            uses_memory: false,
            uses_sdk: false,
            names_sign_in: false,
            hands_over: false,
            has_errors: false,
            is_approximate: false,
            depth: 0,
            work: 0,
            budget: Some(size * 16 + ALLOWANCE),
        }
    }

    pub(super) fn read(&mut self, source: &str) {
        // Parsing costs far more than building text.
        if !self.spend(source.len() * 4 + 4096) {
            return;
        }
        let is_read = match self.language {
            Python | Node => tree::read(self, source),
            _ => token::read(self, source),
        };
        self.budget = self.budget.filter(|_| is_read);
    }

    /// Accounts for `bytes` of work, and says whether it may be done.
    pub(super) fn spend(&mut self, bytes: usize) -> bool {
        self.budget = self.budget.and_then(|left| left.checked_sub(bytes));
        self.budget.is_some()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.budget.is_none()
    }

    /// Whether there is budget to spare for work that only adds precision.
    pub(super) fn is_roomy(&self) -> bool {
        self.work < REPEATS && self.budget.is_some_and(|left| left > ALLOWANCE / 2)
    }

    /// Whether code that has been followed may be followed again for another value.
    pub(super) fn may_repeat(&mut self) -> bool {
        self.is_approximate |= !self.is_roomy();
        self.is_roomy()
    }

    /// Goes one level deeper, and says whether that is within `limit`. If so, `leave` must follow.
    pub(super) fn enter(&mut self, limit: usize) -> bool {
        self.work += 1;
        self.budget = self.budget.filter(|_| self.depth < limit);
        self.depth += usize::from(self.budget.is_some());
        self.budget.is_some()
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    pub(super) fn finish(mut self) -> Vec<Step> {
        if self.has_socket && self.hands_over {
            self.steps.push(Step::RemoteShell);
        }
        self.steps.retain(|step| !(self.uses_memory && matches!(step, Step::Wipe(_))));
        // A tool call that was passed over could have been anything.
        if self.budget.is_none() || self.has_tools && self.is_approximate {
            self.steps.push(Step::TooComplex);
        }
        self.steps.dedup();
        self.steps
    }

    /// `text` with `old` replaced by `new`.
    pub(super) fn replace<'s>(
        &mut self,
        text: &Value<'s>,
        old: &Value<'s>,
        new: &Value<'s>,
    ) -> Value<'s> {
        let (whole, part) = (text.spelling(), old.spelling());
        let pattern = part.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
        match pattern.filter(|_| self.language == Node && !whole.contains(part)) {
            // A regular expression of signs alone is there to quote them.
            Some((pattern, _))
                if !pattern.contains(char::is_alphanumeric) && !pattern.contains('.') =>
            {
                text.clone().with(new)
            }
            None if old.text().is_some_and(|old| !old.is_empty()) && self.is_roomy() => {
                let growth = whole.matches(part).count() * new.spelling().len();
                if growth > ALLOWANCE / 4 || !self.spend(whole.len() + growth) {
                    return text.derived().with(new);
                }
                Value::from(&*whole.replace(part, new.spelling())).with(text).with(new)
            }
            _ => text.derived().with(new),
        }
    }

    /// The value of the name `owner.name`, which the program has not assigned.
    pub(super) fn qualified<'s>(&mut self, owner: &'s str, name: &'s str) -> Value<'s> {
        if let Some(before) = table::argument_list(owner, name) {
            let arguments = std::iter::repeat_n(&"", before).chain(self.arguments);
            let items: Vec<_> =
                arguments.map(|&text| Item { key: "", value: text.into() }).collect();
            self.spend(items.iter().map(|item| item.value.spelling().len() + 1).sum());
            return Value::list(items);
        }
        table::constant(self.language, owner, name)
            .unwrap_or_else(|| Shape::Name(owner, name).into())
    }

    /// The member `name` of `object`, uncalled.
    pub(super) fn member<'s>(&mut self, object: &Value<'s>, name: &'s str) -> Value<'s> {
        match &object.shape {
            _ if table::is_measure(name) && !matches!(object.shape, Shape::Name(..))
                || name == "length" =>
            {
                Value::default()
            }
            Shape::Name(_, owner) => self.qualified(owner, name).with(object),
            Shape::Environment if self.language == Node => self.variable(&name.into()),
            Shape::Text(_) if name == "parent" => self.parent(object),
            Shape::List(items)
                if let Some(item) = items.iter().take(256).rfind(|item| item.key == name) =>
            {
                item.value.clone()
            }
            _ => object.derived(),
        }
    }

    /// The text of `parts` with `separator` between them, and what flowed into them.
    pub(super) fn join<'s: 'v, 'v>(
        &mut self,
        parts: impl Iterator<Item = &'v Value<'s>>,
        separator: &str,
    ) -> Value<'s> {
        let (mut joined, mut mix) = (String::new(), Value::default());
        for (index, part) in parts.enumerate() {
            if !self.spend(part.spelling().len() + separator.len()) {
                break;
            }
            // An absolute part starts a path afresh.
            if separator == "/"
                && part.spelling().starts_with('/')
                && self.language == Language::Python
            {
                joined.clear();
            } else if index > 0 && !(separator == "/" && joined.ends_with('/')) {
                joined.push_str(separator);
            }
            joined.push_str(part.spelling());
            mix = mix.with(part);
        }
        if joined == HOLE { mix } else { Value::from(joined.as_str()).with(&mix) }
    }

    /// `template` with `values` in its `%s` and `{}` slots.
    pub(super) fn fill<'s>(&mut self, template: &Value<'s>, values: &[Item<'s>]) -> Value<'s> {
        let mut rest = template.spelling();
        let mut parts = Vec::new();
        let mut unused = values.iter();
        self.spend(rest.len() * values.len().max(1));
        while let Some(start) = rest.find(['%', '{']) {
            let length = match rest.as_bytes()[start..] {
                [b'%', b'a'..=b'z', ..] => 2,
                [b'{', ref slot @ ..] => {
                    slot.iter().take(40).position(|&b| b == b'}').map_or(0, |end| end + 2)
                }
                _ => 0,
            };
            parts.push(Value::from(&rest[..start + usize::from(length == 0)]));
            if length > 0 {
                let key = rest[start..start + length].trim_matches(['{', '}']);
                let named = values.iter().take(32).find(|item| !key.is_empty() && item.key == key);
                parts.push(
                    named
                        .or_else(|| unused.next())
                        .map(|item| item.value.clone())
                        .unwrap_or_default(),
                );
            }
            rest = &rest[start + length.max(1)..];
        }
        parts.push(rest.into());
        self.join(parts.iter(), "").with(template).with(&Value::mix(values))
    }

    /// Notes that what `value` holds of the environment is shown.
    pub(super) fn reveal<'s>(&mut self, value: &Value<'s>) {
        if value.origin.contains(Origin::ENVIRONMENT) {
            self.steps.push(Step::Reveal(None));
        }
        self.steps.extend(value.variables.iter().map(|name| Step::Reveal(Some(name.to_string()))));
    }

    /// The value of the environment variable that `name` gives, or any of them if that is computed.
    pub(super) fn variable<'s>(&mut self, name: &Value<'s>) -> Value<'s> {
        let lookup = |name: &Value| match name
            .text()
            .filter(|name| name.len() < 200 && !name.contains(HOLE))
        {
            Some("HOME" | "USERPROFILE") => "~".into(),
            Some("PWD") => ".".into(),
            Some("TMPDIR" | "TEMP" | "TMP") => "/tmp".into(),
            Some(name) => Value { variables: vec![name.into()], ..Value::default() },
            None => Origin::ENVIRONMENT.into(),
        };
        self.spend(name.items().len());
        name.each().map(lookup).reduce(Value::or).unwrap_or_default()
    }
}
