//! Standard output, standard error, and the progress bar.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::progress::Progress;
use crate::commands::without_colour;
use crate::diagnostic::{Diagnostic, Error, ErrorKind, wording};
use crate::output::report::human;

/// A run that ends sooner shows no bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

/// Writes a result byte for byte.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut stream = io::stdout().lock();
    match stream
        .write_all(bytes.as_ref())
        .and_then(|()| stream.flush())
    {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::writing(Path::new("standard output"), &cause))
        }
        _ => Ok(()),
    }
}

/// Writes text whose colour codes are dropped unless the terminal and `NO_COLOR` allow them.
pub fn print_styled(text: &str) -> Result<(), Error> {
    print(for_stream(text, &io::stdout()))
}

/// Colour is stripped in memory, since a stripping stream makes a system call for each piece.
fn for_stream(text: &str, stream: &impl RawStream) -> String {
    if AutoStream::choice(stream) == ColorChoice::Never {
        without_colour(text)
    } else {
        wording::escape_bidi(text)
    }
}

/// If standard error cannot be written, there is nowhere left to say so.
pub fn print_to_stderr(text: &str) {
    let _ = io::stderr().write_all(for_stream(text, &io::stderr()).as_bytes());
}

pub fn report(findings: &[Diagnostic]) {
    print_to_stderr(&human::styled(findings));
}

pub fn report_error(error: &Error) {
    if error.kind() == ErrorKind::Invalid {
        report(error.diagnostics());
    } else {
        print_to_stderr(&format!(
            "error: {}\n",
            wording::printable(&error.to_string())
        ));
    }
}

pub fn with_progress<T>(work: impl FnOnce(Progress<'_>) -> T) -> T {
    let start = Instant::now();
    let is_terminal = io::stderr().is_terminal();
    let bar = OnceLock::new();
    work(&|stage, done, total| {
        if is_terminal && start.elapsed() > PROGRESS_DELAY {
            let bar = bar.get_or_init(new_bar);
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(stage);
        }
    })
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}");
    ProgressBar::new(0)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}
