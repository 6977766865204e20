//! Variables from the output of `credhub export`.

use jobsmith::Inputs;

use crate::support::{Folder, ROOT, sketch};

const EXPORT: &str = "\
credentials:
- {name: /Lab/shop/db/Password, type: password, value: PlumOld4417}
- {name: /lab/shop/pin, type: password, value: '0123'}
- {name: /lab/shop/spare, type: value, value: unused}
- {name: /lab/db/db/password, type: password, value: PearOwn5528}
- {name: /shared/ca, type: certificate, value: {ca: root, certificate: ca-text, private_key: k}}
- {name: /lab/shop/tls, type: certificate, value: {ca_name: /shared/ca, certificate: leaf}}
- {name: /lab/shop/far, type: certificate, value: {ca_name: /far/ca, certificate: far-leaf}}
- {name: /lab/shop/admin, type: user, value: {username: u, password: p}}
- {name: /lab/shop/ssh, type: ssh, value: {public_key: ssh-rsa YWJj me}}
";

/// The deployment `shop`, whose one job prints `secret`.
fn shop(secret: &str) -> Folder {
    let folder = Folder::new();
    let manifest = sketch("app", &format!("{{secret: {secret}}}"));
    folder
        .job(
            "app",
            "properties: {secret: {}}",
            &[("f", "<%= p('secret') %>")],
        )
        .write("m.yml", format!("name: shop\n{manifest}"))
        .write("e.yml", EXPORT);
    folder
}

fn interpolated(secret: &str, flags: &str) -> String {
    let path = "/instance_groups/0/jobs/0/properties/secret";
    let command = format!("int m.yml --credhub-export e.yml --path {path} {flags}");
    shop(secret).run(&command).expect(0).expect_no_stderr()
}

#[test]
fn values_are_those_that_the_director_would_get() {
    assert_eq!(interpolated("((DB/password))", ""), "PlumOld4417\n");
    assert_eq!(interpolated("[((pin))]", ""), "- \"0123\"\n");
    assert_eq!(
        interpolated("((tls))", ""),
        "ca: ca-text\ncertificate: leaf\n"
    );
    assert_eq!(
        interpolated("((ssh.public_key_fingerprint))", ""),
        "ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0\n"
    );
    let through = "-v 'a=((/shared/ca.certificate))' --var-errs --var-errs-unused";
    assert_eq!(interpolated("((a))", through), "ca-text\n");
    assert_eq!(interpolated("((pin))", "-v pin=mine"), "mine\n");
}

#[test]
fn json_is_read_and_the_name_may_come_from_a_variable() {
    let json = r#"{"Credentials":[{"Name":"/lab/x-shop/a","Type":"value","Value":"yes"}]}"#;
    let folder = Folder::new();
    folder
        .write("e.json", json)
        .write("m.yml", "name: ((env))-shop\na: ((a))");
    let inputs = Inputs::new(folder.path("m.yml")).credhub_export(folder.path("e.json"));
    let text = jobsmith::interpolate(&inputs.var("env", "x").director("LAB")).unwrap();
    assert_eq!(text, "a: \"yes\"\nname: x-shop\n");
    let nameless = folder.run("int m.yml --credhub-export e.json");
    nameless.expect(0).mentions("whose name is unknown");
}

#[test]
fn a_part_that_the_export_lacks_is_unknown_and_no_error() {
    let folder = shop("[((far.certificate)), x((far.ca)), ((admin))]");
    let flags = "m.yml --release r --credhub-export e.yml";
    assert_eq!(folder.findings(flags), Vec::<String>::new());
    let checked = folder.run(&format!("validate {flags}")).expect(0);
    checked.snapshot("validate-with-a-missing-part");
    let rendered = folder.run(&format!("render {flags} --show f")).expect(1);
    rendered
        .snapshot("render-with-a-missing-part")
        .omits("has no value");
    assert_eq!(
        interpolated("((far.certificate))", "--var-errs"),
        "far-leaf\n"
    );
}

#[test]
fn the_store_wins_and_gets_nothing_that_an_export_has() {
    let folder = shop("x");
    let declared = "variables: [{name: pin, type: password}, {name: new, type: password}]";
    folder
        .write(
            "m.yml",
            format!("name: shop\na: [((pin)), ((spare))]\n{declared}"),
        )
        .write("store.yml", "spare: stored\n");
    let ran = folder.run("int m.yml --credhub-export e.yml --vars-store store.yml --path /a");
    assert_eq!(ran.expect(0).stdout, "- \"0123\"\n- stored\n");
    let store = folder.read("store.yml");
    assert!(store.contains("new: ") && !store.contains("pin"));
}

