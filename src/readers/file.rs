//! Checks a file that the user gave: a provider file, or Kubernetes objects with some inside.

use std::sync::Arc;

use super::data::{Reader, Syntax};
use super::signs::Words;
use super::{Fault, FaultKind, Readers, ini, objects, placeholders};
use crate::base::source::{Exposure, Source, Span};
use crate::diagnostic::{Diagnostic, Rule, Topic, wording};
use crate::yaml::{self, Dialect, Node, fragment};

/// A file of another syntax has a fault on each line.
const MAX_SYNTAX_FAULTS: usize = 20;

#[derive(Default)]
pub struct CheckedFile {
    pub findings: Vec<Diagnostic>,
    /// How many provider files it is or holds.
    pub provider_files: usize,
    /// The Kubernetes objects that hold none.
    pub skipped_objects: usize,
}

/// What a file is, going by its content.
pub enum Content {
    Objects,
    ProviderFile(Readers),
    Other,
}

impl Content {
    /// `reader` is the one that the user named.
    pub fn of(words: &Words, reader: Option<&Reader>) -> Self {
        if words.has_top_level("apiversion") && words.has_top_level("kind") {
            return Self::Objects;
        }
        let named = reader.map(|reader| words.for_reader(reader));
        named
            .or_else(|| words.readers())
            .map_or(Self::Other, Self::ProviderFile)
    }
}

/// `name` is the file's name in findings, and `label` that in their keys.
pub fn check_provider_file(
    name: &str,
    label: &str,
    bytes: &[u8],
    readers: &Readers,
) -> CheckedFile {
    CheckedFile {
        findings: check_bytes(name, &format!("{label}#"), bytes, readers),
        provider_files: 1,
        skipped_objects: 0,
    }
}

pub fn check_objects(
    name: &str,
    label: &str,
    bytes: &[u8],
    reader: Option<&Reader>,
) -> CheckedFile {
    let mut checked = CheckedFile::default();
    let source = yaml::decode(name, bytes, Exposure::Hidden);
    let documents = match source.and_then(|source| yaml::parse_stream(&source)) {
        Ok(documents) => documents,
        Err(fault) => {
            checked.findings.push(fault);
            return checked;
        }
    };
    for object in documents.iter().flat_map(objects::of_document) {
        let before = checked.provider_files;
        for value in objects::values(object) {
            let Some(bytes) = &value.bytes else {
                let message = format!("{} is not checked, since it is not base64", value.label);
                checked
                    .findings
                    .push(value.node.finding(Rule::NotChecked, message));
                continue;
            };
            if let Some(readers) = readers_of_value(bytes, reader) {
                checked.provider_files += 1;
                let prefix = format!("{label}#/{}", value.label);
                // Azure's loader trims a Secret's value, so a final tab is no fault there.
                let is_trimmed = readers.syntax == Syntax::Yaml;
                let bytes = if is_trimmed {
                    bytes.trim_ascii_end()
                } else {
                    bytes
                };
                for finding in check_bytes(&value.label, &prefix, bytes, &readers) {
                    checked.findings.push(value.relocate(finding));
                }
            }
        }
        checked.skipped_objects += usize::from(checked.provider_files == before);
    }
    checked
}

/// Objects hold all sorts of text, so here even a named reader needs a sign.
fn readers_of_value(bytes: &[u8], reader: Option<&Reader>) -> Option<Readers> {
    let words = Words::of(&encoding_rs::UTF_8.decode(bytes).0);
    let recognised = words.readers();
    let recognised = recognised.filter(|own| own.syntax == Syntax::Yaml || words.has_headers());
    match reader {
        Some(reader) if recognised.is_some() || words.has_header_of(reader) => {
            Some(words.for_reader(reader))
        }
        _ => recognised,
    }
}

