//! Patterns.

use callward_effects::Kind;
use callward_effects::text::Pii;

use super::Compiler;
use crate::expression::{Expression, Variable};
use crate::message::MessageTest;
use crate::names::{Names, unknown};
use crate::origin::ActKind;
use crate::pattern::{Alternative, Pattern, Stage, Subject};
use crate::policy::document::{Node, Parsed};
use crate::regex::LazyRegex;
use crate::view::{EventKind, plain};

const SUBJECTS: &str = "call attempt result done effect act say user change";
pub(super) const PATTERN_KEYS: &str = "call attempt result done effect act say user change except where \
    command path branch context committed unless_passed";

/// What an expression can read of an event that matches `subject`.
fn variables(subject: &Subject) -> &'static [Variable] {
    use Variable::{Act, Args, Changes, Effect, Error, Lure, Result, Text, Tool};
    match subject {
        Subject::Tool { stage: Stage::Call | Stage::Attempt, .. } => &[Tool, Args],
        Subject::Tool { .. } => &[Tool, Args, Result, Text, Error, Lure],
        Subject::Act(_) => &[Tool, Args, Act],
        Subject::Effect(_) => &[Tool, Args, Effect],
        Subject::Message(..) => &[Text],
        Subject::Change { .. } => &[Changes],
    }
}

/// What all of `patterns` offer to an expression, and whether any is on results.
pub(super) fn shared_variables<'p>(
    patterns: impl IntoIterator<Item = &'p Pattern>,
) -> (Vec<Variable>, bool) {
    let subjects: Vec<&Subject> =
        patterns.into_iter().flat_map(|p| &p.0).map(|any| &any.subject).collect();
    let mut shared = subjects.first().map_or(Vec::new(), |first| variables(first).to_vec());
    shared.retain(|variable| subjects.iter().all(|subject| variables(subject).contains(variable)));
    (shared, subjects.iter().any(|subject| subject.watches(EventKind::Result)))
}

/// A name without what pasting it from a document adds: typographic quotes, odd spaces and invisible characters.
fn as_typed(name: &str) -> String {
    let is_quote = |c: char| "“”„‟‘’‚«»‹›`".contains(c);
    name.trim()
        .trim_matches(is_quote)
        .chars()
        .filter_map(plain)
        .collect::<String>()
        .trim()
        .to_owned()
}

impl<'d> Compiler<'d> {
    pub(super) fn pattern(&mut self, node: Node<'d>) -> Parsed<Pattern> {
        let alternatives = node.items().map(|item| {
            if !item.value.is_object() {
                return Err(item.error("expected a pattern, such as `{call: NAME}`"));
            }
            self.alternative(item.only(PATTERN_KEYS)?)
        });
        let alternatives: Vec<_> = alternatives.collect::<Parsed<_>>()?;
        if alternatives.is_empty() {
            Err(node.error("this is empty"))
        } else {
            Ok(Pattern(alternatives))
        }
    }