#[test]
fn a_director_is_asked_for_and_never_exchanged() {
    let folder = shop("((pin))");
    folder.write(
        "p.yml",
        "credentials: [{name: /prod/shop/pin, type: value, value: live}]",
    );
    let both = "int m.yml --credhub-export e.yml --credhub-export p.yml";
    folder
        .run(both)
        .expect(2)
        .mentions("`Lab`, `prod`")
        .mentions("--director");
    folder
        .run(&format!("{both} --director prod"))
        .expect(0)
        .mentions("secret: live");

    folder.write(
        "jobsmith.yml",
        "defaults: {manifest: m.yml, credhub_exports: [e.yml]}\n\
         deployments: [{name: a, director: lab}, {name: b, director: production}]",
    );
    folder.run("int --deployment a").expect(0).mentions("0123");
    let other = folder.run("int --deployment b").expect(0).omits("0123");
    other
        .mentions("nothing for this deployment on `production`")
        .mentions("on `Lab`");
    folder
        .run("int --deployment b --director lab")
        .expect(0)
        .mentions("0123");
    folder
        .run("validate --director lab")
        .expect(2)
        .mentions("--deployment");
}

#[test]
fn a_provider_takes_its_own_values_from_the_same_export() {
    let folder = shop("x");
    let provides = "provides: [{name: db, type: db, properties: [pw]}]\nproperties: {pw: {}}";
    let template = [("f", "<%= link('db').p('pw') %>")];
    let provider = sketch(
        "db",
        "{pw: ((db/password))}\n    provides: {db: {shared: true}}",
    );
    let consumer = sketch("web", "{}\n    consumes: {db: {from: db, deployment: db}}");
    folder
        .job("db", provides, &[])
        .job("web", "consumes: [{name: db, type: db}]", &template)
        .write("db.yml", format!("name: db\n{provider}"))
        .write("m.yml", format!("name: shop\n{consumer}"))
        .write(
            "jobsmith.yml",
            "deployments: [{manifest: db.yml}, {manifest: m.yml}]",
        );
    let flags = "--deployment m.yml --release r --credhub-export e.yml -v db/password=shops";
    let ran = folder.run(&format!("render {flags} --show f"));
    assert_eq!(ran.expect(0).stdout, "PearOwn5528");
}

#[test]
fn rules_and_masking_see_the_values_that_are_used() {
    let expired = std::fs::read_to_string(format!("{ROOT}/fixtures/expired.pem")).unwrap();
    let folder = shop("[((old)), ((db/password))]");
    let mut export = EXPORT.to_owned();
    for name in ["old", "older"] {
        export += &format!("- {{name: /lab/shop/{name}, type: value, value: {expired:?}}}\n");
    }
    let signed = "variables: [{name: new, type: certificate, options: {ca: tls, common_name: n}}]";
    folder
        .write("e.yml", export)
        .write("m.yml", folder.read("m.yml") + signed)
        .write("n.yml", folder.read("m.yml").replace("db/password", "pin"));
    let flags = "--release r --credhub-export e.yml";
    let found = folder.findings(&format!("m.yml {flags}"));
    assert_eq!(found, ["certificate-expired e.yml:11"]);
    let diff = folder.run(&format!("diff m.yml n.yml {flags}")).expect(0);
    diff.snapshot("diff-of-exported-values").omits("PlumOld");
}

#[test]
fn a_malformed_export_is_reported_at_its_line_without_a_value() {
    let folder = shop("x");
    for entry in [
        "Zq9x7",
        "{name: /a, value: Zq9x7}",
        "{name: [Zq9x7], type: value, value: a}",
        "{name: /a, type: password, value: {Zq9x7: a}}",
        "{name: /a, type: rsa, value: Zq9x7}",
        "{name: /a, type: value, value: *Zq9x7}",
    ] {
        folder.write("e.yml", format!("credentials:\n- {entry}\n"));
        let flags = "m.yml --credhub-export e.yml";
        assert_eq!(folder.findings(flags), ["file-invalid e.yml:2"], "{entry}");
        folder.run(&format!("int {flags}")).expect(1).omits("Zq9x7");
    }
}

#[test]
fn the_director_retypes_nothing_that_it_fetches() {
    let folder = shop("[((ports)), ((through)), '1,((pin))', ((given))]");
    let ports = "- {name: /lab/shop/ports, type: value, value: '80,443'}";
    folder.write("e.yml", EXPORT.replace("0123", "123") + ports);
    let flags = "--release r --credhub-export e.yml -v 'through=((ports))' -v given=80,443";
    let ran = folder.run(&format!("render m.yml {flags} --show f"));
    assert_eq!(ran.stdout, r#"["80,443", "80,443", "1,123", 80443]"#);
}
