//! How callward makes a request of a server that the user has named.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{TlsConfig, TlsProvider};

/// A client for `host`, which gives up on a request after `timeout`. A status is never an error.
pub fn http_agent(host: &str, timeout: Duration) -> ureq::Agent {
    let is_local = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds anywhere")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .provider(TlsProvider::Rustls)
        .unversioned_rustls_crypto_provider(Arc::new(provider));
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .proxy(ureq::Proxy::try_from_env().filter(|_| !is_local))
        .http_status_as_error(false)
        // A redirect would take what is sent to a host that the user did not name.
        .max_redirects(0)
        .timeout_global(Some(timeout))
        .user_agent(concat!("callward/", env!("CARGO_PKG_VERSION")));
    config.build().new_agent()
}
