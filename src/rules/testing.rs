//! Small deployments for the rules' tests. Each function gives the findings as `RULE:LINE`.

use std::fs::File;
use std::path::PathBuf;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::inputs::Inputs;
use crate::test_support::{Folder, findings, generated_store, messages};

pub const NONE: [&str; 0] = [];

pub fn in_manifest(manifest: &str) -> Vec<String> {
    findings(&Inputs::from_text("m.yml", manifest))
}

/// A manifest with no groups, whose other `keys` start on line 1.
pub fn without_groups(keys: &str) -> String {
    format!("{keys}\ninstance_groups: []")
}

/// A manifest with the job `j`, whose other `keys` are on line 4.
pub fn with_job(keys: &str) -> String {
    format!("instance_groups:\n- name: web\n  jobs:\n  - {{name: j, {keys}}}\n")
}

/// The findings when the job `j` has this `spec`.
pub fn against_spec(spec: &str, manifest: &str) -> Vec<String> {
    let folder = Folder::new();
    folder.job("j", spec, &[]);
    findings(&folder.inputs(manifest).no_templates())
}

pub fn with_vars(vars: &str, manifest: &str) -> Vec<String> {
    let folder = Folder::new();
    findings(&Inputs::from_text("m.yml", manifest).vars_file(folder.write("vars.yml", vars)))
}

/// Version 1 of the release `name`, with a job of that name that needs the package `lib`.
pub fn tarball(folder: &Folder, name: &str, fingerprint: &str) -> PathBuf {
    let spec = format!("{{name: {name}, packages: [lib]}}");
    let job = archive(Vec::new(), &[("job.MF", spec.as_bytes()), ("monit", b"")]);
    let manifest = format!(
        "{{name: {name}, version: '1', packages: [{{name: lib, fingerprint: {fingerprint}}}]}}"
    );
    let path = folder.path(&format!("{name}.tgz"));
    let job_path = format!("jobs/{name}.tgz");
    let files = [("release.MF", manifest.as_bytes()), (&job_path, &job)];
    archive(File::create(&path).unwrap(), &files);
    path
}

fn archive<W: std::io::Write>(sink: W, files: &[(&str, &[u8])]) -> W {
    let mut builder = tar::Builder::new(GzEncoder::new(sink, Compression::fast()));
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        builder.append_data(&mut header, name, *content).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

/// The messages of one rule on a group with these jobs, whose templates are Jinja.
pub fn on_a_vm(rule: &str, group_keys: &str, jobs: &[SampleJob<'_>]) -> Vec<String> {
    let folder = Folder::new();
    let mut entries = Vec::new();
    for job in jobs {
        folder.job(job.name, &format!("engine: jinja\n{}", job.spec), job.files);
        folder.write(&format!("r/jobs/{}/monit", job.name), job.monit);
        entries.push(format!(
            "{{name: {}, properties: {{{}}}}}",
            job.name, job.properties
        ));
    }
    let group = format!(
        "{{name: web, jobs: [{}], {group_keys}}}",
        entries.join(", ")
    );
    let inputs = folder.inputs(&format!("name: shop\ninstance_groups: [{group}]"));
    messages(rule, &inputs.var("secret", "HUSH"))
}

#[derive(Clone, Copy, Default)]
pub struct SampleJob<'a> {
    pub name: &'a str,
    pub spec: &'a str,
    pub monit: &'a str,
    pub files: &'a [(&'a str, &'a str)],
    pub properties: &'a str,
}

impl<'a> SampleJob<'a> {
    pub fn named(name: &'a str) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }
}

/// The messages of one rule on a job that gets `properties`, first from these declarations alone,
/// and then from the values that a store generates for them.
pub fn with_certificates(rule: &str, properties: &str) -> [String; 2] {
    const VARIABLES: &str = "
variables:
- {name: ca, type: certificate, options: {is_ca: true, common_name: ca, key_length: 2048}}
- {name: other_ca, type: certificate, options: {is_ca: true, common_name: ca, key_length: 2048}}
- {name: web, type: certificate, options: {ca: ca, alternative_names: [web], key_length: 2048}}
- {name: bare, type: certificate, options: {ca: ca, common_name: a.example, key_length: 2048}}
- {name: user, type: certificate,
   options: {ca: ca, common_name: u, extended_key_usage: [client_auth], key_length: 2048}}";
    static VALUES: LazyLock<String> = LazyLock::new(|| generated_store(VARIABLES));
    let folder = Folder::new();
    let spec = "properties: {tls: {}, signed.cert: {}, signed.key: {}, signed.ca: {description: The CA that signed the certificate}}";
    folder.job("j", spec, &[]);
    let inputs = folder.inputs(&(with_job(&format!("properties: {{{properties}}}")) + VARIABLES));
    let with_values = inputs.clone().vars_file(folder.write("vars.yml", &VALUES));
    [inputs, with_values].map(|inputs| messages(rule, &inputs).concat())
}
