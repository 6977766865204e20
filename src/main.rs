//! The `jobsmith` command.

fn main() -> std::process::ExitCode {
    jobsmith::cli::main()
}
