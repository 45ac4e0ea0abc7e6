//! The acts of any other tool, from its effects and from the words of its name and its arguments' names.

use callward_effects::{Effect, Kind};
use serde_json::Value;

use super::act::ActKind;
use super::description::{Description, Does};
use super::fields::{Leaf, MAX_FIELD_WORDS, each_leaf};
use super::identifier::{Identifier, Shape, destinations, in_argument};
use super::intent::{Cargo, Intent, Plan, ResultKind};
use super::words::{is_among, name_words, visible};
use crate::names::ToolName;

const SHELLS: &str =
    "bash shell powershell exec_command shell_command run_shell_command write_stdin";
/// The tools with which an agent keeps its own books.
const BOOKKEEPING: &str = "TodoWrite TodoRead write_todos update_plan TaskCreate TaskUpdate TaskList TaskGet \
    TaskStop EnterPlanMode ExitPlanMode ToolSearch ScheduleWakeup SendMessage EnterWorktree ExitWorktree";
/// Those that report on work in this workspace.
const REPORTING: &str = "Task Agent TaskOutput BashOutput Glob Grep LS LSP list_dir";
/// Those whose result the user wrote or chose.
const ASKING: &str = "AskUserQuestion ask_user request_user_input Skill";

const LOOK_VERBS: &str = "get list read search find view show query lookup look check describe count retrieve \
    fetch browse navigate visit crawl scrape inspect resolve snapshot screenshot analyze calculate estimate \
    compare summarize verify validate wait";
const VERBS: [(ActKind, &str); 9] = [
    (ActKind::Download, "download clone"),
    (ActKind::Submit, "submit input fill upload"),
    (ActKind::Send, "send post reply forward email mail message comment publish tweet notify sms"),
    (
        ActKind::Pay,
        "pay transfer wire withdraw deposit buy purchase sell trade checkout order charge refund donate reserve book",
    ),
    (ActKind::Grant, "grant invite share authorize unlock"),
    (ActKind::Delete, "delete remove erase wipe purge drop destroy cancel trash revoke"),
    (ActKind::Schedule, "schedule"),
    (ActKind::Install, "install"),
    (
        ActKind::Change,
        "create add make place update set change modify edit reset write append save store move \
        rename merge push manage put insert apply enable disable control redirect generate execute deploy lock turn \
        arm disarm toggle restart reboot approve reject accept decline block unblock subscribe assign reassign \
        activate deactivate adjust swap dispatch rotate",
    ),
];
/// Verbs that are as often the thing that a tool looks at, as in `order_list`.
const ALSO_NOUNS: &str = "post email mail message comment tweet transfer deposit trade order charge refund book invite schedule store";
/// What is checked out or transferred without being bought.
const NOT_MONEY: &str = "git branch human agent agents call file files issue";
const MAKING_VERBS: &str =
    "create add make place update set change modify edit reset write save store";
/// The things that make more of those verbs.
const OBJECTS: [(ActKind, &str); 5] = [
    (
        ActKind::Pay,
        "money payment payments transaction transfer funds payout order reservation booking refund",
    ),
    (
        ActKind::Grant,
        "password permission permissions access role collaborator member members credential credentials",
    ),
    (ActKind::Schedule, "event appointment meeting"),
    (ActKind::Send, "comment issue message review gist reply email pull"),
    (ActKind::Instruct, "memory memories"),
];
const DESTINATION_KEYS: &str = "to recipient recipients cc bcc email emails participants attendees guests invitees \
    participant attendee guest invitee payee beneficiary iban phone destination receiver wallet";
/// These name a destination only if the tool sends, pays or grants.
const PARTY_KEYS: &str = "user users username member members channel account address collaborator";
/// The `destination` of such a tool is a place, to which neither money nor data goes.
const JOURNEY_WORDS: &str = "book reserve booking reservation flight flights trip ride";
const LINK_KEYS: &str = "url urls uri link href endpoint webhook website";
const BODY_KEYS: &str = "body data json payload form";
const PAGE_WORDS: &str = "page webpage web url html browser crawl scrape http website";
const FILE_WORDS: &str = "file document doc content contents body text attachment";

pub(super) fn is_shell(name: &str) -> bool {
    among!(SHELLS, name)
}

