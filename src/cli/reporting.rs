//! How `validate` and `release lint` write a report, and which exit status it leads to.

use clap::{Args, ValueEnum};

use super::Exit;
use super::terminal::{print, print_styled};
use crate::diagnostic::Error;
use crate::output::report::{Format, Report};

#[derive(Args)]
pub struct ReportFlags {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Fail if anything could not be checked
    #[arg(long)]
    require_checked: bool,
    /// How to write the report
    #[arg(long, value_enum, default_value = "human")]
    format: ReportFormat,
}

#[derive(ValueEnum, Clone, Copy)]
enum ReportFormat {
    Human,
    Json,
    Sarif,
    Github,
}

impl ReportFlags {
    pub fn print(&self, report: &Report) -> Result<(), Error> {
        match self.format {
            ReportFormat::Human => print_styled(&report.to_styled_text()),
            ReportFormat::Json => print(report.to_text(Format::Json)),
            ReportFormat::Sarif => print(report.to_text(Format::Sarif)),
            ReportFormat::Github => print(report.to_text(Format::Github)),
        }
    }

    pub fn exit(&self, report: &Report) -> Exit {
        let fails = report.errors() > 0
            || (self.strict && report.warnings() > 0)
            || (self.require_checked && report.not_checked() > 0);
        if fails { Exit::Invalid } else { Exit::Success }
    }
}
