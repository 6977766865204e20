use jobsmith::{
    Action, DiffFormat, DiffInputs, ErrorKind, Format, Goldens, Inputs, LintInputs, Project,
    Severity, Status, TestInputs,
};

use crate::support::{Folder, need_ruby, sketch};

fn inputs(port: &str) -> Inputs {
    let vsphere = "{user: u, password: ((password)), server: s, datacenter: d, datastore: d, \
                   working-dir: w, port: ((port))}";
    Inputs::from_text(
        "m.yml",
        sketch(
            "cloud-provider",
            &format!("{{cloud-provider: {{type: vsphere, vsphere: {vsphere}}}}}"),
        ),
    )
    .var("password", "hunter2")
    .var("port", port)
}

#[test]
fn validate_gives_findings_as_data() {
    let report = jobsmith::validate(&inputs("0")).unwrap();
    let finding = &report.diagnostics()[0];
    assert_eq!(
        (finding.rule(), finding.severity(), finding.property()),
        (
            "property-invalid",
            Severity::Error,
            Some("cloud-provider.vsphere.port")
        )
    );
    assert_eq!((finding.file(), finding.line()), (Some("m.yml"), Some(6)));
    assert!(
        report
            .to_text(Format::Human)
            .ends_with("1 error, 0 warnings, 0 not checked\n")
    );
}

#[test]
fn render_gives_files_or_an_error_with_a_kind() {
    let folder = Folder::new();
    jobsmith::render(&inputs("443"))
        .unwrap()
        .write_jobs_dir(folder.path("jobs"))
        .unwrap();
    assert!(
        folder
            .read("jobs/cloud-provider/config/cloud-provider.ini")
            .contains("password=hunter2\n")
    );
    let kind = |inputs: &Inputs| jobsmith::render(inputs).unwrap_err().kind();
    assert_eq!(
        [
            inputs("0"),
            inputs("443").job("other"),
            Inputs::new("/absent")
        ]
        .each_ref()
        .map(kind),
        [ErrorKind::Invalid, ErrorKind::Usage, ErrorKind::Io]
    );
}

#[test]
fn interpolate_gives_the_text() {
    assert_eq!(
        jobsmith::interpolate(&Inputs::from_text("m.yml", "{b: ((v)), a: ((w))}").var("v", "1.10"))
            .unwrap(),
        "a: ((w))\nb: 1.1\n"
    );
}

#[test]
fn debug_shows_no_value() {
    let (good, bad) = (inputs("443"), inputs("0"));
    let shown = format!(
        "{good:?} {:?} {:?} {:?}",
        jobsmith::render(&good),
        jobsmith::render(&bad),
        jobsmith::validate(&bad)
    );
    assert!(shown.contains("cloud-provider.ini") && !shown.contains("hunter2"));
}

/// A folder with the fixtures, and the absolute path of its demo project. The library and the
/// command line run in different folders, so only absolute paths give equal text.
fn demo() -> (Folder, String) {
    need_ruby();
    let folder = Folder::with_fixtures();
    let path = folder.path("fixtures/demo").display().to_string();
    (folder, path)
}

fn edit(folder: &Folder, file: &str, old: &str, new: &str) {
    let file = format!("fixtures/demo/{file}");
    let text = folder.read(&file);
    assert!(text.contains(old));
    folder.write(&file, text.replace(old, new));
}

