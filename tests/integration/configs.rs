//! Manifests and configs as operators keep them.

use crate::support::Folder;

#[test]
fn a_key_is_no_finding_while_an_anchor_in_it_is_used() {
    let folder = Folder::new();
    for (alias, expected) in [("*size", &[][..]), ("*sizes", &["unknown-key m.yml:1"])] {
        let manifest = format!(
            "meta: {{vm: [&size small]}}\ntags: {{a: &sizes x, b: {alias}}}\ninstance_groups: []"
        );
        assert_eq!(folder.write("m.yml", manifest).findings("m.yml"), expected);
    }
}
