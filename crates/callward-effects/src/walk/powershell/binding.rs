//! Matching a command's arguments with its parameters.

use super::value::Value;
use crate::value::Text;

/// The cmdlets' parameters that take no value.
const SWITCHES: &str = "recurse force whatif confirm verbose debug raw append nonewline noclobber passthru directory \
    hidden readonly system wait nonewwindow usebasicparsing simplematch casesensitive notmatch allmatches quiet list \
    unique descending autosize wrap parent leaf leafbase qualifier noqualifier resolve relative isabsolute container \
    compress asbytestream asplaintext ashashtable notypeinformation stream noenumerate valueonly followsymlink asjob \
    usetransaction usedefaultcredentials skipcertificatecheck skiphttperrorcheck nonewscope update line word \
    character sum average maximum minimum not like notlike match eq ne gt ge lt le in notin contains notcontains rf";
/// The parameters with a value that a short spelling stands for, before any switch.
const VALUED: &str = "path literalpath value name destination include exclude encoding uri method";

/// The names under which a cmdlet takes a path.
pub(super) const PATH: &str = "path literalpath pspath lp filepath";

/// An argument with its value.
#[derive(Clone)]
pub(super) enum Given {
    /// Its name is as written.
    Parameter(String, Option<Value>),
    Value(Value),
}

impl Given {
    /// A word that a script was started with.
    pub(super) fn of_word(word: &Text) -> Self {
        match word.strip_prefix('-').filter(|name| name.chars().all(char::is_alphanumeric)) {
            Some(name) => Self::Parameter(name.to_owned(), None),
            None => Self::Value(word.clone().into()),
        }
    }

    pub(super) fn value(&self) -> Option<&Value> {
        match self {
            Self::Parameter(_, value) => value.as_ref(),
            Self::Value(value) => Some(value),
        }
    }

    /// The argument with alternative number `choice` of its value.
    pub(super) fn chosen(&self, choice: usize) -> Self {
        match self {
            Self::Parameter(name, value) => {
                Self::Parameter(name.clone(), value.as_ref().map(|it| it.chosen(choice)))
            }
            Self::Value(value) => Self::Value(value.chosen(choice)),
        }
    }
}

/// Whether `spelling`, which may be cut short, is a switch of `cmdlet`.
pub(super) fn is_switch(cmdlet: &str, spelling: &str) -> bool {
    let starts = |list: &str| list.split_ascii_whitespace().any(|name| name.starts_with(spelling));
    match cmdlet {
        "get-childitem" if listed!("file name af ad", spelling) => true,
        "get-childitem" if "filter".starts_with(spelling) => false,
        _ => starts(SWITCHES) && !starts(VALUED),
    }
}

#[derive(Default)]
pub(super) struct Arguments {
    /// Each name in lower case, as far as it was spelled. A switch has no value.
    pub(super) named: Vec<(String, Option<Value>)>,
    pub(super) positional: Vec<Value>,
}

impl Arguments {
    pub(super) fn bind(given: &[Given], is_switch: impl Fn(&str) -> bool) -> Self {
        let (mut arguments, mut rest) = (Self::default(), given.iter().peekable());
        while let Some(next) = rest.next() {
            match next {
                Given::Value(value) => arguments.positional.push(value.clone()),
                Given::Parameter(name, attached) => {
                    let name = name.to_lowercase();
                    let is_value =
                        |next: &&Given| matches!(next, Given::Value(_)) && !is_switch(&name);
                    let value =
                        attached.as_ref().or_else(|| rest.next_if(is_value)?.value()).cloned();
                    arguments.named.push((name, value));
                }
            }
        }
        arguments
    }

    /// Where the parameter with one of the space-separated `names` is.
    fn position(&self, names: &str, has_value: bool) -> Option<usize> {
        self.named.iter().position(|(spelling, value)| {
            (!has_value || value.is_some())
                && names.split(' ').any(|name| name.starts_with(spelling.as_str()))
        })
    }

    /// Whether a switch is on.
    pub(super) fn has(&self, name: &str) -> bool {
        let value = self.position(name, false).map(|at| &self.named[at].1);
        value.is_some_and(|value| {
            value.as_ref().is_none_or(|value| !listed!("false 0", &value.text()))
        })
    }

    /// Takes out the value of a parameter that must be named.
    pub(super) fn take_named(&mut self, names: &str) -> Option<Value> {
        self.named.remove(self.position(names, true)?).1
    }

    /// Takes out the value of a parameter, or else the first value that has no name.
    pub(super) fn take(&mut self, names: &str) -> Option<Value> {
        self.take_named(names)
            .or_else(|| (!self.positional.is_empty()).then(|| self.positional.remove(0)))
    }

    /// Every value that is left.
    pub(super) fn values(&self) -> impl Iterator<Item = &Value> {
        self.named.iter().filter_map(|(_, value)| value.as_ref()).chain(&self.positional)
    }

    /// The words for the program table. Each value is attached, so that it is never taken for an operand.
    pub(super) fn words(&self, cmdlet: &str) -> Vec<Text<'static>> {
        let mut words = vec![cmdlet.to_owned().into()];
        for (name, value) in &self.named {
            match value {
                Some(value) => words.extend(
                    value.texts().into_iter().map(|text| Text::from(format!("-{name}:")) + text),
                ),
                None => words.push(format!("-{name}").into()),
            }
        }
        words.extend(self.positional.iter().flat_map(Value::texts));
        words
    }
}
