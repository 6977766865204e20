use crate::support::{Folder, sketch};

fn encoded(text: &str, form: &str) -> Vec<u8> {
    let units = || {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .collect::<Vec<u16>>()
    };
    match form {
        "crlf" => text.replace('\n', "\r\n").into(),
        "bom" => format!("\u{feff}{text}").into(),
        "utf-16le" => units().into_iter().flat_map(u16::to_le_bytes).collect(),
        "utf-16be" => units().into_iter().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}

#[test]
fn files_as_people_save_them_give_the_same_result_in_any_locale() {
    let files = [
        ("mön ifest.yml", sketch("j", "\n      text: |\n        é\n        ((word))\n      typo: 1 # jobsmith: ignore unknown-property")),
        ("o ps.yml", "- type: replace\n  path: /instance_groups/0/jobs/0/properties/ütf?\n  value: ß\n".to_owned()),
        ("vars.yml", "word: ñandú\n".to_owned()),
        ("instances.json", "{\"Tables\": [{\"Rows\": [\n{\"instance\": \"g/abc\", \"index\": \"0\"}]}]}\n".to_owned()),
        ("jobsmith.yml", "deployments:\n- manifest: mön ifest.yml\n  ops_files: [o ps.yml]\n  vars_files: [vars.yml]\n  releases: [r]\n  instances: instances.json\n".to_owned()),
    ];
    for form in ["clean", "crlf", "bom", "utf-16le", "utf-16be"] {
        let folder = Folder::new();
        folder.job(
            "j",
            "properties: {text: {}}",
            &[("a", "ç <%= p('text').upcase.inspect %> <%= spec.id %>")],
        );
        files
            .iter()
            .for_each(|(name, text)| _ = folder.write(name, encoded(text, form)));
        for locale in ["C", "C.UTF-8", "tr_TR.ISO-8859-9"] {
            assert_eq!(
                folder
                    .shell(&format!(
                        "LANG={locale} LC_ALL={locale} jobsmith render --show a"
                    ))
                    .expect(0)
                    .stdout,
                "ç \"É\\nÑANDÚ\\n\" abc",
                "{form}"
            );
        }
        assert_eq!(
            folder.findings(""),
            ["unknown-property o ps.yml:2"],
            "{form}"
        );
    }
}

#[test]
fn a_var_file_keeps_its_byte_order_mark_and_says_so() {
    for (form, encoding) in [
        ("bom", "UTF-8"),
        ("utf-16le", "UTF-16LE"),
        ("utf-16be", "UTF-16BE"),
    ] {
        let folder = Folder::new();
        folder.job(
            "j",
            "properties: {text: {}}",
            &[("a", "<%= p('text').bytesize %>")],
        );
        folder
            .write("m.yml", sketch("j", "{text: ((word))}"))
            .write("word.txt", encoded("abc", form));
        for command in [
            "int m.yml",
            "validate m.yml --release r",
            "render m.yml --release r --show a",
        ] {
            let ran = folder.run(&format!("{command} --var-file word=word.txt"));
            ran.mentions(&format!("`word` starts with a {encoding} byte order mark"))
                .mentions("word.txt");
        }
    }
    let folder = Folder::new();
    folder
        .write("m.yml", "((word))")
        .write("word.txt", encoded("abc", "bom"));
    assert_eq!(
        folder
            .run("int m.yml --var-file word=word.txt")
            .expect(0)
            .stdout,
        "\"\\uFEFFabc\"\n"
    );
}

#[test]
fn another_encoding_is_refused_with_its_place() {
    Folder::new()
        .write("m.yml", b"name: a\ntext: caf\xe9\n")
        .run("int m.yml")
        .expect(1)
        .snapshot("latin-1");
}

#[test]
fn text_pasted_from_a_web_page_is_refused_by_its_cause() {
    Folder::new()
        .write("m.yml", "a: 1\nb:\u{a0}2\nc: 3\n")
        .run("int m.yml")
        .expect(1)
        .snapshot("no-break-space");
    Folder::new()
        .write("m.yml", "```yaml\na: 1\n```\n")
        .run("int m.yml")
        .expect(1)
        .snapshot("markdown-fence");
}

#[test]
fn lines_that_end_in_a_lone_cr_are_counted_and_masked() {
    let folder = Folder::new();
    let manifest =
        "# hunter2\rinstance_groups: []\rnmae: hunter2\rtaggs: 1 # jobsmith: ignore unknown-key\r";
    folder.write("m.yml", manifest);
    assert_eq!(folder.findings("m.yml"), ["unknown-key m.yml:3"]);
    folder
        .run("validate m.yml")
        .snapshot("lone-cr")
        .omits("hunter2");
}