/// `prefix` starts the path in each finding's key.
fn check_bytes(name: &str, prefix: &str, bytes: &[u8], readers: &Readers) -> Vec<Diagnostic> {
    let source = match yaml::decode(name, bytes, Exposure::Hidden) {
        Ok(source) => source,
        Err(fault) => return vec![fault.with_rule(Rule::ProviderInvalid)],
    };
    let start = source.span(0..0);
    let message = format!("{name} is checked for {}", readers.phrase());
    let mut findings = vec![Diagnostic::new(Rule::ProviderFile, &start, message)];
    let mut faults = Vec::new();
    let mut unknowns = Vec::new();
    let mut is_partial = false;
    let tree = match readers.syntax {
        Syntax::Ini => {
            findings.extend(refused_encoding(bytes, &start));
            let ini = ini::read(&source);
            is_partial = !ini.is_whole();
            faults = ini.faults;
            faults.truncate(if is_partial {
                MAX_SYNTAX_FAULTS
            } else {
                usize::MAX
            });
            unknowns = ini.template_lines;
            Some(ini.tree)
        }
        Syntax::Yaml => read_yaml(&source, prefix, &mut findings),
    };
    if let Some(tree) = tree.as_ref().map(placeholders::mark) {
        faults.extend(readers.check(&tree, is_partial));
        unknowns.extend(tree.unknowns().into_iter().cloned());
    }
    super::drop_repeats(&mut faults);
    for mut fault in faults {
        // An edit must be made in the text as it was read.
        let is_original = fault
            .at
            .span
            .source()
            .is_some_and(|own| own.id() == source.id());
        fault.fix = fault.fix.filter(|_| is_original);
        findings.push(finding(fault, readers.syntax, prefix));
    }
    findings.extend(not_checked(name, &unknowns));
    findings
}

/// Decoding has dropped the byte order mark, at which gcfg stops.
fn refused_encoding(bytes: &[u8], start: &Span) -> Option<Diagnostic> {
    let (encoding, _) = encoding_rs::Encoding::for_bom(bytes)?;
    let message = format!(
        "the file is {} with a byte order mark, which the reader refuses",
        encoding.name()
    );
    let finding = Diagnostic::new(Rule::ProviderInvalid, start, message);
    Some(finding.with_help("save it as UTF-8 without a byte order mark"))
}

fn read_yaml(source: &Arc<Source>, prefix: &str, findings: &mut Vec<Diagnostic>) -> Option<Node> {
    let mut remarks = Vec::new();
    let tree = yaml::parse(
        &placeholders::without_braces(source),
        Dialect::Go,
        &mut remarks,
    );
    let tree = tree.map_err(|fault| remarks.push(fault)).ok();
    for remark in remarks {
        let rule = match remark.kind() {
            Rule::LimitExceeded => Rule::LimitExceeded,
            Rule::YamlSyntax => Rule::ProviderInvalid,
            _ => Rule::ProviderMisread,
        };
        // The bosh CLI and the readers have the same YAML parser.
        let message = remark
            .message()
            .replace("the bosh CLI", "the reader")
            .replace("BOSH", "the reader");
        let finding = Diagnostic::new(rule, remark.span(), message);
        let finding = finding.with_help(remark.help().unwrap_or("correct the file at this place"));
        findings.push(finding.about(Topic::Path(format!("{prefix}/"))));
    }
    tree
}

fn finding(fault: Fault, syntax: Syntax, prefix: &str) -> Diagnostic {
    let mut names = fault.names();
    if fault.hides_key
        && let Some(last) = names.last_mut()
    {
        fragment::MASK.clone_into(last);
    }
    let subject = match (syntax, &names[..]) {
        (Syntax::Ini, _) if fault.hides_key => "this line".to_owned(),
        (_, []) => "the file".to_owned(),
        (Syntax::Ini, [header]) => format!("`[{header}]`"),
        (Syntax::Ini, [header, key]) if header.is_empty() => format!("`{key}`"),
        (Syntax::Ini, [header, key]) => format!("`{key}` in `[{header}]`"),
        _ => format!("`{}`", names.join(".")),
    };
    let rule = match fault.kind {
        FaultKind::Malformed | FaultKind::Refused => Rule::ProviderInvalid,
        FaultKind::Misread => Rule::ProviderMisread,
        FaultKind::UnknownKey => Rule::UnknownProviderKey,
    };
    let mut finding = fault
        .at
        .finding(rule, format!("{subject} {}", fault.predicate));
    if let Some(help) = fault.help {
        finding = finding.with_help(help);
    }
    finding
        .with_fix(fault.fix)
        .about(Topic::Path(format!("{prefix}/{}", names.join("/"))))
}

fn not_checked(name: &str, unknowns: &[Node]) -> Option<Diagnostic> {
    let first = unknowns.iter().min_by_key(|node| node.span.key())?;
    let count = wording::count(unknowns.len(), "placeholder");
    let note = first.finding(Rule::NotChecked, format!("{count} of {name} not checked"));
    let note = note.with_help("check the file once more after they are filled in");
    Some(note.with_unchecked_count(unknowns.len()))
}
