//! PEM blocks that a reader of the file would not find.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;
use x509_cert::der::{AnyRef, Decode};

use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::walk::{FileVisit, OutputRule, ValueVisit};
use crate::yaml;

const BEGIN: &str = "-----BEGIN ";
const END: &str = "-----END ";

/// A shorter block is taken for sample text, which tests and examples often have.
const SHORTEST_BLOCK: usize = 200;

static SHARED_LINE: LazyLock<Regex> =
    LazyLock::new(|| yaml::pattern(r"(?m)^-----END [A-Z ]+-----[ \t]*-----BEGIN "));

pub struct DamagedPem;

impl OutputRule for DamagedPem {
    fn visit_file(&self, file: &FileVisit<'_>, findings: &mut Vec<Diagnostic>) {
        // In any other file, such as JSON, the text may be escaped or indented on purpose.
        if !file.text.trim_start().starts_with(BEGIN) || *file.content == *file.template.content {
            return;
        }
        let Some(damage) = damage(&file.text) else {
            return;
        };
        let mut values = file.values.iter().filter(|value| {
            value.text().contains(BEGIN) && file.text.contains(value.text().trim())
        });
        let damaged = values
            .clone()
            .find_map(|value| Some((value, self::damage(value.text())?)));
        let finding = if let Some((value, damage)) = damaged {
            let message = format!(
                "{} {damage}, so {} cannot be read",
                value.phrase(),
                file.title()
            );
            file.finding_at_value(value, Rule::PemDamaged, message)
                .with_help("paste it again, as a block that starts with `|`")
        } else if let Some(value) = values.find(|value| runs_into_next(value, &file.text)) {
            let message = format!(
                "{} has no final line break, so the next block starts on its last line in {}",
                value.phrase(),
                file.title()
            );
            file.finding_at_value(value, Rule::PemDamaged, message)
                .with_help("end it with a line break: write `|`, not `|-`")
        } else {
            let message = format!("{} {damage}", file.title());
            file.finding_on_text("<%", Rule::PemDamaged, message)
                .with_help("look at how the template joins or indents its values")
        };
        findings.push(finding);
    }
}

fn runs_into_next(value: &ValueVisit<'_>, text: &str) -> bool {
    !value.text().ends_with('\n') && text.contains(&format!("{}{BEGIN}", value.text()))
}

fn damage(text: &str) -> Option<&'static str> {
    if SHARED_LINE.is_match(text) {
        return Some("has two PEM blocks that share a line");
    }
    text.split(BEGIN).skip(1).find_map(damage_of_block)
}

/// `block` starts after BEGIN, and runs up to the next one.
fn damage_of_block(block: &str) -> Option<&'static str> {
    let (label, rest) = block.split_once("-----")?;
    if block.len() < SHORTEST_BLOCK || label.starts_with("PGP") {
        return None;
    }
    let Some((body, after)) = rest.split_once(END) else {
        return Some("has a PEM block with no END line");
    };
    if !body.trim_start_matches([' ', '\t', '\r']).starts_with('\n') {
        return Some("has a PEM block that has lost its line breaks");
    }
    if !body.ends_with('\n') {
        return Some("has a PEM block whose END line does not start a line");
    }
    if !after.starts_with(&format!("{label}-----")) {
        return Some("has a PEM block whose END line does not match its BEGIN line");
    }
    // An encrypted key has headers, and OpenSSH's format is not DER.
    let is_plain_der =
        !body.contains(':') && !label.starts_with("OPENSSH") && !label.starts_with("TRUSTED");
    let bytes = BASE64_STANDARD.decode(body.split_whitespace().collect::<String>());
    if is_plain_der && !bytes.is_ok_and(|der| AnyRef::from_der(&der).is_ok()) {
        return Some("has a PEM block with characters lost or added");
    }
    None
}

#[cfg(test)]
mod tests {
    use crate::bosh::credentials::pem_text;
    use crate::rules::testing::{SampleJob, on_a_vm};

    /// A DER sequence of 300 bytes.
    fn block() -> String {
        pem_text::encode(
            "CERTIFICATE",
            &[&[0x30, 0x82, 1, 44][..], &[7; 300]].concat(),
        )
    }

    fn check(first: &str) -> String {
        let job = SampleJob {
            spec: "properties: {a: {}, b: {}}",
            properties: &format!("a: {first:?}, b: {:?}", block()),
            files: &[("chain.pem", "{{ p('a') }}{{ p('b') }}")],
            ..SampleJob::named("j")
        };
        on_a_vm("pem-damaged", "", &[job]).concat()
    }

    #[test]
    fn whole_blocks_and_placeholders_pass() {
        assert_eq!(check(&block()), "");
        assert_eq!(check(&block().replace('\n', "\r\n")), "");
        assert_eq!(
            check("-----BEGIN CERTIFICATE-----\nsample\n-----END CERTIFICATE-----\n"),
            ""
        );
    }

    #[test]
    fn the_damaged_value_is_blamed() {
        let block = block();
        let third_line = format!("{}\n", block.lines().nth(2).unwrap());
        for (text, expected) in [
            (block.replace('\n', " "), "lost its line breaks"),
            (block.replace('\n', "\\n"), "lost its line breaks"),
            (
                block.replace("\n-----END", "\n  -----END"),
                "does not start a line",
            ),
            (
                block.replace("-----END CERTIFICATE-----", ""),
                "no END line",
            ),
            (block.replacen(&third_line, "", 1), "lost or added"),
        ] {
            let found = check(&text);
            assert!(
                found.starts_with("`a` ") && found.contains(expected),
                "{found}"
            );
        }
    }
}
