//! The API of release 0.1.0, with what it re-exports, used as narrowly as a program could use it.
//!
//! If this stops compiling, so may a user's program. Add to it with a release; never change it.
#![allow(clippy::type_complexity)]

use std::borrow::Cow;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::panic::UnwindSafe;

use callward_core::{
    Action, Audit, Call, Conversation, Deadline, Decision, Disk, Effect, EffectKind, Event,
    Example, Finding, Host, Monitor, Objection, Obligation, Outcome, Policy, PolicyError,
    RestoreError, Rule, Source, Sources, State, Status, Verdict,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// That each type has all these traits.
macro_rules! implements {
    ($($type:ty),+ => $($traits:tt)+) => {
        const _: fn() = || {
            fn has<T: $($traits)+>() {}
            $(has::<$type>();)+
        };
    };
}

implements!(Policy, Monitor, Rule, Example, Source, Effect, Audit => Debug + Send + Sync + Unpin);
implements!(Policy, Monitor, Example, Source, Effect, Audit => Clone + 'static);
implements!(Call, Event, Conversation, Decision, Objection, Obligation, Finding, Audit, Effect
    => Clone + Debug + PartialEq + Serialize + Send + Sync + Unpin + UnwindSafe);
implements!(Event, Conversation, Decision, Objection, Obligation, Finding => DeserializeOwned);
implements!(Call, Conversation, Decision, Outcome => Default);
implements!(Outcome, Action, Status, Verdict, Deadline, EffectKind
    => Copy + Debug + Eq + Serialize + DeserializeOwned + Send + Sync);
implements!(Outcome, Action, Status, Verdict => Ord);
implements!(PolicyError, RestoreError => Error + Clone + Send + Sync + 'static);
implements!(Effect => Display);
implements!(Host => Copy);

type Loaded = Result<Policy, PolicyError>;

const _: fn(&str) -> Loaded = Policy::pack;
const _: fn(&str, &str) -> Loaded = Policy::from_yaml;
const _: fn(&str, &dyn Sources) -> Loaded = Policy::load;
const _: fn(&str, &str, bool, &dyn Sources) -> Loaded = Policy::layered;
const _: fn(&Policy, &dyn Sources) -> Loaded = Policy::guarded;
const _: fn(&Policy) -> &str = Policy::name;
const _: [fn(&Policy) -> &[String]; 2] = [Policy::files, Policy::ignored];
const _: fn(&Policy) -> &[Rule] = Policy::rules;
const _: fn(&Policy) -> Result<Vec<Example>, PolicyError> = Policy::examples;
const _: fn(&Policy, &Call, &Host) -> Decision = Policy::check;
const _: fn(&Policy, &Call, &Host) -> Vec<Effect> = Policy::effects;
const _: fn(&Policy, &Conversation, &Host) -> Audit = Policy::audit;
const _: for<'t> fn(&Policy, &'t str) -> Cow<'t, str> = Policy::redact;
const _: fn(&Policy, &mut Value) = Policy::redact_json;
const _: fn(&Policy, &Conversation) -> Conversation = Policy::redact_conversation;
const _: fn(&str, &str, Option<(u64, u64)>, &str) -> PolicyError = PolicyError::at;

const _: fn(&Policy, Map<String, Value>) -> Monitor = Monitor::new;
const _: [fn(&mut Monitor, &Event, &Host) -> Decision; 2] = [Monitor::step, Monitor::record];
const _: fn(&Monitor, &Event, &Host) -> Decision = Monitor::peek;
const _: fn(&mut Monitor, &Event, &Host) = Monitor::approve;
const _: fn(&Monitor) -> Vec<Obligation> = Monitor::obligations;
const _: fn(&Monitor) -> &State = Monitor::state;
const _: fn(&Monitor) -> Audit = Monitor::finish;
const _: for<'t> fn(&Monitor, &'t str) -> Cow<'t, str> = Monitor::redact;
const _: fn(&Monitor, &mut Value) = Monitor::redact_json;
const _: fn(&Monitor) -> String = Monitor::save;
const _: fn(&Policy, &str) -> Result<Monitor, RestoreError> = Monitor::restore;

const _: [fn(&Rule) -> &str; 2] = [Rule::id, Rule::because];
const _: fn(&Rule) -> Action = Rule::action;
const _: fn(&Rule) -> bool = Rule::is_locked;
const _: fn() -> Host<'static> = Example::host;
const _: fn(&Example, &Policy) -> Result<(), String> = Example::run;
const _: fn(&Decision) -> bool = Decision::is_allowed;

const _: fn(Box<str>, Value) -> Call = Call::new;
const _: fn(&str) -> Call = Call::shell;
const _: fn(Call, Box<str>) -> Call = Call::with_id;
const _: [fn(Box<str>) -> Event; 2] = [Event::user, Event::say];
const _: fn(Call) -> Event = Event::ToolCall;
const _: fn(Option<String>, Value, bool) -> Event = Event::result;
const _: fn(State, Vec<String>) -> Event = Event::change;
const _: fn(&Event) -> &'static str = Event::name;
const _: fn(Box<str>, Vec<Event>) -> Conversation = Conversation::new;
const _: fn(Box<str>, Box<str>) -> Source = Source::new;
const _: fn(&'static str, &'static str) -> Host<'static> = Host::new;

/// That a struct has these fields, of these types.
macro_rules! fields {
    ($type:ty { $($field:ident: $of:ty),+ }) => {
        $(const _: fn(&mut $type) -> &mut $of = |it| &mut it.$field;)+
    };
}

fields!(Call { id: Option<String>, tool: String, arguments: Value, cwd: Option<String> });
fields!(Conversation { id: String, state: State, cwd: Option<String>, events: Vec<Event> });
fields!(Decision { outcome: Outcome, rules: Vec<String>, reason: String });
fields!(Decision { objections: Vec<Objection>, warnings: Vec<Objection> });
fields!(Decision { obligations: Vec<Obligation> });
fields!(Objection { rule: String, action: Action, because: String, evidence: String });
fields!(Objection { target: Option<String>, instead: Option<String> });
fields!(Obligation { rule: String, action: Action, by: Deadline, text: String });
fields!(Finding { rule: String, status: Status, event: Option<u64>, action: Action });
fields!(Finding { evidence: String });
fields!(Audit { verdict: Verdict, findings: Vec<Finding>, triggered: Vec<bool> });
fields!(Example { source: String, rule: Option<String>, must_fail: bool });
fields!(Example { conversation: Conversation });
fields!(Source { name: String, text: String });
fields!(Effect { kind: EffectKind, target: String, origin: String });

const _: fn(Event) = |event| match event {
    Event::UserMessage { text, .. } | Event::AgentMessage { text, .. } => drop::<String>(text),
    Event::ToolResult { id, result, error, beside, .. } => {
        drop::<(Option<String>, Value, bool, String)>((id, result, error, beside));
    }
    Event::StateChange { changes, reset, .. } => drop::<(State, Vec<String>)>((changes, reset)),
    _ => {}
};

/// That an enum has these variants, with these names. Without `..`, it has no other.
macro_rules! variants {
    ($type:ident { $($variant:ident),+ }) => {
        const _: fn($type) = |($($type::$variant)|+)| ();
        assert!([$($type::$variant),+].is_sorted());
        variants!($type { $($variant),+; .. });
    };
    ($type:ident { $($variant:ident),+; .. }) => {
        $(assert_eq!($type::$variant.name(), stringify!($variant).to_lowercase());)+
    };
}

#[test]
fn the_enums_keep_their_variants_names_and_order() {
    variants!(Outcome { Allow, Ask, Deny });
    variants!(Action { Warn, Ask, Deny });
    variants!(Status { Warned, Ambiguous, Violated });
    variants!(Verdict { Compliant, Ambiguous, Violation });
    variants!(EffectKind { Read, Write, Delete, Chmod, Reveal, Request, Message, Run; .. });
    variants!(EffectKind { Discard, Destroy, Configure, Opaque; .. });
    assert_eq!(serde_json::json!([Deadline::Turn, Deadline::End]).to_string(), r#"["turn","end"]"#);
}

/// It is neither `Send` nor `Sync`, which the traits do not ask for.
struct Machine(std::rc::Rc<str>);

impl Disk for Machine {
    fn resolve(&self, path: &str) -> Option<String> {
        Some(path.replace("innocent", ".env"))
    }

    fn exists(&self, _: &str) -> bool {
        true
    }

    fn uncommitted(&self, _: &str) -> Option<Vec<String>> {
        None
    }
}

impl Sources for Machine {
    fn read(&self, name: &str, _: Option<&str>) -> Result<Source, String> {
        Ok(Source::new(name, &*self.0))
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }
}

#[test]
fn a_program_can_describe_its_own_machine() {
    let machine = Machine("version: 1\nextends: balanced".into());
    let policy = Policy::load("own.yaml", &machine).unwrap();
    let mut host = Host::new("", "");
    (host.home, host.cwd, host.workspace) = ("/home/dev", "/srv/app", Some("/srv/app"));
    host.disk = Some(&machine);
    host.guarded = policy.files();
    assert_eq!(policy.check(&Call::shell("cat innocent"), &host).outcome, Outcome::Deny);
    assert!(policy.check(&Call::shell("cat notes"), &host).is_allowed());

    let packs: Vec<&'static str> = Policy::packs().collect();
    for pack in ["adaptation", "balanced", "paranoid", "permissive", "self-guard", "strict"] {
        assert!(packs.contains(&pack), "{pack}");
    }
}
