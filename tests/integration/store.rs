use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use serde_json::{Map, Value};

use crate::owners::{another_owner, is_root, owner_and_mode, run_as_other_user};
use crate::support::{Folder, eventually};

fn passwords(prefix: &str, count: usize) -> String {
    format!(
        "variables:\n{}",
        (0..count)
            .map(|number| format!("- {{name: {prefix}{number}, type: password}}\n"))
            .collect::<String>()
    )
}

fn store(folder: &Folder) -> Map<String, Value> {
    serde_yaml::from_str(&folder.read("secrets/store.yml")).unwrap()
}

#[test]
fn generated_values_pass_openssl_and_ssh_keygen() {
    let folder = Folder::new();
    folder.write(
        "m.yml",
        "variables:
- {name: root, type: certificate, options: {is_ca: true, common_name: root, key_length: 2048}}
- {name: mid, type: certificate, options: {is_ca: true, ca: root, common_name: mid, key_length: 2048}}
- {name: leaf, type: certificate, options: {ca: mid, common_name: web, alternative_names: [web.example, 10.0.0.1], key_length: 2048}}
- {name: login, type: ssh}
- {name: pair, type: rsa}",
    );
    folder.run("int m.yml --vars-store store.yml").expect(0);
    assert_eq!(
        folder
            .path("store.yml")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
    let script = r#"set -e; get() { jobsmith int store.yml --path "/$1"; }
        get root/certificate > root.pem; get leaf/ca > mid.pem; get leaf/certificate > leaf.pem; get login/public_key > login.pub
        openssl verify -CAfile root.pem -untrusted mid.pem -purpose sslserver -verify_hostname web.example -verify_ip 10.0.0.1 leaf.pem
        [ "$(get leaf/private_key | openssl pkey -pubout)" = "$(openssl x509 -in leaf.pem -noout -pubkey)" ]
        [ "$(get pair/private_key | openssl pkey -pubout)" = "$(get pair/public_key)" ]
        ssh-keygen -l -E md5 -f login.pub | grep "^2048 MD5:$(get login/public_key_fingerprint) ""#;
    folder.shell(script).expect(0).mentions("leaf.pem: OK");

    let before = folder.read("store.yml");
    folder.run("int m.yml --vars-store store.yml").expect(0);
    assert_eq!(folder.read("store.yml"), before);

    folder.write(
        "use.yml",
        "tls: {cert: ((leaf.certificate)), key: ((mid.private_key))}\ninstance_groups: []",
    );
    assert!(
        folder
            .findings("use.yml --vars-store store.yml")
            .contains(&"key-mismatch use.yml:1".to_owned())
    );
}

#[test]
fn only_interpolate_writes_the_store() {
    let folder = Folder::new();
    folder
        .write("m.yml", passwords("p", 1) + "instance_groups: []")
        .run("validate m.yml --vars-store store.yml")
        .expect(0);
    assert!(!folder.path("store.yml").exists());
}

#[test]
fn a_failure_keeps_what_was_there_and_what_was_generated() {
    let folder = Folder::new();
    folder.write("secrets/store.yml", "old: kept\n").write(
        "m.yml",
        passwords("p", 1) + "- {name: bad, type: certificate}\n",
    );
    folder
        .run("int m.yml --vars-store secrets/store.yml")
        .expect(1)
        .mentions("m.yml:3");
    assert_eq!(store(&folder).keys().collect::<Vec<_>>(), ["old", "p0"]);
}

#[test]
fn a_write_that_fails_midway_loses_nothing() {
    let folder = Folder::new();
    folder
        .write("secrets/store.yml", "old: kept\n")
        .write("m.yml", passwords("p", 500));
    folder
        .shell("trap '' XFSZ; ulimit -f 4; jobsmith int m.yml --vars-store secrets/store.yml")
        .expect(2)
        .mentions("cannot write");
    assert_eq!(
        folder.files("secrets").into_values().collect::<Vec<_>>(),
        ["old: kept\n"]
    );
}

#[test]
fn runs_at_once_keep_each_others_values_and_agree_on_shared_ones() {
    let folder = Folder::new();
    let start = |number: usize| {
        folder.write(
            &format!("{number}.yml"),
            passwords(&format!("run{number}_"), 20)
                + "- {name: shared, type: password}\nout: ((shared))",
        );
        folder
            .command(&format!(
                "int {number}.yml --vars-store secrets/store.yml --path /out"
            ))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let runs: Vec<_> = (0..8).map(start).collect();
    let printed: Vec<Vec<u8>> = runs
        .into_iter()
        .map(|run| run.wait_with_output().unwrap().stdout)
        .collect();
    let store = store(&folder);
    assert_eq!(store.len(), 8 * 20 + 1);
    assert!(
        printed
            .iter()
            .all(|text| text.trim_ascii() == store["shared"].as_str().unwrap().as_bytes())
    );
}

#[test]
fn a_kill_at_any_moment_loses_no_value_and_leaves_no_copy() {
    let (folder, mut rng) = (Folder::new(), rand::rngs::ChaCha8Rng::seed_from_u64(1));
    let arguments = "int m.yml --vars-store secrets/store.yml";
    let start = Instant::now();
    folder
        .write("m.yml", passwords("first", 200))
        .run(arguments)
        .expect(0);
    let (whole_run, first) = (start.elapsed(), folder.read("secrets/store.yml"));
    let before = store(&folder);
    folder.write("m.yml", passwords("second", 200));
    for _ in 0..100 {
        let mut run = folder
            .write("secrets/store.yml", &first)
            .command(arguments)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole_run.mul_f64(rng.random_range(0.0..1.5)));
        run.kill().unwrap();
        run.wait().unwrap();
        let after = store(&folder);
        assert!(
            [200, 400].contains(&after.len())
                && before
                    .iter()
                    .all(|(name, value)| after.get(name) == Some(value))
        );
        eventually(|| folder.files("secrets").len() == 1);
    }
}

#[test]
fn a_store_keeps_its_owner_group_and_mode() {
    let folder = Folder::new();
    let owner = another_owner();
    folder
        .write("secrets/store.yml", "old: kept\n")
        .write("m.yml", passwords("p", 1))
        .shell(&format!(
            "chown {owner} secrets/store.yml && chmod 640 secrets/store.yml &&
             jobsmith int m.yml --vars-store secrets/store.yml"
        ))
        .expect(0);
    assert_eq!(store(&folder).len(), 2);
    assert_eq!(
        owner_and_mode(&folder, "secrets/store.yml"),
        format!("{owner} 640")
    );

    if is_root() {
        let script = "chown 4000:4001 secrets/store.yml; chown 4000 secrets";
        folder.write("m.yml", passwords("q", 1));
        folder.shell(script).expect(0);
        run_as_other_user(&folder, "int m.yml --vars-store secrets/store.yml")
            .expect(2)
            .mentions("secrets/store.yml: it belongs to group 4001");
        assert_eq!(store(&folder).len(), 2);
    }
}

#[test]
fn a_symlink_to_a_store_stays_whether_or_not_the_store_exists() {
    let folder = Folder::new();
    folder
        .shell("mkdir env && ln -s ../secrets/store.yml env/hop && ln -s hop env/creds.yml")
        .expect(0);
    for count in [1, 2] {
        folder
            .write("m.yml", passwords("p", count))
            .run("int m.yml --vars-store env/creds.yml")
            .expect(0);
        assert_eq!(store(&folder).len(), count);
        assert!(folder.path("env/creds.yml").is_symlink() && folder.path("env/hop").is_symlink());
        assert!(owner_and_mode(&folder, "secrets/store.yml").ends_with(" 600"));
    }
}

#[test]
fn a_baseline_keeps_its_symlink_and_owner_like_a_store() {
    let folder = Folder::new();
    let owner = another_owner();
    let update = "jobsmith validate m.yml --baseline link.yml --update-baseline";
    folder
        .write("m.yml", "instance_groups: []")
        .shell(&format!(
            "ln -s real.yml link.yml && {update} && echo '# old' >> real.yml &&
             chown {owner} real.yml && chmod 660 real.yml && {update}"
        ))
        .expect(0);
    assert!(folder.path("link.yml").is_symlink());
    assert!(!folder.read("real.yml").contains("# old"));
    assert_eq!(owner_and_mode(&folder, "real.yml"), format!("{owner} 660"));
}
