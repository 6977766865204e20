//! Generated inputs, shaped like Cloud Foundry: many jobs with many templates, links, and certificates.

use std::fs;
use std::path::Path;

const JOBS: usize = 70;
const GROUPS: usize = 15;
const JOBS_IN_GROUP: usize = 10;
const PROPERTIES: usize = 20;
const CERTIFICATES: usize = 40;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

pub fn generate(root: &Path) -> std::io::Result<()> {
    let write = |name: &str, content: String| {
        fs::create_dir_all(root.join(name).parent().unwrap_or(root))
            .and_then(|()| fs::write(root.join(name), content))
    };
    for job in 0..JOBS {
        write(&format!("big/jobs/job{job}/spec"), spec(job))?;
        write(
            &format!("big/jobs/job{job}/monit"),
            format!("check process job{job}-<%= spec.index %>\n"),
        )?;
        for number in 0..10 {
            write(
                &format!("big/jobs/job{job}/templates/{number}.erb"),
                template(job, number),
            )?;
        }
    }
    let case = |number: usize| {
        let expect = format!("{{values: {{config/0.json: {{/p0: case{number}}}}}}}");
        format!(
            "- {{name: case {number}, properties: {{app: {{p0: case{number}}}}}, expect: {expect}}}"
        )
    };
    write(
        "big/spec/job_spec.yml",
        format!(
            "job: job1\nproperties: {{tls: {{ca: x}}}}\ncases:\n{}",
            lines(200, case)
        ),
    )?;
    write("manifest.yml", manifest(2))?;
    write("manifest-x10.yml", manifest(20))?;
    write(
        "change.yml",
        "- {type: replace, path: /instance_groups/1/jobs/0/properties/app/p0, value: other}\n"
            .into(),
    )?;
    let group = |number: usize| {
        let gce = "{cloud-provider: {type: gce, gce: {project-id: acme, network-name: k8s}}}";
        format!(
            "- {{name: group{number}, instances: 2, jobs: [{{name: cloud-provider, properties: {gce}}}]}}"
        )
    };
    write(
        "built-in.yml",
        format!("instance_groups:\n{}", lines(2, group)),
    )
}

fn spec(job: usize) -> String {
    let link = if job == 0 {
        "provides: [{name: db, type: db}]"
    } else {
        "consumes: [{name: db, type: db}]"
    };
    let templates = lines(10, |number| {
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
    match number % 3 {
        0 => format!("<%= JSON.dump(p('app').merge('job' => {job})) %>\n"),
        1 if number == 1 => {
            "<%= {'id' => spec.id, 'db' => (if_link('db') { |db| break db.address }).to_s[0, 2]}.to_yaml %>".into()
        }
        1 => lines(PROPERTIES, |key| format!("p{key}: <%= p('app.p{key}') %>")),
        _ => "<% if_p('tls.ca') do |ca| -%>\n<%= ca %>\n<% end -%>\n".into(),
    }
}

fn manifest(instances: usize) -> String {
    let job = |job: usize| {
        let settings = lines(PROPERTIES / 2, |number| {
            format!("        p{number}: value-{job}-{number}")
        });
        format!(
            "  - name: job{job}\n    properties:\n      tls: ((tls{}))\n      app:\n{settings}",
            job % CERTIFICATES
        )
    };
    let group = |group: usize| {
        // Only the first group has the job that provides the link.
        let number = |slot: usize| {
            if group + slot == 0 {
                0
            } else {
                1 + (group * JOBS_IN_GROUP + slot) % (JOBS - 1)
            }
        };
        format!(
            "- name: group{group}\n  instances: {instances}\n  jobs:\n{}",
            lines(JOBS_IN_GROUP, |slot| job(number(slot)))
        )
    };
    let leaf = |number: usize| {
        format!(
            "- {{name: tls{number}, type: certificate, options: {{ca: ca, common_name: leaf}}}}"
        )
    };
    let ca = "- {name: ca, type: certificate, options: {is_ca: true, common_name: ca}}";
    format!(
        "instance_groups:\n{}variables:\n{ca}\n{}",
        lines(GROUPS, group),
        lines(CERTIFICATES, leaf)
    )
}
