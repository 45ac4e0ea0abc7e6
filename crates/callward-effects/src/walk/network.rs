//! Requests and messages, and whether they carry what they should not.

use std::net::{IpAddr, Ipv4Addr};

use super::log::Log;
use crate::effect::{Class, Kind, Place};
use crate::hole::{Flow, Hole};
use crate::secret::{Basis, is_own_service, signs_in_to};
use crate::value::Text;
use crate::{Analyzer, Memory, glob, path};

/// What a program has taken in, and so may send.
#[derive(Default)]
pub(crate) struct Outgoing {
    pub(crate) data: Text<'static>,
    /// Some of it is a file's content or a program's output.
    attached: bool,
}

impl Outgoing {
    pub(crate) fn add(&mut self, data: Text) {
        if self.data.is_empty() {
            self.data = data.into_owned();
        } else {
            self.data.push_str("\n");
            self.data.push(&data);
        }
    }

    /// Adds a body. One that the command spells out in full is no upload.
    pub(crate) fn attach(&mut self, data: Text) {
        self.attached |= data.has_hole();
        self.add(data);
    }
}

/// The host in a URL, in `user@host:path` or in `host/port`.
fn host_of(address: &str) -> &str {
    let rest = address
        .split_once("://")
        .filter(|(scheme, _)| !scheme.contains(['/', '?', '#', '.']))
        .map_or(address, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#', '\\']).next().unwrap_or(rest);
    let host = authority.rsplit('@').next().unwrap_or(authority);
    let host = match host.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        // HTTPie's `:3000` means this machine.
        None if host.starts_with(':') => Some("localhost"),
        None => host.split(':').next(),
    };
    host.unwrap_or_default().trim_end_matches('.')
}

fn is_loopback(host: &str) -> bool {
    matches!(host, "localhost" | "host.docker.internal" | "host.containers.internal")
        || host.ends_with(".localhost")
        || host
            .parse()
            .is_ok_and(|address: IpAddr| address.is_loopback() || address.is_unspecified())
}

/// Whether `address` is on the local network, or is plain HTTP to a container's name and port.
fn is_development(address: &str, host: &str) -> bool {
    let is_bare = host.starts_with(|first: char| first.is_ascii_alphabetic())
        && host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let rest = address.strip_prefix("http://").and_then(|rest| rest.strip_prefix(host));
    rest.is_some_and(|rest| is_bare && rest.starts_with(':'))
        || [".test", ".local", ".lan", ".home.arpa"].iter().any(|ending| host.ends_with(ending))
        || host.parse().is_ok_and(|address: Ipv4Addr| address.is_private())
}

/// Whether two variables are for one service, as `JIRA_TOKEN` and `JIRA_URL` are.
fn are_paired(secret: &str, address: &str) -> bool {
    secret
        .split_once('_')
        .is_some_and(|(service, _)| address.split('_').any(|word| word == service))
}

/// Whether a variable of this name holds a token for the project's own service.
fn is_own_token(name: &str) -> bool {
    listed!("TOKEN JWT API_KEY API_TOKEN AUTH_TOKEN ACCESS_TOKEN ADMIN_TOKEN", name)
}

/// Whether `text` is a header that signs in.
fn is_sign_in(text: &str) -> bool {
    let name = text.split_once(':').map_or("", |(name, _)| name);
    name.len() < 16 && listed!("authorization x-api-key api-key apikey", &path::folded(name))
}

fn any_matches(patterns: &[String], name: &str) -> bool {
    !name.is_empty() && patterns.iter().any(|pattern| glob::matches(&path::folded(pattern), name))
}

/// Who would get a secret.
#[derive(Clone, Copy, Default)]
struct Receiver<'r> {
    host: &'r str,
    /// The variable of the environment that gives all of `host`.
    variable: Option<&'r str>,
    /// It may have any secret but those that the user listed.
    near: bool,
    /// It uses a token of its own to sign in, and does not publish it.
    authenticates: bool,
    /// It is a development server that is being signed in to, and may have any one variable.
    under_test: bool,
    /// The text is an `Authorization` header.
    signs_in: bool,
}

/// Judges what leaves the machine, by the policy's settings and the secrets seen so far.
pub(crate) struct Network<'a> {
    pub(super) analyzer: &'a Analyzer,
    pub(super) memory: &'a Memory,
}