#[test]
fn a_project_is_validated_and_rendered_as_by_the_command_line() {
    let folder = Folder::new();
    folder
        .write(
            "a.yml",
            sketch("cloud-provider", "{cloud-provider: {type: gce}}"),
        )
        .write(
            "b.yml",
            sketch(
                "cloud-provider",
                "{cloud-provider: {type: gce, gce: {project-id: ((id)), network-name: k8s}}}",
            ),
        )
        .write(
            "jobsmith.yml",
            "deployments: [{name: a, manifest: a.yml}, {name: b, manifest: b.yml}]",
        );
    let path = folder.path("jobsmith.yml");
    let all = Project::open(&path, None).unwrap();
    assert_eq!(Vec::from_iter(all.deployments()), ["a", "b"]);
    let report = all.validate().unwrap();
    let ran = folder.run(&format!("validate {path:?} --format json"));
    assert_eq!(report.to_text(Format::Json), ran.expect(1).stdout);
    assert_eq!(all.render().unwrap_err().kind(), ErrorKind::Usage);
    assert_eq!(
        Project::open(&path, Some("c")).unwrap_err().kind(),
        ErrorKind::Usage
    );

    let one = Project::open_with(&path, Some("b"), |inputs| inputs.var("id", "hunter2")).unwrap();
    one.render().unwrap().write(folder.path("library")).unwrap();
    folder.run("render -d b -v id=hunter2 --out cli").expect(0);
    assert_eq!(folder.files("library"), folder.files("cli"));
    assert!(
        folder
            .files("cli")
            .values()
            .any(|text| text.contains("hunter2"))
    );
    assert!(!format!("{one:?}").contains("hunter2"));

    std::fs::remove_file(folder.path("a.yml")).unwrap();
    assert_eq!(all.validate().unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn a_diff_has_the_text_of_the_command_line() {
    let (folder, demo) = demo();
    folder.write(
        "scale.yml",
        "- {type: replace, path: /instance_groups/name=web/instances, value: 3}",
    );
    let old = Project::open(&demo, None).unwrap();
    let new = Project::open_with(&demo, None, |inputs| {
        inputs.ops_file(folder.path("scale.yml"))
    });
    let inputs = DiffInputs::new(old.clone(), new.unwrap()).rotate("session_secret");
    let diff = jobsmith::diff(&inputs).unwrap();
    for (format, name) in [
        (DiffFormat::Human, "human"),
        (DiffFormat::Json, "json"),
        (DiffFormat::Markdown, "markdown"),
    ] {
        let flags = format!("--new-ops-file scale.yml --rotate session_secret --format {name}");
        let ran = folder.run(&format!("diff {demo} {flags}")).expect(0);
        assert_eq!(diff.to_text(format), ran.stdout);
    }
    let created = &diff.instances()[2];
    assert_eq!(
        (created.instance(), created.action()),
        ("web/2", Action::Create)
    );
    assert_eq!(Vec::from_iter(created.reasons()), ["instances 2 -> 3"]);
    assert!(!created.loses_disk() && !created.is_errand());

    let same = jobsmith::diff(&DiffInputs::new(old.clone(), old).stand_ins()).unwrap();
    assert!(same.is_empty() && same.is_complete());
}

#[test]
fn a_diff_is_masked_unless_asked_and_its_debug_always_is() {
    let sides = DiffInputs::new(inputs("443"), inputs("443").var("password", "hunter3"));
    let masked = jobsmith::diff(&sides).unwrap();
    assert!(!masked.is_empty() && !masked.to_text(DiffFormat::Json).contains("hunter"));

    let sides = sides.no_redact();
    let shown = jobsmith::diff(&sides).unwrap();
    let file = &shown.files()[0];
    assert_eq!(
        (file.job(), file.status()),
        ("cloud-provider", Status::Updated)
    );
    assert_eq!(file.instances(), ["g/0"]);
    let change = &file.changes()[0];
    assert_eq!(
        (change.key(), change.line()),
        (Some("/Global/password"), None)
    );
    assert_eq!(
        (change.old_text(), change.new_text()),
        (Some("\"hunter2\""), Some("\"hunter3\""))
    );
    assert!(!format!("{sides:?} {shown:?} {change:?}").contains("hunter"));
}

#[test]
fn a_fault_in_a_side_is_a_finding_of_the_diff() {
    let diff = jobsmith::diff(&DiffInputs::new(inputs("443"), inputs("0"))).unwrap();
    assert!(diff.has_errors() && !diff.is_complete());
    assert_eq!(diff.diagnostics()[0].rule(), "property-invalid");
}

#[test]
fn a_test_run_equals_the_command_line_s_and_writes_only_if_asked() {
    let (folder, demo) = demo();
    let golden = folder.path("fixtures/demo/release/spec/golden/web/defaults/config/web.json");
    std::fs::remove_file(&golden).unwrap();
    let cases = TestInputs::new([format!("{demo}/release/spec")]);
    let run = jobsmith::test(&cases.clone().coverage()).unwrap();
    assert!(!run.is_success() && !golden.exists());
    let failed = run.cases().iter().find(|case| !case.passed()).unwrap();
    assert_eq!(failed.title(), "web: defaults");
    assert!(String::from_iter(failed.failures()).contains("has no golden file"));
    assert!(!format!("{run:?}").contains("not-a-secret"));
    let command = format!("CI=1 jobsmith test {demo}/release/spec --coverage --junit run.xml");
    assert_eq!(run.to_text(), folder.shell(&command).expect(1).stdout);
    assert_eq!(run.to_junit().unwrap(), folder.read("run.xml"));

    let cases = cases.filter("defaults").goldens(Goldens::WriteMissing);
    let run = jobsmith::test(&cases).unwrap();
    assert!(run.is_success() && golden.exists());
    assert_eq!(run.cases()[0].written(), [golden]);
    let run = jobsmith::test(&cases.coverage()).unwrap();
    assert!(
        run.coverage_gaps()
            .contains(&"web: no case sets web.port".to_owned())
    );
}

#[test]
fn a_release_is_linted_and_documented_as_by_the_command_line() {
    let (folder, demo) = demo();
    edit(&folder, "release/jobs/web/spec", "web.port", "web.other");
    let release = format!("{demo}/release");
    let report = jobsmith::lint_release(&LintInputs::new(&release)).unwrap();
    let ran = folder
        .run(&format!("release lint {release} --strict"))
        .expect(1);
    assert_eq!(report.to_text(Format::Human), ran.stdout);
    let rule = report.diagnostics()[0].rule();
    let rest = jobsmith::lint_release(&LintInputs::new(&release).ignore(rule)).unwrap();
    assert!(
        rest.diagnostics()
            .iter()
            .all(|finding| finding.rule() != rule)
    );

    let ran = folder.run(&format!("release docs {release}")).expect(0);
    assert_eq!(jobsmith::release_docs(&release).unwrap(), ran.stdout);
}

#[test]
fn the_exported_release_is_the_command_line_s() {
    let folder = Folder::new();
    let name = jobsmith::export_release(folder.path("library"), None).unwrap();
    assert_eq!(name, "cloud-provider");
    folder.run("release export --out cli").expect(0);
    assert_eq!(folder.files("library"), folder.files("cli"));
}

#[test]
fn fixes_are_the_command_line_s_and_wait_for_write() {
    let (folder, demo) = demo();
    let manifest = folder.read("fixtures/demo/manifest.yml");
    edit(
        &folder,
        "manifest.yml",
        "session_secret: ",
        "session-secret: ",
    );
    let fixes = Project::open(&demo, None).unwrap().fixes().unwrap();
    assert_eq!((fixes.titles().count(), fixes.report().errors()), (1, 0));
    let ran = folder.run(&format!("validate {demo} --fix --diff"));
    assert_eq!(fixes.to_text(), ran.stdout);
    assert_ne!(folder.read("fixtures/demo/manifest.yml"), manifest);
    fixes.write().unwrap();
    assert_eq!(folder.read("fixtures/demo/manifest.yml"), manifest);
}

#[test]
fn explanations_are_the_command_line_s() {
    let (folder, demo) = demo();
    let project = Project::open(&demo, None).unwrap();
    for (text, arguments) in [
        (project.explain_job("web", Some("port")), "web port"),
        (
            project.explain_variable("session_secret"),
            "--variable session_secret",
        ),
    ] {
        let ran = folder.run(&format!("explain {arguments} --manifest {demo}"));
        assert_eq!(text.unwrap(), ran.expect(0).stdout);
    }
}

#[test]
fn provider_files_need_a_file_and_a_known_reader() {
    let file = Inputs::from_text("gce.conf", "[Global]\nmultizone = maybe\n");
    assert_eq!(jobsmith::validate(&file).unwrap().errors(), 1);
    let errors = [
        jobsmith::validate_provider_files([]).unwrap_err(),
        jobsmith::validate_provider_files([file.clone().reader("gcp")]).unwrap_err(),
        jobsmith::explain_reader("gcp", None).unwrap_err(),
        Project::of_provider_files([file]).render().unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::Usage, "{error}");
    }
}
