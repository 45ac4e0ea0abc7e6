//! Where the database is, and how its identity is checked. No error repeats the URL, which may hold a password.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

const CONNECT_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Address {
    pub(crate) config: Config,
    pub(crate) tls: MakeRustlsConnect,
}

impl Address {
    /// Reads a URL as libpq does, except that TLS is never optional and always verified.
    pub(crate) fn parse(url: &str) -> Result<Self> {
        ensure!(
            url.starts_with("postgres://") || url.starts_with("postgresql://"),
            "the store must be a URL such as postgres://USER@HOST/DATABASE"
        );
        let (place, query) = url.split_once('?').unwrap_or((url, ""));
        let (mut mode, mut authority, mut others) = (None, None, Vec::new());
        for setting in query.split('&').filter(|setting| !setting.is_empty()) {
            match setting.split_once('=') {
                Some(("sslmode", value)) => mode = Some(value),
                Some(("sslrootcert", file)) => {
                    authority = Some(percent_decode_str(file).decode_utf8()?)
                }
                _ => others.push(setting),
            }
        }
        let mut config: Config =
            format!("{place}?{}", others.join("&")).parse().context("the store's URL is wrong")?;
        ensure!(
            !config.get_hosts().is_empty() || !config.get_hostaddrs().is_empty(),
            "the store's URL names no host"
        );
        let is_local = config.get_hosts().iter().all(is_local)
            && config.get_hostaddrs().iter().all(IpAddr::is_loopback);
        config.ssl_mode(match mode {
            Some("disable") => SslMode::Disable,
            None if is_local && authority.is_none() => SslMode::Disable,
            None | Some("require" | "verify-ca" | "verify-full") => SslMode::Require,
            Some(_) => bail!("in the store's URL, `sslmode` must be `verify-full` or `disable`"),
        });
        if let (None, Ok(password)) = (config.get_password(), env::var("PGPASSWORD")) {
            config.password(password);
        }
        if config.get_application_name().is_none() {
            config.application_name("callward");
        }
        if config.get_connect_timeout().is_none() {
            config.connect_timeout(CONNECT_TIME);
        }
        Ok(Self { config, tls: tls(authority.as_deref().filter(|file| *file != "system"))? })
    }
}

fn is_local(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => {
            name == "localhost" || name.parse().is_ok_and(|it: IpAddr| it.is_loopback())
        }
        Host::Unix(_) => true,
    }
}

/// Trusts the certificates in the file `authority`, or else the public authorities.
fn tls(authority: Option<&str>) -> Result<MakeRustlsConnect> {
    let mut roots = RootCertStore::empty();
    match authority {
        None => roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned()),
        Some(file) => {
            let pem = fs::read(file).with_context(|| format!("cannot read {file}"))?;
            let pem = callward_formats::input::text(&pem);
            roots.add_parsable_certificates(
                CertificateDer::pem_slice_iter(pem.as_bytes()).flatten(),
            );
            ensure!(!roots.is_empty(), "{file} holds no certificate in PEM form");
        }
    }
    #[allow(deprecated, reason = "the post-quantum provider needs a large C library")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    Ok(MakeRustlsConnect::new(config))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_is_reached_without_tls_unless_the_url_says_so() {
        for (url, mode) in [
            ("postgres://db.example/app", SslMode::Require),
            ("postgres://localhost,db.example/app", SslMode::Require),
            ("postgres://localhost/app?hostaddr=192.0.2.1", SslMode::Require),
            ("postgres://localhost/app?sslmode=require&sslrootcert=system", SslMode::Require),
            ("postgres://db.example/app?sslmode=disable&connect_timeout=1", SslMode::Disable),
            ("postgresql://sam@[::1]:5433/app", SslMode::Disable),
            ("postgres:///app?host=/run/postgresql", SslMode::Disable),
        ] {
            assert_eq!(Address::parse(url).unwrap().config.get_ssl_mode(), mode, "{url}");
        }
    }

    #[test]
    fn a_wrong_url_is_refused_without_its_password() {
        for (url, cause) in [
            ("mysql://sam:hunter2@db.example", "postgres://"),
            ("postgres://sam:hunter2@db.example:x/app", "port"),
            ("postgres://sam:hunter2@/app", "no host"),
            ("postgres://sam:hunter2@db.example?sslmode=prefer", "verify-full"),
            ("postgres://sam:hunter2@db.example?sslrootcert=absent.pem", "absent.pem"),
        ] {
            let error = format!("{:#}", Address::parse(url).err().unwrap());
            assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
        }
    }
}
