//! Which proxy a URL goes through, by curl's rules for the proxy variables.

use std::net::IpAddr;

use ipnet::IpNet;

/// `variable` gives an environment variable. None if the connection is direct.
pub fn for_host(
    scheme: &str,
    host: &str,
    variable: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let first = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| variable(name).filter(|text| !text.is_empty()))
    };
    if first(&["no_proxy", "NO_PROXY"]).is_some_and(|list| is_listed(host, &list)) {
        return None;
    }
    // A CGI program gets HTTP_PROXY from a request's header, so that spelling does not count.
    let own: &[&str] = if scheme == "https" {
        &["https_proxy", "HTTPS_PROXY"]
    } else {
        &["http_proxy"]
    };
    first(own).or_else(|| first(&["all_proxy", "ALL_PROXY"]))
}

/// An entry is a domain, which covers the names below it, an address or a CIDR block.
fn is_listed(host: &str, list: &str) -> bool {
    let host = host.trim_matches(['[', ']', '.']).to_ascii_lowercase();
    let covers = |entry: &str| match host.parse::<IpAddr>() {
        Ok(address) => {
            entry.parse() == Ok(address)
                || entry
                    .parse::<IpNet>()
                    .is_ok_and(|block| block.contains(&address))
        }
        Err(_) => {
            let domain = entry.trim_matches('.').to_ascii_lowercase();
            host == domain || host.ends_with(&format!(".{domain}"))
        }
    };
    list == "*" || list.split([',', ' ']).any(covers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scheme_picks_the_variable() {
        for (scheme, set, is_used) in [
            ("http", "http_proxy", true),
            ("http", "HTTP_PROXY", false),
            ("http", "https_proxy", false),
            ("https", "http_proxy", false),
            ("https", "HTTPS_PROXY", true),
            ("https", "all_proxy", true),
        ] {
            let proxy = for_host(scheme, "a", |name| (name == set).then(|| "p".to_owned()));
            assert_eq!(proxy.is_some(), is_used, "{scheme} {set}");
        }
    }

    #[test]
    fn no_proxy_has_domains_addresses_and_blocks() {
        let list = "corp.example, .Lab.example,10.0.0.0/8,::1";
        for host in [
            "corp.example",
            "a.corp.example",
            "lab.example.",
            "10.1.2.3",
            "[::1]",
        ] {
            assert!(is_listed(host, list), "{host}");
        }
        for host in ["notcorp.example", "example", "11.0.0.1"] {
            assert!(!is_listed(host, list) && is_listed(host, "*"), "{host}");
        }
    }
}
