//! Each input runs with 2 GB of address space and 20 seconds of processor time, so that a limit
//! which does not hold fails its test instead of the machine.

use crate::support::{Folder, sketch};

#[track_caller]
fn refused(folder: &Folder, arguments: &str, limit: &str) {
    folder
        .shell(&format!("ulimit -v 2000000; ulimit -t 20; MALLOC_ARENA_MAX=2 RAYON_NUM_THREADS=2 jobsmith {arguments}"))
        .expect(1)
        .mentions(limit);
}

#[test]
fn alias_and_variable_bombs() {
    let folder = Folder::new();
    let levels: String = (1..30)
        .map(|level| {
            format!(
                "l{level}: &l{level} [{}]\n",
                format!("*l{}, ", level - 1).repeat(9)
            )
        })
        .collect();
    refused(
        folder.write("m.yml", format!("l0: &l0 x\n{levels}")),
        "int m.yml",
        "limit of 5000000 nodes",
    );
    refused(
        folder.write(
            "m.yml",
            format!(
                "a: &a {}\nb: [{}]",
                "x".repeat(1 << 20),
                "*a, ".repeat(1000)
            ),
        ),
        "int m.yml",
        "limit of 5000000 nodes",
    );
    folder
        .write("text", "x".repeat(1 << 20))
        .write("m.yml", format!("a: x{}", "((v))".repeat(5000)));
    refused(
        &folder,
        "int m.yml --var-file v=text",
        "limit of 5000000 nodes",
    );
}

#[test]
fn deep_nesting() {
    let folder = Folder::new();
    refused(
        folder.write("m.yml", "[".repeat(100_000)),
        "int m.yml",
        "limit of 255 levels",
    );
    refused(
        folder.write("m.yml", "- ".repeat(100_000)),
        "validate m.yml",
        "limit of 255 levels",
    );
    folder.write("m.yml", "{}").write(
        "ops.yml",
        format!(
            "- {{type: replace, path: '{}', value: 1}}",
            "/a?".repeat(100_000)
        ),
    );
    refused(&folder, "int m.yml -o ops.yml", "limit of 255 levels");
    folder
        .write("m.yml", format!("{}{}", "[".repeat(255), "]".repeat(255)))
        .run("int m.yml")
        .expect(0);
}

#[test]
fn instances_and_addresses() {
    let (folder, manifest) = (Folder::new(), sketch("cloud-provider", "{}"));
    refused(
        folder.write(
            "m.yml",
            manifest.replace("instances: 1", "instances: 9999999999999"),
        ),
        "validate m.yml",
        "limit of 100000 instances",
    );
    refused(
        folder.write(
            "m.yml",
            manifest.clone() + "  networks: [{name: net, static_ips: ['::1 - ffff::']}]",
        ),
        "validate m.yml",
        "limit of 100000 addresses",
    );
    folder.write(
        "cloud.yml",
        "networks: [{name: net, subnets: [{range: 'fd00::/8', gateway: 'fd00::1', reserved: ['fd00:: - fdff::']}]}]",
    );
    folder
        .write("m.yml", manifest + "  networks: [{name: net}]")
        .run("validate m.yml --cloud-config cloud.yml")
        .expect(0);
}

#[test]
fn large_files_and_archive_bombs() {
    let folder = Folder::new();
    refused(&folder, "int /dev/zero", "limit of 64 MiB");
    folder
        .job("j", "", &[("a", "")])
        .write("m.yml", sketch("j", "{}"))
        .shell("head -c 70000000 /dev/zero > r/jobs/j/templates/a.erb")
        .expect(0);
    refused(&folder, "validate m.yml --release r", "limit of 64 MiB");
    crate::releases::tarball(&folder, "bomb", "{name: r}", "z");
    refused(
        &folder,
        "validate m.yml --release bomb.tgz",
        "limit of 64 MiB",
    );
}

#[test]
fn links_and_parent_paths_in_a_job_archive() {
    let folder = Folder::new();
    folder
        .write("m.yml", sketch("j", "{}"))
        .write("release.MF", "name: r")
        .write("j/job.MF", "name: j")
        .write("outside", "");
    let pack = |members: &str| {
        folder
            .shell(&format!(
                "mkdir -p jobs; (cd j; tar -czPf ../jobs/j.tgz job.MF {members}); tar -czf r.tgz release.MF jobs"
            ))
            .expect(0)
    };
    pack("../outside");
    refused(
        &folder,
        "validate m.yml --release r.tgz",
        "leads outside the archive",
    );
    folder.shell("ln -s ../outside j/monit").expect(0);
    pack("monit");
    refused(&folder, "validate m.yml --release r.tgz", "is a link");
}

