use jobsmith::{ErrorKind, Format, Inputs, Severity};

use crate::support::{Folder, sketch};

fn inputs(port: &str) -> Inputs {
    let vsphere = "{user: u, password: ((password)), server: s, datacenter: d, datastore: d, working-dir: w, port: ((port))}";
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