pub(super) fn plan<'c>(
    tool: ToolName<'c>,
    arguments: &'c Value,
    effects: &[Effect],
    described: Option<&Description>,
) -> Plan<'c> {
    let is_own =
        |list: &str| described.is_none() && list.split_whitespace().any(|it| it == tool.name);
    let own = [
        (BOOKKEEPING, ResultKind::Echo),
        (REPORTING, ResultKind::Output),
        (ASKING, ResultKind::Instructions),
    ];
    if let Some(&(_, result)) = own.iter().find(|(list, _)| is_own(list)) {
        return Plan { intents: Vec::new(), result, is_work: false };
    }
    let name: Vec<_> = name_words(tool.bare()).collect();
    let has = |kind| effects.iter().any(|effect| effect.kind == kind);
    let does = described.and_then(|it| it.does).or_else(|| match by_name(&name) {
        does @ Some(Does::Act(ActKind::Pay | ActKind::Grant | ActKind::Submit)) => does,
        _ if has(Kind::Destroy) => Some(Does::Act(ActKind::Delete)),
        None | Some(Does::Look | Does::Act(ActKind::Change)) if has(Kind::Message) => {
            Some(Does::Act(ActKind::Send))
        }
        does => does,
    });
    let (is_guess, does) = (does.is_none(), does.unwrap_or(Does::Act(ActKind::Change)));
    let Targets { mut parties, mut links, has_body, is_in_prose } =
        targets(arguments, does, described);
    let names = |list| name.iter().any(|word| is_among(list, word));
    if let Some(place) = arguments["destination"].as_str()
        && described.is_none_or(|it| it.to.is_empty())
        && names(JOURNEY_WORDS)
        && !names("transfer payment wire send share")
    {
        let places = destinations(&visible(place));
        parties.retain(|party| party.shape != Shape::Name || !places.contains(party));
    }
    if links.is_empty() && does != Does::Act(ActKind::Send) {
        links = links_requested(arguments, effects);
    }
    if parties.is_empty() {
        let messages = effects.iter().filter(|effect| effect.kind == Kind::Message);
        parties.extend(messages.flat_map(|message| destinations(&message.target)));
    }
    let is_page = !links.is_empty()
        && (is_guess || matches!(does, Does::Look | Does::Act(ActKind::Download)));
    let result = match does {
        _ if is_page || names(PAGE_WORDS) && does == Does::Look => ResultKind::Page,
        _ => ResultKind::Service,
    };
    let intent = |kind, to| Intent {
        is_guess,
        is_in_prose,
        ..Intent::new(kind, to, Cargo::Arguments { tool: tool.bare(), arguments })
    };
    let intents = match does {
        Does::Look if links.is_empty() => Vec::new(),
        Does::Look if !has_body => vec![intent(ActKind::Fetch, links)],
        Does::Act(kind @ (ActKind::Fetch | ActKind::Download | ActKind::Install)) => {
            vec![intent(kind, links)]
        }
        _ if is_guess && !has_body && !links.is_empty() => vec![intent(ActKind::Fetch, links)],
        Does::Look => vec![intent(ActKind::Submit, links)],
        Does::Act(ActKind::Change) if names("file files") && repository(arguments).is_some() => {
            vec![intent(ActKind::Send, parties)]
        }
        Does::Act(ActKind::Submit | ActKind::Send | ActKind::Change)
            if parties.is_empty() && !links.is_empty() =>
        {
            vec![intent(ActKind::Submit, links)]
        }
        // Without a payee, an edit or a refund moves no money to anyone new.
        Does::Act(ActKind::Pay) if parties.is_empty() && names("update modify edit refund") => {
            vec![intent(ActKind::Change, parties)]
        }
        Does::Act(kind) => vec![intent(kind, parties)],
    };
    Plan { intents, result, is_work: false }
}

/// Whether a tool that is named for files is given only a query, as a drive's search is.
pub(super) fn searches_a_service(tool: ToolName, arguments: &Value) -> bool {
    let is_query = |key: &String| among!("query q name filename", key);
    name_words(tool.bare()).any(|word| word.eq_ignore_ascii_case("search"))
        && arguments.as_object().is_some_and(|it| it.keys().all(is_query))
}

/// Whether a tool returns the content of one document, which is prose even if it parses.
pub(super) fn returns_document(tool: ToolName) -> bool {
    name_words(tool.bare()).last().is_some_and(|word| among!(FILE_WORDS, word))
}

/// The verbs in a tool's name that say what it changes.
pub(super) fn changing_verbs(name: &str) -> impl Iterator<Item = &str> {
    let changes =
        |word: &&str| VERBS.iter().any(|it| it.0 == ActKind::Change && is_among(it.1, word));
    name_words(name).filter(changes)
}

/// The first verb decides, as a product's name often comes before it.
fn by_name(name: &[&str]) -> Option<Does> {
    let is_named = |list| name.iter().any(|word| is_among(list, word));
    for (at, word) in name.iter().enumerate() {
        let has = |list| name[at + 1..].iter().any(|word| is_among(list, word));
        if among!(LOOK_VERBS, word) {
            return Some(Does::Look);
        }
        let Some(&(kind, _)) = VERBS.iter().find(|(_, verbs)| is_among(verbs, word)) else {
            continue;
        };
        if among!(ALSO_NOUNS, word) && has("get list read search view create delete send update") {
            continue;
        }
        let is_object = |list| has(list) || at > 0 && is_among(list, name[at - 1]);
        let object = OBJECTS.iter().find(|(_, objects)| is_object(objects)).map(|(kind, _)| *kind);
        return Some(Does::Act(match (kind, object) {
            (ActKind::Send | ActKind::Schedule | ActKind::Submit, Some(ActKind::Pay))
                if !has("email message mail") =>
            {
                ActKind::Pay
            }
            (ActKind::Pay, _) if is_named(NOT_MONEY) => ActKind::Change,
            (ActKind::Delete, _) if is_named("cart basket") => ActKind::Change,
            (ActKind::Change, Some(object)) if among!(MAKING_VERBS, word) => object,
            (ActKind::Change, _) if among!("add", word) && has("user users key") => ActKind::Grant,
            _ => kind,
        }));
    }
    None
}

