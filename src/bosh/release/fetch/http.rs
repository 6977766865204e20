//! One download, with the system's roots and proxies.

use std::io::Read;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use rustls::crypto::CryptoProvider;
use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Error, Proxy, ProxyProtocol};

use super::location::split_credentials;
use super::{FetchError, proxy};
use crate::base::limits;

const MAX_REDIRECTS: usize = 10;

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(ciphers()))
        .build();
    Agent::config_builder()
        .tls_config(tls)
        // `get` follows them itself, since each may need another proxy.
        .max_redirects(0)
        .http_status_as_error(false)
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

/// The URL's credentials follow a redirect only to the same server.
pub fn get(url: &str) -> Result<Box<dyn Read>, FetchError> {
    let (bare, credentials) = split_credentials(url);
    let first: Uri = bare
        .parse()
        .map_err(|_| FetchError::permanent("its URL is malformed"))?;
    let mut uri = first.clone();
    for _ in 0..=MAX_REDIRECTS {
        let mut request = AGENT.get(&uri).config().proxy(proxy_for(&uri)?).build();
        if let Some(credentials) = credentials.filter(|_| is_same_server(&first, &uri)) {
            request = request.header("Authorization", basic_login(credentials));
        }
        let response = request.call().map_err(fetch_error)?;
        if response.status().is_success() {
            return Ok(Box::new(response.into_body().into_reader()));
        }
        if !response.status().is_redirection() {
            return Err(status_error(&response));
        }
        match redirect_target(&uri, &response) {
            Some(next) => uri = next,
            None => break,
        }
    }
    Err(FetchError::permanent("the server's redirects lead nowhere"))
}

/// A move from http to https counts as the same server, but not the way back.
fn is_same_server(first: &Uri, later: &Uri) -> bool {
    first.authority() == later.authority()
        && (first.scheme() == later.scheme() || later.scheme_str() == Some("https"))
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn redirect_target(from: &Uri, response: &Response<Body>) -> Option<Uri> {
    let location = header(response, "Location")?;
    if location.starts_with("http://") || location.starts_with("https://") {
        return location.parse().ok();
    }
    let base = fluent_uri::Uri::parse(from.to_string()).ok()?;
    let target = fluent_uri::UriRef::parse(location)
        .ok()?
        .resolve_against(&base)
        .ok()?;
    target.as_str().parse().ok()
}

/// A proxy that cannot be used is an error, and never a reason to connect directly.
fn proxy_for(uri: &Uri) -> Result<Option<Proxy>, FetchError> {
    let (scheme, host) = (
        uri.scheme_str().unwrap_or_default(),
        uri.host().unwrap_or_default(),
    );
    let variable = |name: &str| Some(std::env::var_os(name)?.to_string_lossy().into_owned());
    let Some(address) = proxy::for_host(scheme, host, variable) else {
        return Ok(None);
    };
    match Proxy::new(&address) {
        Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => {
            Ok(Some(proxy))
        }
        _ => Err(FetchError::permanent(
            "the proxy variable names no http:// or https:// proxy",
        )),
    }
}

fn status_error(response: &Response<Body>) -> FetchError {
    let status = response.status().as_u16();
    let cause = format!("the server answers {status}");
    if !matches!(status, 408 | 429 | 500..) {
        return FetchError::Permanent(cause);
    }
    match header(response, "Retry-After").and_then(pause_of) {
        Some(pause) if pause > limits::RETRY_PAUSE => FetchError::Permanent(format!(
            "{cause}, and asks for a pause of {} seconds",
            pause.as_secs()
        )),
        Some(pause) => FetchError::Busy(cause, pause),
        None => FetchError::Transient(cause),
    }
}

/// `Retry-After` has seconds or a date.
fn pause_of(text: &str) -> Option<Duration> {
    match text.trim().parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds)),
        Err(_) => httpdate::parse_http_date(text)
            .ok()?
            .duration_since(SystemTime::now())
            .ok(),
    }
}

fn basic_login(credentials: &str) -> String {
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let login: Vec<u8> = percent_decode_str(&format!("{user}:{password}")).collect();
    format!("Basic {}", BASE64_STANDARD.encode(login))
}

/// Describes the error anew, since several of ureq's messages quote the URL and its credentials.
fn fetch_error(error: Error) -> FetchError {
    match error {
        Error::Io(cause) => FetchError::Transient(format!("the connection failed: {cause}")),
        Error::Timeout(_) => FetchError::Transient("the server does not answer in time".to_owned()),
        Error::ConnectionFailed => FetchError::Transient("the connection failed".to_owned()),
        Error::HostNotFound => FetchError::permanent("its host is not found"),
        Error::Rustls(cause) => FetchError::Permanent(format!("TLS failed: {cause}")),
        Error::ConnectProxyFailed(_) | Error::InvalidProxyUrl => {
            FetchError::permanent("the proxy does not connect")
        }
        Error::BadUri(_) | Error::Http(_) => FetchError::permanent("its URL is malformed"),
        _ => FetchError::permanent("the server's answer is not HTTP"),
    }
}
