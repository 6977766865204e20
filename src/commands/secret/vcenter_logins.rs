//! Moves the logins out of the vSphere controller manager's file, which goes into a ConfigMap.

use serde_json::{Value as Json, json};

use super::NAME_IT;
use crate::base::source::{Exposure, Source};
use crate::diagnostic::Error;
use crate::readers::ini;
use crate::render::formats::escape::Syntax;
use crate::render::formats::overrides;
use crate::yaml::{self, Dialect, Node};

/// The map that has the settings of one vCenter, or those of all.
struct Section<'a> {
    /// The keys that lead to it.
    path: Vec<String>,
    /// The host, unless the section has a `server`.
    name: Option<String>,
    body: &'a Node,
}

/// Returns the file with the name of `secret` in place of its logins, and that Secret's values.
pub fn move_out(
    text: &str,
    destination: &str,
    secret: &str,
) -> Result<(String, Vec<(String, String)>), Error> {
    let syntax = Syntax::of(destination);
    let tree = read(text, syntax);
    let empty = Node::default();
    let (global, vcenters) = sections(&tree, &empty, syntax);
    let mut values = Vec::new();
    let mut changes = json!({});
    for vcenter in vcenters.iter().chain([&global]) {
        let inherited = |key: &str| vcenter.get(key).or_else(|| global.get(key));
        if !global.names_a_secret()
            && !vcenter.names_a_secret()
            && let Some(host) = vcenter.get("server").or(vcenter.name.clone())
            && let (Some(user), Some(password)) = (inherited("user"), inherited("password"))
        {
            add_login(&mut values, host, user, password);
            vcenter.change(&mut changes, json!({"user": null, "password": null}));
        }
    }
    let mut text = text.to_owned();
    if !values.is_empty() {
        let (namespace, name) = secret.split_once('/').unwrap_or_default();
        let mut reference = match syntax {
            Syntax::Ini => json!({"secret-name": name, "secret-namespace": namespace}),
            _ => json!({"secretName": name, "secretNamespace": namespace}),
        };
        reference["user"] = Json::Null;
        reference["password"] = Json::Null;
        global.change(&mut changes, reference);
        let changes = Node::from_json(&changes);
        text = overrides::apply(&text, &changes, syntax, false).map_err(Error::usage)?;
    }
    if has_password(&read(&text, syntax)) {
        return Err(Error::usage(format!(
            "{destination} has a password or a token that cannot move to a Secret, and a ConfigMap \
             must hold none; name a Secret in its place, or put the whole file in one with {NAME_IT}"
        )));
    }
    Ok((text, values))
}

/// The file has passed its reader's check, so it parses.
fn read(text: &str, syntax: Syntax) -> Node {
    let source = Source::new("", text, Exposure::Hidden);
    match syntax {
        Syntax::Ini => ini::read(&source).tree,
        _ => yaml::parse(&source, Dialect::Go, &mut Vec::new()).unwrap_or_default(),
    }
}

/// The global section, which is `empty` if the file has none, and each vCenter's.
fn sections<'a>(
    tree: &'a Node,
    empty: &'a Node,
    syntax: Syntax,
) -> (Section<'a>, Vec<Section<'a>>) {
    let section = |path: &[&str], name: Option<&str>, body: &'a Node| Section {
        path: path.iter().map(|step| (*step).to_owned()).collect(),
        name: name.map(str::to_owned),
        body,
    };
    let mut vcenters = Vec::new();
    if syntax != Syntax::Ini {
        for (name, body) in tree.entries_of("vcenter") {
            vcenters.push(section(&["vcenter", &name.key_text()], None, body));
        }
        let global = tree.get("global").unwrap_or(empty);
        return (section(&["global"], None, global), vcenters);
    }
    let mut global = section(&["Global"], None, empty);
    for (header, body) in tree.entries() {
        let header = header.key_text();
        let (kind, host) = ini::split_header(&header);
        if kind.eq_ignore_ascii_case("VirtualCenter") {
            vcenters.push(section(&[&header], host, body));
        } else if header.eq_ignore_ascii_case("Global") {
            global = section(&[&header], None, body);
        }
    }
    (global, vcenters)
}

impl Section<'_> {
    /// None if it is empty. Of a key that an ini file repeats, the last value counts.
    fn get(&self, name: &str) -> Option<String> {
        let entries = self.body.entries();
        let (_, value) = entries
            .filter(|(key, _)| key.key_text().eq_ignore_ascii_case(name))
            .last()?;
        let text = value.items().last().unwrap_or(value).text()?;
        (!text.is_empty()).then(|| text.into_owned())
    }

    fn names_a_secret(&self) -> bool {
        let keys = [
            "secretName",
            "secret-name",
            "secretsDirectory",
            "secrets-directory",
        ];
        keys.iter().any(|key| self.get(key).is_some())
    }

    fn change(&self, changes: &mut Json, overrides: Json) {
        let mut place = changes;
        for step in &self.path {
            place = &mut place[step];
        }
        *place = overrides;
    }
}

/// The usual keys are `HOST.username` and `HOST.password`. The reader has a numbered form for a host
/// that cannot be a part of a key, and only there does it keep a value's final newline.
fn add_login(values: &mut Vec<(String, String)>, host: String, user: String, password: String) {
    let is_key = host
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
        && !host.starts_with('.')
        && !host.contains(".username")
        && !host.contains(".password");
    if is_key && !user.ends_with('\n') && !password.ends_with('\n') {
        values.push((format!("{host}.username"), user));
        values.push((format!("{host}.password"), password));
    } else {
        let number = values.len();
        values.push((format!("server_{number}"), host));
        values.push((format!("username_{number}"), user));
        values.push((format!("password_{number}"), password));
    }
}

fn has_password(tree: &Node) -> bool {
    let mut is_found = false;
    tree.walk(&mut |node| {
        for (key, value) in node.entries() {
            let name = key.key_text().to_ascii_lowercase();
            let is_set = value.as_map().is_none() && !value.is_null() && value.as_str() != Some("");
            is_found |= is_set && (name.contains("password") || name.contains("token"));
        }
    });
    is_found
}
