//! Requests over HTTP.

use super::Step;
use super::run::Run;
use super::table::changing_method;
use super::value::{Arguments, HOLE, Origin, Value};
use crate::secret::is_own_service;

/// Whether `source` may sign in somewhere. Credentials reach a request in too many ways to follow.
pub(super) fn names_sign_in(source: &str) -> bool {
    let source = source.to_ascii_lowercase();
    ["authorization", "auth=", "auth =", "auth:", "token", "apikey", "api_key", "api-key"]
        .iter()
        .any(|word| source.contains(word))
}

impl Run<'_> {
    /// The URL that a client makes of `target`, if that is one or a path on the latest host.
    pub(super) fn address(&self, target: &Value) -> Option<String> {
        match target.text()? {
            url if url.contains("://") => Some(url.to_owned()),
            path if path.starts_with('/') => {
                let site: Vec<_> = self.url.as_deref()?.split('/').take(3).collect();
                Some(site.join("/") + path)
            }
            _ => None,
        }
    }

    /// A request by a function that is named for `method`, or else is told it.
    pub(super) fn request<'s>(
        &mut self,
        arguments: Arguments<'_, 's>,
        method: Option<&'static str>,
        uploads: bool,
    ) -> Value<'s> {
        let mut texts = arguments
            .positional()
            .chain(arguments.named(&["url", "base_url", "hostname", "host"]))
            .filter_map(Value::text);
        let address = texts.find(|text| text.contains(['.', ':']) || *text == "localhost");
        let sent = Value::mix(arguments.0);
        // `urlopen(Request(url))` is one request.
        let is_prepared = address.is_none()
            && (arguments.0.is_empty()
                || arguments
                    .positional()
                    .take(1)
                    .any(|first| first.origin.contains(Origin::NETWORK)));
        if let Some(address) = address {
            self.url = Some(if address.contains("://") {
                address.into()
            } else {
                format!("https://{address}").into()
            });
        } else if !is_prepared {
            self.url = None;
        }
        let url = self.url.as_deref().unwrap_or_default();
        let authority = url.split(['/', '?']).nth(2).unwrap_or_default();
        let host = authority
            .rsplit('@')
            .next()
            .and_then(|host| host.split(':').next())
            .unwrap_or_default();
        let mut exposed = sent.derived();
        exposed.variables.retain(|name| {
            !matches!(host, "localhost" | "127.0.0.1") && !is_own_service(name, host)
        });
        let url = if host.is_empty() || host.starts_with(HOLE) && !host.contains('.') {
            String::new()
        } else {
            url.replace(HOLE, "_")
        };
        let body = arguments.named(&["data", "json", "files", "body", "content"]);
        let upload = uploads || body.is_some() || sent.origin.contains(Origin::FILE);
        self.reveal(&exposed);
        let body = body.and_then(Value::text).unwrap_or_default();
        if self.spend(url.len() + body.len()) && (upload || !is_prepared) {
            let told = arguments.positional().take(1).chain(arguments.named(&["method"]));
            let method = method.or_else(|| told.filter_map(Value::text).find_map(changing_method));
            self.steps.extend(method.filter(|_| !url.is_empty()).map(|method| Step::Change {
                method,
                url: url.clone(),
                signs_in: self.names_sign_in,
                body: body.to_owned(),
            }));
            self.steps.push(Step::Request { url, upload });
        }
        Origin::NETWORK.into()
    }
}
