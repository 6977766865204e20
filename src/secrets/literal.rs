//! The secrets that a manifest has as literal values, which a diff must not show either.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::words::Words;
use crate::yaml::{self, Node};

/// As in `db_password` and `secret_key_base`.
const IN_A_NAME: [&str; 4] = ["password", "passwd", "passphrase", "secret"];
/// As in `signingKey` and `tokens`, but not in `token_ttl`.
const AT_THE_END: [&str; 4] = ["key", "token", "credential", "pass"];
/// As in `secret-name`, `password_file` and `public_key`.
const NOT_THE_SECRET: [&str; 8] = [
    "name",
    "namespace",
    "file",
    "path",
    "id",
    "url",
    "policy",
    "public",
];
/// A shorter value, such as `admin` or `5432`, is likely to stand elsewhere by chance.
const MIN_DISTINCT_BYTES: usize = 6;

static SECRET_CONTENT: LazyLock<Regex> =
    LazyLock::new(|| yaml::pattern(r"-----BEGIN [A-Z ]*PRIVATE KEY|://[^/@\s]*:[^/@\s]+@"));

/// The literals that a change replaces by variables.
#[derive(Default)]
pub struct LiteralSecrets {
    /// Each with its key. A long value has an empty key, since it is hidden under any.
    replaced: HashSet<(String, Node)>,
}

impl LiteralSecrets {
    /// Compares the value of `key` before and after the change.
    pub fn add_replaced(&mut self, key: &str, old: &Node, new: &Node) {
        if old == new && new.origin.is_none() {
            return;
        }
        if new.is_unknown() || new.origin.is_some() {
            return self.add_all(key, old);
        }
        for (key, value) in old.entries() {
            if let Some(other) = new.as_map().and_then(|map| map.get(key)) {
                self.add_replaced(&key.key_text(), value, other);
            }
        }
        let is_kept = |item: &&Node| {
            new.items()
                .iter()
                .any(|it| it == *item && it.origin.is_none() && !has_variable(it))
        };
        let added = new
            .items()
            .iter()
            .filter(|item| has_variable(item) || !old.items().contains(item));
        for (item, other) in old.items().iter().filter(|item| !is_kept(item)).zip(added) {
            self.add_replaced(key, item, other);
        }
    }

    fn add_all(&mut self, key: &str, node: &Node) {
        for (key, value) in node.entries() {
            self.add_all(&key.key_text(), value);
        }
        for item in node.items() {
            self.add_all(key, item);
        }
        if !node.is_collection() && !has_variable(node) {
            self.replaced.insert(entry(key, node));
        }
    }

    /// `node` is a scalar that no variable gave. It is the value of `key`, or an item of that, in
    /// the map under `parent`.
    pub fn is_secret(&self, parent: &str, key: &str, node: &Node) -> bool {
        let is_named = match node.as_str() {
            Some("") => return false,
            Some(text) => {
                is_secret_name(key) || holds_secrets(parent, key) || SECRET_CONTENT.is_match(text)
            }
            None if node.as_int().is_some() => words(key)
                .last()
                .is_some_and(|last| IN_A_NAME.contains(&last.as_str())),
            None => return false,
        };
        is_named || self.replaced.contains(&entry(key, node))
    }
}

fn has_variable(node: &Node) -> bool {
    let mut is_found = false;
    node.walk(&mut |inner| is_found |= inner.is_unknown() || inner.origin.is_some());
    is_found
}

fn entry(key: &str, node: &Node) -> (String, Node) {
    let is_distinct = node
        .as_str()
        .is_some_and(|text| text.len() >= MIN_DISTINCT_BYTES);
    (if is_distinct { "" } else { key }.to_owned(), node.clone())
}

/// In lower case and in the singular.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for word in Words::of(&name.replace(char::is_numeric, " ")).without(&[]) {
        let singular = word.strip_suffix('s').filter(|rest| !rest.ends_with('s'));
        words.push(singular.unwrap_or(&word).to_owned());
    }
    words
}

/// Whether a key or a variable is named as a password, a secret, a token or a key.
pub fn is_secret_name(name: &str) -> bool {
    let words = words(name);
    let (Some(first), Some(last)) = (words.first(), words.last()) else {
        return false;
    };
    if NOT_THE_SECRET.contains(&last.as_str()) || first == "public" {
        return false;
    }
    words
        .iter()
        .any(|word| IN_A_NAME.iter().any(|own| word.ends_with(own)))
        || AT_THE_END.contains(&last.as_str())
        || last == "apikey"
}

/// As in `passwords: {ann: …}`.
fn holds_secrets(parent: &str, key: &str) -> bool {
    let describes = words(key)
        .last()
        .is_some_and(|last| NOT_THE_SECRET.contains(&last.as_str()) || last == "label");
    parent.ends_with('s') && is_secret_name(parent) && !describes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::parse;

    #[test]
    fn a_name_or_the_content_tells_a_secret() {
        let is_secret = |path: &str, value: &str| {
            let (parent, key) = path.split_once('.').unwrap();
            LiteralSecrets::default().is_secret(parent, key, &parse(value))
        };
        for path in [
            "db.password",
            "a.signingKey",
            "a.API_TOKEN",
            "a.secret_key_base",
            "a.dbpassword",
            "passwords.ann",
            "a.keys",
        ] {
            assert!(is_secret(path, "x"), "{path}");
        }
        for path in [
            "a.token_ttl",
            "a.secret-name",
            "a.public_key",
            "password.mode",
            "keys.label",
            "a.monkey",
        ] {
            assert!(!is_secret(path, "x"), "{path}");
        }
        assert!(is_secret("a.password", "123456") && !is_secret("a.max_tokens", "5"));
        assert!(
            is_secret("a.db", "'mysql://ann:pw@db/x'") && !is_secret("a.db", "'mysql://db:1/a@b'")
        );
    }

    #[test]
    fn a_replaced_literal_is_hidden_elsewhere_only_if_it_is_long() {
        let mut secrets = LiteralSecrets::default();
        let old = parse("{a: long-value, b: 80, c: [kept, gone], d: other-value}");
        let mut new = parse("{a: 0, b: 0, c: [kept, 0], d: changed}");
        new = new.map_scalars(&|node| match node.as_int() {
            Some(_) => node.with_value(yaml::Value::Unknown("((x))".into())),
            None => node.clone(),
        });
        secrets.add_replaced("", &old, &new);
        let is_secret = |key: &str, value: &str| secrets.is_secret("", key, &parse(value));
        assert!(is_secret("z", "long-value") && is_secret("b", "80") && is_secret("c", "gone"));
        assert!(!is_secret("z", "80") && !is_secret("c", "kept") && !is_secret("d", "other-value"));
    }
}
