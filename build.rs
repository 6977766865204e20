//! `jobs/` and `readers/` are embedded, so a new or deleted file there must trigger a build.

fn main() {
    println!("cargo::rerun-if-changed=jobs");
    println!("cargo::rerun-if-changed=readers");
}