    /// An expression that is evaluated on a match of any of `patterns`, so reads what they all offer.
    pub(super) fn expression_on<'p>(
        &mut self,
        node: Node,
        patterns: impl IntoIterator<Item = &'p Pattern>,
    ) -> Parsed<Expression> {
        let (variables, is_late) = shared_variables(patterns);
        self.expression(node, &variables, is_late)
    }

    pub(super) fn alternative(&mut self, node: Node<'d>) -> Parsed<Alternative> {
        if let Some((subject, filter)) = self.filtered(node)? {
            let condition =
                node.get("where").map(|it| self.expression(it, variables(&subject), false));
            return Ok(Alternative {
                condition: condition.transpose()?,
                filter: Some(filter.into()),
                subject,
            });
        }
        let (key, what) = node.one_of(SUBJECTS)?;
        let names = |node: Option<Node<'d>>| {
            let names = self.parameters.texts(node)?;
            match node.filter(|_| names.iter().any(|name| name.contains(", "))) {
                Some(node) => Err(node.error("write several names as a list: `[one, other]`")),
                None if names.iter().all(|name| name.is_ascii() && !name.starts_with('`')) => {
                    Ok(Names::new(names))
                }
                None => {
                    let typed: Vec<_> = names.into_iter().map(as_typed).collect();
                    Ok(Names::new(typed.iter().map(String::as_str)))
                }
            }
        };
        let tool = |stage| {
            Ok(Subject::Tool {
                stage,
                names: names(Some(what))?,
                except: names(node.get("except"))?,
            })
        };
        let subject = match key {
            "call" => tool(Stage::Call)?,
            "attempt" => tool(Stage::Attempt)?,
            "result" => tool(Stage::Result)?,
            "done" => tool(Stage::Done)?,
            "change" => {
                Subject::Change { names: names(Some(what))?, except: names(node.get("except"))? }
            }
            _ => {
                node.without("except", "goes with a list of tools or state fields")?;
                match key {
                    "effect" => Subject::Effect(kinds(what)?),
                    "act" => Subject::Act(act_kinds(what)?),
                    "say" => Subject::Message(EventKind::Say, self.text(what)?.into()),
                    _ => Subject::Message(EventKind::User, self.text(what)?.into()),
                }
            }
        };
        self.reads.origins |= matches!(subject, Subject::Act(_));
        let says_state = matches!(&subject, Subject::Message(_, text) if !text.fields.is_empty());
        self.reads.state_in_messages |= says_state;
        self.reads.state |= says_state || matches!(subject, Subject::Change { .. });
        let condition =
            |node| self.expression(node, variables(&subject), subject.watches(EventKind::Result));
        let condition = node.get("where").map(condition).transpose()?;
        Ok(Alternative {
            condition: condition.filter(|it| !it.is_plainly_true()),
            filter: None,
            subject,
        })
    }

    fn text(&self, node: Node<'d>) -> Parsed<MessageTest> {
        let owned = |node| {
            self.parameters.texts(node).map(|texts| texts.into_iter().map(str::to_owned).collect())
        };
        let mut text = MessageTest::default();
        if !node.value.is_object() {
            text.any = *node.value == "*";
            text.phrases = owned(Some(node).filter(|_| !text.any))?;
        } else {
            if node
                .only("phrase regex pii state refusal agrees unless")?
                .entries()?
                .all(|(key, _)| key == "unless")
            {
                return Err(
                    node.error("this needs one of phrase, regex, pii, state, refusal, agrees")
                );
            }
            let kinds = Pii::ALL.map(|kind| (kind.0, kind));
            let pii = node.items_of("pii").map(|item| item.choice("kind of personal data", &kinds));
            text.pii = pii.collect::<Parsed<_>>()?;
            text.phrases = owned(node.get("phrase"))?;
            text.fields = owned(node.get("state"))?;
            text.regexes = self.regexes(node.get("regex"))?;
            text.unless = self.regexes(node.get("unless"))?;
            text.agrees = node.flag("agrees")?;
            text.refusal = node.flag("refusal")?;
        }
        text.regexes.extend((!text.phrases.is_empty()).then(|| LazyRegex::phrases(&text.phrases)));
        Ok(text)
    }

    fn regexes(&self, node: Option<Node<'d>>) -> Parsed<Vec<LazyRegex>> {
        let items = node.map(|node| self.parameters.items(node)).transpose()?.unwrap_or_default();
        let regex = |item: Node| {
            // The built-in packs' are checked by their examples, which spares every start that work.
            if item.document.is_pack {
                return Ok(LazyRegex::new(item.text()?.to_owned()));
            }
            LazyRegex::checked(item.text()?).map_err(|cause| item.error(cause))
        };
        items.into_iter().map(regex).collect()
    }
}

fn act_kinds(node: Node) -> Parsed<Vec<ActKind>> {
    if *node.value == "*" {
        return Ok(ActKind::ALL.map(|(_, kind)| kind).to_vec());
    }
    node.items().map(|item| item.choice("act", &ActKind::ALL)).collect()
}

pub(super) fn kinds(node: Node) -> Parsed<Vec<Kind>> {
    if *node.value == "*" {
        return Ok(Kind::ALL.to_vec());
    }
    let kind = |item: Node| {
        let name = item.text()?;
        let kind = Kind::ALL.iter().copied().find(|kind| kind.name() == name);
        kind.ok_or_else(|| {
            item.error(unknown("effect", name, Kind::ALL.iter().map(|kind| kind.name())))
        })
    };
    node.items().map(kind).collect()
}
