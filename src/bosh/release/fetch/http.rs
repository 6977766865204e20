//! One HTTP request, with the system's roots and proxies.

use std::io::Read;
use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use rustls::crypto::CryptoProvider;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Error};

use super::FetchError;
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
        .timeout_resolve(Some(limits::READ_TIMEOUT))
        .timeout_connect(Some(limits::READ_TIMEOUT))
        .timeout_per_read(Some(limits::READ_TIMEOUT))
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
pub fn get(url: &str) -> Result<Box<dyn Read>, FetchError> {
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
fn fetch_error(error: Error) -> FetchError {
    match error {
        Error::StatusCode(status @ (408 | 429 | 500..)) => {
            FetchError::Transient(format!("the server answers {status}"))
        }
        Error::StatusCode(status) => FetchError::Permanent(format!("the server answers {status}")),
        Error::Io(cause) => FetchError::Transient(format!("the connection failed: {cause}")),
        Error::Timeout(_) => FetchError::Transient("the server does not answer in time".to_owned()),
        Error::ConnectionFailed => FetchError::Transient("the connection failed".to_owned()),
        Error::HostNotFound => FetchError::permanent("its host is not found"),
        Error::Rustls(cause) => FetchError::Permanent(format!("TLS failed: {cause}")),
        Error::TooManyRedirects | Error::RedirectFailed => {
            FetchError::permanent("the server's redirects lead nowhere")
        }
        Error::ConnectProxyFailed(_) | Error::InvalidProxyUrl => {
            FetchError::permanent("the proxy does not connect")
        }
        Error::BadUri(_) | Error::Http(_) => FetchError::permanent("its URL is malformed"),
        _ => FetchError::permanent("the server's answer is not HTTP"),
    }
}
