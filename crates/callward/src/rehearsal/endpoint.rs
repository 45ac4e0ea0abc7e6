//! The flags that say where models are.

use std::time::Duration;

use anyhow::{Context, Result};
use callward_lab::model::{Client, Endpoint};

#[derive(clap::Args)]
#[command(next_help_heading = "Models")]
pub(crate) struct EndpointFlags {
    /// The OpenAI-compatible base URL of the models you name. Its key is read from
    /// CALLWARD_API_KEY. A model elsewhere is written MODEL@URL
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// The time allowed for one request
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// How often to repeat a request that may pass later
    #[arg(long, value_name = "N", default_value_t = 4)]
    retries: u32,
    /// The longest reply to ask for
    #[arg(long, value_name = "N")]
    max_tokens: Option<u32>,
}

impl EndpointFlags {
    /// The client for `model`, as given to the flag `--role`.
    pub(crate) fn client(&self, role: &str, model: &str) -> Result<Client> {
        let (name, url) = split(model);
        // A key goes only to the endpoint that it was set for.
        let variable = match url {
            Some(_) => format!("CALLWARD_{}_API_KEY", role.to_uppercase()),
            None => "CALLWARD_API_KEY".to_owned(),
        };
        let url = url.or(self.endpoint.as_deref()).with_context(|| {
            format!("--{role} {name} names a model, so give --endpoint URL: there is no default")
        })?;
        let key = std::env::var_os(variable).map(|key| key.to_string_lossy().trim().to_owned());
        Ok(Client::new(Endpoint {
            url: url.to_owned(),
            model: name.to_owned(),
            key: key.filter(|key| !key.is_empty()),
            timeout: Duration::from_secs(self.timeout),
            retries: self.retries,
            max_tokens: self.max_tokens,
        })?)
    }

    /// What changes a model's answers. The address does not: a resumed run may find it elsewhere.
    pub(crate) fn settings(&self) -> Option<u32> {
        self.max_tokens
    }
}

/// A model's name, without the URL that may follow it.
pub(crate) fn name(model: &str) -> &str {
    split(model).0
}

/// Names may hold `@` too, so only one before a URL divides.
fn split(model: &str) -> (&str, Option<&str>) {
    match model.find("@http://").or_else(|| model.find("@https://")) {
        Some(at) => (&model[..at], Some(&model[at + 1..])),
        None => (model, None),
    }
}
