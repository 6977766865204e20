use crate::support::{Folder, sketch};

/// Packs the release in `r/` as `NAME.tgz`. `pack` is tar's flag for compression.
pub fn tarball(folder: &Folder, name: &str, manifest: &str, pack: &str) {
    folder
        .write("t/release.MF", manifest)
        .write("t/packages/big.tgz", "not an archive");
    let script = format!(
        "set -e
         mkdir -p t/jobs
         for job in $(ls r/jobs); do
           cp -RL r/jobs/$job j; mv j/spec j/job.MF; tar -czf t/jobs/$job.tgz -C j .; rm -r j
         done
         tar -c{pack}f {name}.tgz -C t ./packages ./jobs ./release.MF; rm -r t"
    );
    folder.shell(&script).expect(0);
}

fn deployment(version: &str) -> Folder {
    let folder = Folder::new();
    folder.job(
        "j",
        "packages: [lib]\nproperties: {text: {default: é}}",
        &[("bin/a", "<%= p('text') %> <%= spec.release.version %>")],
    );
    folder.write(
        "m.yml",
        sketch("j", "{}")
            + &format!("    release: r\nreleases: [{{name: r, version: '{version}'}}]\n"),
    );
    folder
}

#[test]
fn a_tarball_gives_the_bytes_of_its_folder() {
    let folder = deployment("1.2");
    folder
        .shell(
            "mv r/jobs/j/templates/bin/a.erb r/shared.erb &&
             ln -s ../../../../shared.erb r/jobs/j/templates/bin/a.erb",
        )
        .expect(0);
    folder
        .run("render m.yml --release r --out folder")
        .expect(0);
    assert_eq!(folder.read("folder/g/0/j/bin/a"), "é 1.2");
    for (pack, packages) in [("z", "packages"), ("", "compiled_packages")] {
        tarball(
            &folder,
            "r",
            &format!("{{name: r, version: '1.2', jobs: [{{name: j}}], {packages}: []}}"),
            pack,
        );
        folder
            .run("render m.yml --release r.tgz --out tarball")
            .expect(0)
            .omits("warning");
        assert_eq!(folder.files("tarball"), folder.files("folder"));
    }
}

#[test]
fn a_folder_of_releases_yields_the_manifests_version() {
    let folder = deployment("1.2");
    folder.shell("mkdir all").expect(0);
    tarball(&folder, "all/new", "{name: r, version: '1.10'}", "z");
    assert_eq!(
        folder.findings("m.yml --releases-dir all"),
        ["release-mismatch m.yml:8"]
    );
    tarball(&folder, "all/old", "{name: r, version: '1.2'}", "z");
    assert_eq!(folder.findings("m.yml --releases-dir all"), [""; 0]);
}

#[test]
fn what_is_no_release_is_refused_by_name() {
    let folder = deployment("1");
    folder.write("text.tgz", "password: hunter2\n".repeat(100));
    folder
        .run("validate m.yml --release text.tgz")
        .expect(1)
        .mentions("text.tgz")
        .omits("hunter2");
    folder
        .run("validate m.yml --release absent")
        .expect(2)
        .mentions("absent");
    tarball(&folder, "r", "{name: r, version: 1}", "z");
    folder
        .shell("head -c 150 r.tgz > cut.tgz; jobsmith validate m.yml --release cut.tgz")
        .expect(1)
        .mentions("release-invalid");
}

#[test]
fn a_schema_has_the_directors_certificate_type() {
    let folder = Folder::new();
    folder.job("j", "properties: {ca: {}}", &[]);
    folder.write(
        "r/jobs/j/properties_schema.json",
        r#"{"$schema": "https://json-schema.org/draft/2020-12/schema",
            "properties": {"ca": {"type": "certificate"}}}"#,
    );
    let certificate = format!(
        "{}/spec/golden/openstack/every-option-and-a-ca/config/openstack-ca.crt",
        crate::support::ROOT
    );
    folder.write("m.yml", sketch("j", "{ca: ((ca))}"));
    assert_eq!(
        folder.findings(&format!("m.yml --release r --var-file 'ca={certificate}'")),
        [""; 0]
    );
    assert_eq!(
        folder.findings("m.yml --release r -v ca=text"),
        ["property-invalid m.yml:6"]
    );
}