#[test]
fn templates_that_never_end_or_write_too_much() {
    let folder = Folder::new();
    folder
        .job(
            "j",
            "engine: jinja",
            &[(
                "a",
                "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
            )],
        )
        .write("m.yml", sketch("j", "{}"));
    refused(
        &folder,
        "validate m.yml --release r",
        "limit of 10000000 instructions",
    );
    refused(
        folder.job(
            "j",
            "engine: jinja",
            &[(
                "a",
                "{% for a in range(99999) %}{{ 'x' * 99999 }}{% endfor %}",
            )],
        ),
        "validate m.yml --release r",
        "limit of 64 MiB",
    );
    refused(
        folder.job("j", "", &[("a", "<%= 'x' * 70_000_000 %>")]),
        "validate m.yml --release r",
        "limit of 64 MiB",
    );
}

#[test]
fn deep_jinja_values_and_expressions() {
    let grown = |value: &str| {
        let step = format!("{{% set n.s = {value} %}}");
        "{% set n = namespace(s=[]) %}{% for i in range(50000) %}STEP{% endfor %}{{ n|tojson }}"
            .replace("STEP", &step)
    };
    let tag = |expression: String| format!("{{{{ {expression} }}}}");
    let folder = Folder::new();
    folder.write("m.yml", sketch("j", "{}"));
    for (template, limit) in [
        (grown("[n.s]"), "255 levels"),
        (grown("{'a': n.s}"), "255 levels"),
        (grown("[n]"), "255 levels"),
        (grown("[n.s, n.s]"), "5000000 nodes"),
        (grown("n.s ~ n.s"), "10000000 instructions"),
        (
            "{% set a = 1 %}".to_owned() + &"{% set a = [a] %}".repeat(50_000),
            "255 levels",
        ),
        (tag("1".to_owned() + &" + 1".repeat(100_000)), "10000 parts"),
        (
            tag("'a'".to_owned() + &"|upper".repeat(100_000)),
            "10000 parts",
        ),
        (tag("not ".repeat(100_000) + "1"), "10000 parts"),
        (
            format!("{{% if 0 %}}{}{{% endif %}}", "{% elif 0 %}".repeat(50_000)),
            "10000 parts",
        ),
    ] {
        folder.job(
            "j",
            "engine: jinja",
            &[("a", &template), ("b", "{% include 'a' %}")],
        );
        refused(&folder, "validate m.yml --release r", limit);
    }
    let longest = tag("p('x', 1)".to_owned() + &" + 1".repeat(4_900));
    let ran = folder
        .job("j", "engine: jinja", &[("a", &longest)])
        .run("render m.yml --release r --show a");
    assert_eq!(ran.expect(0).stdout, "4901");
}

#[test]
fn many_job_archives_that_unpack_to_too_much() {
    let folder = Folder::new();
    folder
        .write("m.yml", sketch("j1", "{}"))
        .write("release.MF", "name: r")
        .shell(
            "mkdir jobs; head -c 60000000 /dev/zero > monit; tar -czf jobs/j1.tgz monit; \
         for n in 2 3 4 5; do cp jobs/j1.tgz jobs/j$n.tgz; done; tar -czf r.tgz release.MF jobs",
        )
        .expect(0);
    refused(
        &folder,
        "validate m.yml --release r.tgz",
        "limit of 256 MiB",
    );
}

#[test]
fn a_store_that_could_not_be_read_back() {
    let folder = Folder::new();
    let mut manifest = "variables:\n".to_owned();
    for number in 0..3000 {
        manifest +=
            &format!("- {{name: p{number}, type: password, options: {{length: 1000000}}}}\n");
    }
    folder
        .write("m.yml", manifest)
        .write("s.yml", "old: kept\n");
    refused(&folder, "int m.yml --vars-store s.yml", "limit of 64 MiB");
    assert_eq!(folder.read("s.yml"), "old: kept\n");
}

#[test]
fn a_write_past_the_systems_limit_is_an_error() {
    let folder = Folder::new();
    folder
        .write(
            "m.yml",
            "variables: [{name: p, type: password, options: {length: 9000}}]",
        )
        .write("s.yml", "old: kept\n")
        .shell("ulimit -f 1; jobsmith int m.yml --vars-store s.yml")
        .expect(2)
        .mentions("cannot write s.yml: File too large");
    assert_eq!(folder.read("s.yml"), "old: kept\n");
}

#[test]
fn files_beyond_the_memory_budget_are_still_checked() {
    let folder = Folder::new();
    folder.write(
        "m.yml",
        sketch("j", "{}").replace("instances: 1", "instances: 40"),
    );
    for (spec, template) in [
        (
            "",
            "[<%= spec.index %><%= ',' if spec.index == 38 %>]<%= ' ' * 2_000_000 %>",
        ),
        (
            "engine: jinja",
            "[{{ spec.index }}{% if spec.index == 38 %},{% endif %}]{{ (' ' * 2000000)|safe }}",
        ),
    ] {
        let report = folder
            .job("j", spec, &[("a.json", template)])
            .run("validate m.yml --release r --ignore sketch --format json")
            .json();
        assert_eq!(
            report["diagnostics"][0]["rule"], "output-invalid",
            "{report}"
        );
        assert_eq!(report["summary"]["templates"]["checked"], 2);
    }
}
