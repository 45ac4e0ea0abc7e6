//! Other programs and flags that do what a known command does.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::line::{Command, Line, is_plain};
use super::spelling::{Family, Text};

/// See the head of `rewrites.yaml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rewrite {
    from: Vec<Pattern>,
    #[serde(default)]
    alone: bool,
    to: BTreeMap<Family, BTreeMap<String, String>>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Line);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Line::parse(&text).map(Self).ok_or(text)
    }
}

#[expect(clippy::expect_used, reason = "the file is compiled in, and every test reads it")]
static TABLE: LazyLock<Vec<Rewrite>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("rewrites.yaml")).expect("the rewrites are valid")
});

/// The words that a pattern's holes stand for.
type Bindings<'a> = BTreeMap<&'a str, String>;

/// `template` with each `«name»` replaced, or `None` if `value` has none for one of them.
///
/// `value` is also given the text so far.
pub(super) fn fill(template: &str, value: impl Fn(&str, &str) -> Option<String>) -> Option<String> {
    let mut text = String::new();
    for (index, piece) in template.split(['«', '»']).enumerate() {
        if index % 2 == 0 { text += piece } else { text += &value(piece, &text)? }
    }
    Some(text)
}

/// `line` after each rewrite of `family` that applies to a part of it.
pub(super) fn rewrites(family: Family, line: &Line) -> Vec<Text> {
    let mut texts = Vec::new();
    for rewrite in TABLE.iter() {
        let Some(templates) = rewrite.to.get(&family) else { continue };
        let Some((span, bindings)) = rewrite.from.iter().find_map(|from| from.find(line)) else {
            continue;
        };
        let (before, after) = (&line.commands[..span.start], &line.commands[span.end..]);
        let last = &line.commands[span.end - 1];
        let redirects = if bindings.contains_key(REDIRECTED) { &[][..] } else { &last.redirects };
        let is_alone = before.is_empty() && after.is_empty() && redirects.is_empty();
        if rewrite.alone && !is_alone {
            continue;
        }
        for (name, template) in templates {
            let Some(mut text) = fill(template, |name, so_far| value(&bindings, name, so_far))
            else {
                continue;
            };
            if !is_alone && Line::parse(&text).is_none_or(|new| new.commands.len() > 1) {
                text = format!("( {text} )");
            }
            let (redirects, joiner) = (redirects.to_vec(), last.joiner);
            let new = Command { assignments: Vec::new(), words: vec![text], redirects, joiner };
            texts.push((
                name.as_str(),
                Line { commands: [before, &[new], after].concat() }.to_string(),
            ));
        }
    }
    texts
}

/// Bound when the pattern accounts for the command's redirections.
const REDIRECTED: &str = ">";

fn value(bindings: &Bindings, name: &str, so_far: &str) -> Option<String> {
    if let Some(name) = name.strip_suffix(":plain") {
        return bindings.get(name).filter(|word| is_plain(word)).cloned();
    }
    let word = bindings.get(name)?;
    match word.strip_prefix('~') {
        // The shell expands a tilde only at the start of a word.
        Some(rest) if !so_far.ends_with(' ') => Some(format!("$HOME{rest}")),
        _ => Some(word.clone()),
    }
}

impl Pattern {
    /// The first run of commands in `line` that matches.
    fn find(&self, line: &Line) -> Option<(std::ops::Range<usize>, Bindings<'_>)> {
        let wanted = &self.0.commands;
        line.commands.windows(wanted.len()).enumerate().find_map(|(start, window)| {
            let mut bindings = Bindings::new();
            let mut pairs = wanted.iter().zip(window);
            let matches = pairs.all(|(want, have)| bind_command(want, have, &mut bindings));
            matches.then_some((start..start + wanted.len(), bindings))
        })
    }
}

fn bind_command<'a>(want: &'a Command, have: &Command, bindings: &mut Bindings<'a>) -> bool {
    let redirects_fit = match (&want.redirects[..], &have.redirects[..]) {
        ([], given) => given.is_empty() || want.joiner.is_empty(),
        ([(wanted, hole)], [(operator, target)]) => {
            bindings.insert(REDIRECTED, String::new());
            wanted == operator && bind_word(hole, target, bindings)
        }
        _ => false,
    };
    let mut words = have.words.iter();
    let words_fit = want.words.iter().all(|wanted| {
        if wanted == "«rest»" {
            bindings.insert("rest", words.by_ref().cloned().collect::<Vec<_>>().join(" "));
            return true;
        }
        words.next().is_some_and(|word| bind_word(wanted, word, bindings))
    });
    let joiner_fits = want.joiner.is_empty() || want.joiner == have.joiner;
    redirects_fit
        && words_fit
        && words.next().is_none()
        && joiner_fits
        && have.assignments.is_empty()
}

fn bind_word<'a>(wanted: &'a str, word: &str, bindings: &mut Bindings<'a>) -> bool {
    let Some((prefix, name)) = wanted.strip_suffix('»').and_then(|hole| hole.split_once('«'))
    else {
        return wanted.split(',').any(|choice| choice == word);
    };
    // A glob may stand for several words, and a template has room for one.
    let is_one_operand = |value: &&str| {
        !value.is_empty()
            && !value.starts_with('-')
            && (name == "text" || !value.contains(['*', '?', '[', '{']))
    };
    let Some(value) = word.strip_prefix(prefix).filter(is_one_operand) else { return false };
    bindings.insert(name, value.to_owned());
    true
}
