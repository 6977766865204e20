//! Generated inputs, shaped like Cloud Foundry: many jobs with many templates, links, and
//! certificates.

use std::path::Path;
use std::{fs, io};

const JOBS: usize = 70;
const GROUPS: usize = 15;
const JOBS_IN_GROUP: usize = 10;
const TEMPLATES: usize = 10;
const PROPERTIES: usize = 20;
const CERTIFICATES: usize = 40;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

pub fn generate(root: &Path) -> io::Result<()> {
    for job in 0..JOBS {
        let folder = root.join(format!("big/jobs/job{job}"));
        fs::create_dir_all(folder.join("templates"))?;
        fs::write(folder.join("spec"), spec(job))?;
        let monit = format!("check process job{job}-<%= spec.index %>\n");
        fs::write(folder.join("monit"), monit)?;
        for number in 0..TEMPLATES {
            let path = folder.join(format!("templates/{number}.erb"));
            fs::write(path, template(job, number))?;
        }
    }
    let cases = lines(200, case);
    fs::create_dir_all(root.join("big/spec"))?;
    fs::write(
        root.join("big/spec/job_spec.yml"),
        format!("job: job1\nproperties: {{tls: {{ca: x}}}}\ncases:\n{cases}"),
    )?;
    fs::write(root.join("manifest.yml"), manifest(2))?;
    fs::write(root.join("manifest-x10.yml"), manifest(20))?;
    fs::write(
        root.join("change.yml"),
        "- {type: replace, path: /instance_groups/1/jobs/0/properties/app/p0, value: other}\n",
    )?;
    let groups = lines(2, built_in_group);
    fs::write(
        root.join("built-in.yml"),
        format!("instance_groups:\n{groups}"),
    )
}

fn case(number: usize) -> String {
    let properties = format!("{{app: {{p0: case{number}}}}}");
    let expect = format!("{{values: {{config/0.json: {{/p0: case{number}}}}}}}");
    format!("- {{name: case {number}, properties: {properties}, expect: {expect}}}")
}

fn built_in_group(number: usize) -> String {
    let gce = "{cloud-provider: {type: gce, gce: {project-id: acme, network-name: k8s}}}";
    let job = format!("{{name: cloud-provider, properties: {gce}}}");
    format!("- {{name: group{number}, instances: 2, jobs: [{job}]}}")
}

fn spec(job: usize) -> String {
    let link = if job == 0 {
        "provides: [{name: db, type: db}]"
    } else {
        "consumes: [{name: db, type: db}]"
    };
    let templates = lines(TEMPLATES, |number| {
        format!(
            "  {number}.erb: config/{number}.{}",
            ["json", "yml", "txt"][number % 3]
        )
    });
    let properties = lines(PROPERTIES, |number| {
        format!("  app.p{number}: {{description: A setting., default: {number}}}")
    });
    format!("name: job{job}\n{link}\ntemplates:\n{templates}properties:\n  tls: {{}}\n{properties}")
}

fn template(job: usize, number: usize) -> String {
    if number == 1 {
        let db = "(if_link('db') { |db| break db.address }).to_s[0, 2]";
        return format!("<%= {{'id' => spec.id, 'db' => {db}}}.to_yaml %>");
    }
    match number % 3 {
        0 => format!("<%= JSON.dump(p('app').merge('job' => {job})) %>\n"),
        1 => lines(PROPERTIES, |key| format!("p{key}: <%= p('app.p{key}') %>")),
        _ => "<% if_p('tls.ca') do |ca| -%>\n<%= ca %>\n<% end -%>\n".into(),
    }
}

fn manifest(instances: usize) -> String {
    let groups = lines(GROUPS, |number| group(number, instances));
    let ca = "- {name: ca, type: certificate, options: {is_ca: true, common_name: ca}}";
    let leaves = lines(CERTIFICATES, leaf_certificate);
    format!("instance_groups:\n{groups}variables:\n{ca}\n{leaves}")
}

fn group(number: usize, instances: usize) -> String {
    let jobs = lines(JOBS_IN_GROUP, |slot| job_entry(job_in(number, slot)));
    format!("- name: group{number}\n  instances: {instances}\n  jobs:\n{jobs}")
}

/// Only the first group has job 0, which provides the link.
fn job_in(group: usize, slot: usize) -> usize {
    if group + slot == 0 {
        0
    } else {
        1 + (group * JOBS_IN_GROUP + slot) % (JOBS - 1)
    }
}

fn job_entry(job: usize) -> String {
    let settings = lines(PROPERTIES / 2, |number| {
        format!("        p{number}: value-{job}-{number}")
    });
    format!(
        "  - name: job{job}\n    properties:\n      tls: ((tls{}))\n      app:\n{settings}",
        job % CERTIFICATES
    )
}

fn leaf_certificate(number: usize) -> String {
    format!("- {{name: tls{number}, type: certificate, options: {{ca: ca, common_name: leaf}}}}")
}
