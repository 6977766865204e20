//! Times whole commands on generated inputs, beside Ruby's start-up and, if it is on `PATH`, the
//! bosh CLI.

mod inputs;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{fs, io};

const JOBSMITH: &str = env!("CARGO_BIN_EXE_jobsmith");
const BIG: &str = "--release big -l store.yml";

/// The median time in milliseconds. Each run gets a new `{out}`, so that none finds an earlier
/// one's work.
fn median(root: &Path, program: &str, arguments: &str, runs: usize) -> io::Result<f64> {
    let mut times = Vec::new();
    for _ in 0..runs {
        let scratch = tempfile::tempdir_in(root)?.keep();
        let arguments = arguments
            .split(' ')
            .map(|word| word.replace("{out}", &scratch.join("out").to_string_lossy()));
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(root)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let start = Instant::now();
        if !command.status()?.success() {
            return Err(io::Error::other(format!("{command:?} failed")));
        }
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[runs / 2])
}

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let root = folder.path();
    inputs::generate(root)?;
    median(root, JOBSMITH, "int manifest.yml --vars-store store.yml", 1)?;
    fs::copy(root.join("store.yml"), root.join("full.yml"))?;
    time_commands(root)?;
    time_interpolate(root)
}

fn time_commands(root: &Path) -> io::Result<()> {
    let r = median(root, "ruby", "-rerb -rjson -ryaml -ropenssl -e 1", 21)?;
    println!("R is {r:.0} ms.\n\n| Command | ms | R |\n| --- | ---: | ---: |");
    let commands = [
        (
            "`render`, built-in job, 4 instances",
            "render built-in.yml --out {out}".to_owned(),
            41,
        ),
        (
            "`render`, 3,300 ERB files",
            format!("render manifest.yml {BIG} --out {{out}}"),
            7,
        ),
        (
            "`render`, 33,000 ERB files",
            format!("render manifest-x10.yml {BIG} --out {{out}}"),
            3,
        ),
        ("`validate`", format!("validate manifest.yml {BIG}"), 7),
        (
            "`validate --no-templates`",
            format!("validate manifest.yml {BIG} --no-templates"),
            21,
        ),
        (
            "`diff`",
            format!("diff manifest.yml manifest.yml --new-ops-file change.yml {BIG}"),
            7,
        ),
        ("`test`, 200 ERB cases", "test big/spec".to_owned(), 7),
    ];
    for (name, arguments, runs) in commands {
        let time = median(root, JOBSMITH, &arguments, runs)?;
        println!("| {name} | {time:.1} | {:.2} |", time / r);
    }
    Ok(())
}

fn time_interpolate(root: &Path) -> io::Result<()> {
    println!(
        "\n| `interpolate` | ms | bosh CLI, ms | times faster |\n| --- | ---: | ---: | ---: |"
    );
    let stores = [
        ("no store", "", 21),
        ("full store", " --vars-store full.yml", 5),
        ("fresh store", " --vars-store {out}", 3),
    ];
    for (name, flags, runs) in stores {
        let arguments = format!("int manifest.yml{flags}");
        let ours = median(root, JOBSMITH, &arguments, runs)?;
        match median(root, "bosh", &arguments, runs) {
            Ok(theirs) => {
                let ratio = theirs / ours;
                println!("| {name} | {ours:.1} | {theirs:.0} | {ratio:.1} |");
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                println!("| {name} | {ours:.1} | not on PATH | |");
            }
            Err(cause) => return Err(cause),
        }
    }
    Ok(())
}
