//! The built-in jobs are embedded, so a new or deleted file under `jobs/` must trigger a build.

fn main() {
    println!("cargo::rerun-if-changed=jobs");
}