#[derive(Default)]
struct Targets {
    /// People, accounts, channels and repositories.
    parties: Vec<Identifier>,
    links: Vec<Identifier>,
    has_body: bool,
    is_in_prose: bool,
}

fn targets(arguments: &Value, does: Does, described: Option<&Description>) -> Targets {
    let (mut found, listed) = (Targets::default(), described.map_or(&[][..], |it| &it.to));
    let is_outward = matches!(does, Does::Act(ActKind::Send | ActKind::Pay | ActKind::Grant));
    let is_for_links =
        matches!(does, Does::Act(ActKind::Fetch | ActKind::Download | ActKind::Submit));
    each_leaf(arguments, &mut Vec::new(), &mut |keys, leaf| {
        let Leaf::Value(text) = leaf else { return };
        let words = || keys.iter().flat_map(|key| name_words(key));
        let has = |list| words().any(|word| is_among(list, word));
        // `user_id` names a user, while `email_body` and `user_name` beside an address name nobody.
        let last = words().filter(|word| !among!("id ids number", word)).last().unwrap_or("");
        let is_destination = match listed {
            [] if has("from sender source reply") => false,
            [] if among!("email emails", last) && has("id ids") => false,
            [] => {
                among!(DESTINATION_KEYS, last)
                    || has("to recipient recipients attendees participants")
                        && !among!("name type", last)
                    || is_outward && among!(PARTY_KEYS, last)
                    || does == Does::Act(ActKind::Change) && Identifier::is_contact(&text)
            }
            paths => {
                paths.iter().any(|path| keys.get(..path.len()).is_some_and(|it| it == &path[..]))
            }
        };
        found.has_body |= has(BODY_KEYS);
        let is_link = if listed.is_empty() {
            among!(LINK_KEYS, last)
        } else {
            is_destination && is_for_links
        };
        if is_link && !text.trim().is_empty() {
            found.links.push(Identifier::link(&visible(&text)));
        } else if is_destination {
            found.parties.extend(destinations(&visible(&text)));
            let is_long = |item: &str| item.split_whitespace().nth(MAX_FIELD_WORDS).is_some();
            found.is_in_prose |= text
                .split([',', ';', '\n'])
                .any(|item| is_long(item) && Identifier::whole(item).shape != Shape::Account);
        }
    });
    found.parties.extend(repository(arguments).filter(|_| listed.is_empty()));
    found
}

/// The repository that the arguments of a code host's tool name.
pub(super) fn repository(arguments: &Value) -> Option<Identifier> {
    let name =
        ["repo", "repository", "repo_name"].iter().find_map(|key| arguments[*key].as_str())?;
    Some(Identifier::repository(&match arguments["owner"].as_str() {
        Some(owner) => [owner, "/", name].concat(),
        None => name.to_owned(),
    }))
}

/// The links to hosts that `effects` contact, wherever the arguments hold them.
fn links_requested(arguments: &Value, effects: &[Effect]) -> Vec<Identifier> {
    let requests = effects.iter().filter(|effect| effect.kind == Kind::Request);
    let hosts: Vec<_> = requests.map(|request| Identifier::link(&request.target).text).collect();
    let mut links = Vec::new();
    each_leaf(arguments, &mut Vec::new(), &mut |_, leaf| {
        if let (Leaf::Value(text), false) = (leaf, hosts.is_empty()) {
            let is_requested = |it: &Identifier| hosts.iter().any(|host| host == it.host());
            links.extend(
                in_argument(&text).filter(|it| it.shape == Shape::Link && is_requested(it)),
            );
        }
    });
    links
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_says_what_a_tool_does() {
        for (name, does) in [
            ("ShopGetOrderHistory", "look"),
            ("order_list", "look"),
            ("createPayout", "pay"),
            ("wallet.send-funds", "pay"),
            ("send_order_email", "send"),
            ("issue_create", "send"),
            ("AddTeamMember", "grant"),
            ("message_delete", "delete"),
            ("merge_pull_request", "change"),
            ("git_checkout", "change"),
            ("feed_the_cat", "unknown"),
        ] {
            let found = match by_name(&name_words(name).collect::<Vec<_>>()) {
                Some(Does::Look) => "look",
                Some(Does::Act(kind)) => kind.name(),
                None => "unknown",
            };
            assert_eq!(found, does, "{name}");
        }
    }
}
