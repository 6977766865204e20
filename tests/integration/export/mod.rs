//! `release export`: its folder, and its ERB beside the built-in jobs' Jinja.

mod folder;
mod random_values;
mod same_output;

use crate::support::{Folder, need_ruby};

/// A folder with the fixtures, and the exported release in `release/`.
fn exported() -> Folder {
    need_ruby();
    let folder = Folder::with_fixtures();
    folder.run("release export --out release").expect(0);
    folder
}

/// Renders with the built-in jobs and with `release`, and gives the number of files compared.
#[track_caller]
fn assert_same_files(folder: &Folder, inputs: &str, release: &str) -> usize {
    folder.shell("rm -rf jinja erb").expect(0);
    folder
        .run(&format!("render {inputs} --out jinja"))
        .expect(0);
    folder
        .run(&format!("render {inputs} --release {release} --out erb"))
        .expect(0);
    let mut of_erb = folder.files("erb");
    let of_jinja = folder.files("jinja");
    for (path, text) in &of_jinja {
        assert_eq!(of_erb.remove(path).as_ref(), Some(text), "{path}");
    }
    // A Director writes every file, so one that Jinja omits must say nothing.
    let bare_drop_in = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";
    for (path, text) in of_erb {
        let blank = if path.contains("/provider-id/") {
            bare_drop_in
        } else {
            ""
        };
        assert_eq!(text, blank, "{path}");
    }
    of_jinja.len()
}
