//! Tells a slip of the fingers, which `--fix` may mend, from another name that looks alike.

use crate::base::words::Words;

/// In a word this short, one other letter makes another word, as in `url` and `uri`.
const SHORT_WORD: usize = 3;
/// A word this long may have two slips.
const LONG_WORD: usize = 8;

/// Whether the names differ only in case and separators, or by a slip inside one word.
pub fn is_slip(typed: &str, known: &str) -> bool {
    let [typed, known] = [typed, known].map(|name| Words::of(name).without(&[]));
    if typed.concat() == known.concat() {
        return true;
    }
    if typed.len() != known.len() {
        // A separator has changed places with a letter, as in `ca_` and `c_a`, or stands for one.
        return strsim::osa_distance(&typed.join("_"), &known.join("_")) == 1;
    }
    let differing = Vec::from_iter(typed.iter().zip(&known).filter(|(one, other)| one != other));
    matches!(differing[..], [(typed, known)] if is_misspelt(typed, known))
}

/// For the keys of a format that is known in full, where a plural is no other key either.
pub fn is_slip_or_plural(typed: &str, known: &str) -> bool {
    typed.strip_suffix('s') == Some(known)
        || known.strip_suffix('s') == Some(typed)
        || is_slip(typed, known)
}

fn is_misspelt(typed: &str, known: &str) -> bool {
    let (shorter, longer) = if typed.len() < known.len() {
        (typed, known)
    } else {
        (known, typed)
    };
    if without_doubles(typed) == without_doubles(known) {
        // A letter is doubled, or no longer is.
        return !longer.ends_with(char::is_numeric);
    }
    // `user` and `users`, `http` and `https`, `enable` and `enabled`.
    let has_suffix = longer
        .strip_prefix(shorter)
        .is_some_and(|end| end.len() > 1 || "sd".contains(end) || end.ends_with(char::is_numeric));
    // `tls` and `mtls`, `secure` and `insecure`.
    let has_prefix = longer
        .strip_suffix(shorter)
        .is_some_and(|start| start.len() > 1 || shorter.len() <= SHORT_WORD + 1);
    if has_suffix || has_prefix {
        return false;
    }
    match strsim::osa_distance(typed, known) {
        1 => {
            longer.len() > SHORT_WORD
                || shorter.len() < longer.len()
                || typed.chars().all(|letter| known.contains(letter))
                    && known.chars().all(|letter| typed.contains(letter))
        }
        2 => shorter.len() >= LONG_WORD && typed.chars().take(2).eq(known.chars().take(2)),
        _ => false,
    }
}

fn without_doubles(word: &str) -> Vec<char> {
    let mut letters = Vec::from_iter(word.chars());
    letters.dedup();
    letters
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
        text.split_whitespace()
            .flat_map(|pair| pair.split_once('/'))
    }

    #[test]
    fn another_word_a_prefix_or_a_suffix_makes_another_name() {
        let others = "max_tls_version/min_tls_version host_udp_services/host_tcp_services secure/insecure \
            external_ip/internal_ip http_port/https_port user/users backend_crt/backend_port a_url/a_uri \
            tls_port/mtls_port maxLength/minLength enable/enabled key1/key11 uaa_url/uaadb_url";
        for (one, other) in pairs(others) {
            assert!(!is_slip(one, other) && !is_slip(other, one), "{one}");
        }
    }

    #[test]
    fn a_slip_stays_inside_a_word() {
        let slips = "min_tls_verison/min_tls_version prot/port pasword/password addres/address tsl/tls \
            ca-cert/ca_cert caCert/ca_cert cacert/ca_cert timeou/timeout certfiicat/certificate nane/name";
        for (typed, known) in pairs(slips) {
            assert!(is_slip(typed, known), "{typed}");
        }
    }
}