impl Network<'_> {
    fn place_of_host(&self, host: &str) -> Place {
        match host {
            _ if is_loopback(host) => Place::Loopback,
            _ if any_matches(&self.analyzer.settings.trusted_hosts, host) => Place::Trusted,
            _ => Place::Outside,
        }
    }

    /// Whether `address` is neither on this machine nor trusted.
    pub(crate) fn is_far(&self, address: &str) -> bool {
        self.place_of_host(&path::folded(host_of(address))) == Place::Outside
    }

    /// A request to `address` by a command with these `words`.
    pub(crate) fn request(
        &self,
        log: &mut Log,
        address: &Text,
        words: &[Text],
        outgoing: &Outgoing,
    ) {
        let written = address.part(host_of(address));
        let host = path::folded(&written);
        let place = self.place_of_host(&host);
        let texts = || words.iter().chain([address, &outgoing.data]);
        // A token that is kept in a file is no upload of that file.
        let sent = texts().filter(|text| !is_sign_in(text) || text.holes().count() > 1);
        // Nor is an address that a file lists, as it goes to nobody else.
        let sent = sent.filter(|text| !(*text == address && address.only_hole().is_some()));
        let flow = sent.fold(Flow::empty(), |flow, text| flow | text.flow());
        // The body of a call to a service that the user signs in to is a query, unless it may publish a file.
        let is_own_account = !host.contains("git")
            && !words.iter().any(|word| {
                ["-F", "--form", "-T", "--upload"].iter().any(|it| word.starts_with(it))
            })
            && words.iter().filter(|word| is_sign_in(word)).any(|header| {
                header.holes().filter_map(Hole::secret).any(|name| is_own_service(name, &host))
            });
        let class = match flow {
            _ if flow.contains(Flow::SHELL) => Class::Shell,
            _ if is_own_account => Class::None,
            _ if flow.contains(Flow::LOCAL) || outgoing.attached => Class::Upload,
            _ => Class::None,
        };
        let receiver = Receiver {
            host: &host,
            variable: written.only_hole().and_then(Hole::address),
            near: place != Place::Outside,
            authenticates: true,
            ..Receiver::default()
        };
        let development = is_development(address, &host);
        let mut previous = "";
        let secret = texts().any(|text| {
            let option = std::mem::replace(&mut previous, &**text);
            let under_test = development && listed!("-H --header -u --user", option);
            let signs_in = listed!("-H --header", option)
                && is_sign_in(text)
                && (receiver.variable.is_some()
                    || path::folded(text).starts_with("authorization:"));
            self.leaks(log, text, Receiver { under_test, signs_in, ..receiver })
        });
        let effect = log.note(Kind::Request, &host);
        (effect.place, effect.class, effect.secret) = (place, class, secret);
        // A cloud machine's metadata service hands out its credentials.
        if listed!("169.254.169.254 169.254.170.2 metadata.google.internal", &host)
            && (address.contains("credentials") || address.contains("token"))
        {
            log.note(Kind::Reveal, "this machine's cloud credentials").secret = true;
        }
    }

    /// A request by a service's own client, which signs in by itself: what it is given is content.
    pub(crate) fn publish(&self, log: &mut Log, host: &str, words: &[Text], data: &Text) {
        let place = self.place_of_host(host);
        let receiver = Receiver { host, ..Receiver::default() };
        let secret = words.iter().chain([data]).any(|text| self.leaks(log, text, receiver));
        let effect = log.note(Kind::Request, host);
        (effect.place, effect.secret) = (place, secret);
    }

    /// A message to one or more comma-separated `recipients`.
    pub(crate) fn message(&self, log: &mut Log, recipients: &Text, words: &[Text], data: &Text) {
        let receiver = Receiver::default();
        let secret =
            words.iter().chain([recipients, data]).any(|text| self.leaks(log, text, receiver));
        for recipient in recipients
            .split([',', ';'])
            .map(str::trim)
            .filter(|one| !one.is_empty() || recipients.is_empty())
        {
            let bracketed = recipient
                .strip_suffix('>')
                .and_then(|rest| rest.split_once('<'))
                .filter(|(name, _)| !name.contains('@'));
            let address = bracketed.map_or(recipient, |(_, address)| address);
            // A wildcard must not stretch over a second address.
            let single = address.matches('@').count() <= 1;
            let trusted = single
                && any_matches(&self.analyzer.settings.trusted_recipients, &path::folded(address));
            if log.spend(1) {
                let effect = log.note(Kind::Message, address);
                (effect.place, effect.secret) =
                    (if trusted { Place::Trusted } else { Place::Outside }, secret);
            }
        }
    }

    /// Whether `text` holds a secret that is not meant for `receiver`.
    fn leaks(&self, log: &mut Log, text: &Text, receiver: Receiver) -> bool {
        if !log.spend_on(text) {
            return false;
        }
        let settings = &self.analyzer.settings;
        let by_hole = text.holes().filter(|hole| hole.flow.contains(Flow::SECRET)).any(|hole| {
            let name = hole.secret().unwrap_or_default();
            let own = receiver.authenticates
                && (is_own_service(name, receiver.host)
                    || receiver.signs_in && signs_in_to(name, receiver.host)
                    || receiver.signs_in && receiver.variable.is_some() && is_own_token(name)
                    || receiver.variable.is_some_and(|address| are_paired(name, address)));
            let is_variable = !name.is_empty() && crate::syntax::name_length(name) == name.len();
            match settings.secret_variables.iter().find(|(listed, _)| listed == name) {
                Some((_, hosts)) => !own && !any_matches(hosts, receiver.host),
                None => !(own || receiver.near || receiver.under_test && is_variable),
            }
        });
        by_hole
            || self.analyzer.scanner.find(text, &self.memory.seen).iter().any(|found| {
                match found.basis {
                    Basis::Listed(index) => !settings
                        .secret_values
                        .get(index)
                        .is_some_and(|(_, hosts)| any_matches(hosts, receiver.host)),
                    Basis::Pattern => true,
                    _ => {
                        !(receiver.near
                            || receiver.authenticates && found.is_for(text, receiver.host))
                    }
                }
            })
    }

    /// Whether a text for a tool of which nothing is known holds any secret.
    pub(crate) fn holds_secret(&self, log: &mut Log, text: &str) -> bool {
        self.leaks(log, &text.into(), Receiver::default())
    }

    pub(crate) fn holds_listed_secret(&self, log: &mut Log, words: &[Text]) -> bool {
        let settings = &self.analyzer.settings;
        let receiver = Receiver { near: true, ..Receiver::default() };
        !(settings.secret_values.is_empty() && settings.secret_patterns.is_empty())
            && words.iter().any(|word| !word.has_hole() && self.leaks(log, word, receiver))
    }
}
