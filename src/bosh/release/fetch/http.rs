//! One HTTP request, with the system's roots and proxies.

use std::io::Read;
use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use rustls::crypto::CryptoProvider;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Error};

use super::Trouble;
use super::location::split_credentials;
use crate::base::limits;

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(ciphers()))
        .build();
    Agent::config_builder()
        .tls_config(tls)
        .user_agent(concat!("jobsmith/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(limits::SILENCE))
        .timeout_connect(Some(limits::SILENCE))
        .timeout_per_read(Some(limits::SILENCE))
        .timeout_global(Some(limits::DOWNLOAD_TIME))
        .build()
        .into()
});

#[expect(
    deprecated,
    reason = "the other provider adds minutes of C to every install"
)]
fn ciphers() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// The URL's credentials do not follow a redirect.
pub fn get(url: &str) -> Result<Box<dyn Read>, Trouble> {
    let (bare, credentials) = split_credentials(url);
    let mut request = AGENT.get(bare);
    if let Some(credentials) = credentials {
        request = request.header("Authorization", basic_login(credentials));
    }
    let response = request.call().map_err(fetch_error)?;
    Ok(Box::new(response.into_body().into_reader()))
}

fn basic_login(credentials: &str) -> String {
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let login: Vec<u8> = percent_decode_str(&format!("{user}:{password}")).collect();
    format!("Basic {}", BASE64_STANDARD.encode(login))
}

/// Describes the error anew, since several of ureq's messages quote the URL and its credentials.
fn fetch_error(error: Error) -> Trouble {
    match error {
        Error::StatusCode(status @ (408 | 429 | 500..)) => {
            Trouble::Transient(format!("the server answers {status}"))
        }
        Error::StatusCode(status) => Trouble::Permanent(format!("the server answers {status}")),
        Error::Io(cause) => Trouble::Transient(format!("the connection failed: {cause}")),
        Error::Timeout(_) => Trouble::Transient("the server does not answer in time".to_owned()),
        Error::ConnectionFailed => Trouble::Transient("the connection failed".to_owned()),
        Error::HostNotFound => Trouble::permanent("its host is not found"),
        Error::Rustls(cause) => Trouble::Permanent(format!("TLS failed: {cause}")),
        Error::TooManyRedirects | Error::RedirectFailed => {
            Trouble::permanent("the server's redirects lead nowhere")
        }
        Error::ConnectProxyFailed(_) | Error::InvalidProxyUrl => {
            Trouble::permanent("the proxy does not connect")
        }
        Error::BadUri(_) | Error::Http(_) => Trouble::permanent("its URL is malformed"),
        _ => Trouble::permanent("the server's answer is not HTTP"),
    }
}
