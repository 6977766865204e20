//! Mistakes in giving a variable, whose errors must not show it.

use crate::support::Folder;

const SECRET: &str = "Zq9x7";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("m.yml", "name: d\ninstance_groups: []\ntags: {a: ((pw))}\n");
    folder
}

#[test]
fn an_argument_that_may_be_a_secret_is_given_by_position() {
    let folder = folder();
    for (line, position) in [
        ("int m.yml -v pw=two Zq9x7", 5),
        ("int m.yml -v pw=two Zq9x7 more --var-errs", 5),
        ("int -v pw=two Zq9x7", 4),
        ("validate -v pw= Zq9x7 --format json", 4),
        ("render --var=pw=a Zq9x7 --out out", 3),
        ("diff m.yml -v pw=a Zq9x7", 5),
        ("int m.yml -v pw=a -Zq9x7", 5),
        ("int m.yml -v pw=a --Zq9x7", 5),
        ("int m.yml -v pw=a -lZq9x7", 5),
        ("int m.yml -v pw=a -- Zq9x7", 6),
        ("int m.yml -v -Zq9x7", 4),
        ("int m.yml pw=Zq9x7", 3),
        ("int m.yml --var-file pw=two Zq9x7", 5),
        ("validate m.yml -v pw=a --format Zq9x7", 6),
        ("validate m.yml -v pw=a --strict=Zq9x7", 5),
        ("explain cloud-provider -v pw=a Zq9x7", 5),
        ("explain -v pw=a Zq9x7", 4),
        ("schema -v pw=a Zq9x7", 4),
        ("help --var=pw=Zq9x7", 2),
        ("int m.yml -l pw=Zq9x7", 4),
        ("int m.yml -l 'pw: Zq9x7'", 4),
        ("int m.yml -l pw: Zq9x7", 5),
        ("int m.yml -o '---\n- value: Zq9x7'", 4),
    ] {
        let ran = folder.run(line).expect(2).omits("Zq").omits("-Z");
        ran.mentions(&format!("argument {position} "));
    }
}

#[test]
fn a_value_in_place_of_a_path_is_not_quoted() {
    let folder = folder();
    let long = SECRET.repeat(100);
    for value in [SECRET, "'Zq9x7\nZq9x7'", "/Zq9x7/a+b", &long] {
        let ran = folder.run(&format!("int m.yml --var-file pw={value}"));
        ran.expect(2).omits(SECRET).mentions("variable `pw`");
    }
    folder.run("int m.yml -v Zq9x7").expect(2).omits(SECRET);
    let store = folder.run(&format!("int m.yml --vars-store pw={long}"));
    store.expect(2).omits(SECRET);
    for key in ["var_files: {pw: Zq9x7}", "vars_files: ['pw: Zq9x7']"] {
        folder.write(
            "jobsmith.yml",
            format!("deployments: [{{manifest: m.yml, {key}}}]"),
        );
        folder.run("validate").expect(2).omits(SECRET);
    }
}

#[test]
fn plain_mistakes_are_still_named() {
    let folder = folder();
    for (line, named) in [
        ("validate m.yml --strcit", "'--strict'"),
        ("validate m.yml -v pw=a -l m.yml --strcit", "'--strcit'"),
        ("validate m.yml -v pw=a --strcit", "`--strict`"),
        ("validate m.yml --format xml", "'xml'"),
        ("validate m.yml -v pw=a --format xml", "sarif"),
        ("validate -v pw=a absent.yml", "cannot read absent.yml"),
        ("validate m.yml -v pw=a -l absent", "cannot read absent"),
        (
            "validate m.yml --var-file pw=certs/ca.pem",
            "cannot read certs/ca.pem",
        ),
    ] {
        folder.run(line).expect(2).mentions(named);
    }
    folder.run("int -v pw=a m.yml").expect(0);
    folder.run("int -v pw=a -").expect(0);
    folder.run("explain -v pw=a cloud-provider").expect(0);
}

#[test]
fn a_name_that_a_comma_cut_from_a_value_is_never_shown() {
    let folder = folder();
    for rest in ["Zq9x7", "d:Zq9x7", "Zq9x7: e", "Zq9x7,Zq9x7", "Zq9x7.e"] {
        let vars = format!("{{pw: abc,{rest}}}");
        folder.write("v.yml", &vars).write(
            "jobsmith.yml",
            format!("deployments:\n- manifest: m.yml\n  vars: {vars}\n"),
        );
        for inputs in ["m.yml -l v.yml", "m.yml --vars-store v.yml", ""] {
            for command in [
                "validate",
                "validate --format sarif",
                "int --var-errs-unused",
            ] {
                let ran = folder.run(&format!("{command} {inputs}")).omits(SECRET);
                ran.mentions("unused-variable")
                    .mentions("a comma needs quotes");
            }
            folder.run(&format!(
                "validate {inputs} --baseline b.yml --update-baseline"
            ));
            assert!(!folder.read("b.yml").contains(SECRET));
        }
    }
}
