//! Jobs whose spec says `engine: jinja`. `docs/templates.md` says what their templates can use.

mod bounds;
mod context;
mod literals;

use std::collections::HashMap;
use std::sync::Arc;
use std::{io, panic, thread};

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior, Value};

use bounds::LimitError;
use context::{Trace, TraceData, context, to_node};

use super::formats::escape::{self, Syntax};
use super::formats::overrides;
use super::{Collector, Failure, Outcome, Task};
use crate::base::limits;
use crate::bosh::plan::Instance;
use crate::diagnostic::Rule;
use crate::yaml::{self, Node};

type JinjaResult = Result<Value, minijinja::Error>;

/// One of a job's templates, compiled.
struct Compiled<'a> {
    template: Result<minijinja::Template<'a, 'a>, minijinja::Error>,
    /// The outcome, if the template read nothing of its instance and so gives the same on all.
    constant: Option<Arc<Outcome>>,
}

/// Runs on a stack of its own, since minijinja recurses.
pub fn evaluate(collector: &Collector<'_, '_>) {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(bounds::STACK_BYTES);
        match builder.spawn_scoped(scope, || evaluate_here(collector)) {
            Ok(thread) => thread
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause)),
            Err(_) => evaluate_here(collector),
        }
    })
}

fn evaluate_here(collector: &Collector<'_, '_>) {
    let task = &collector.task;
    let mut sources = Vec::new();
    for template in &task.job.templates {
        let source = bounds::guarded(&String::from_utf8_lossy(&template.content), syntax());
        sources.push((template.destination.clone(), source));
    }
    let includable: HashMap<String, Result<String, LimitError>> = sources.iter().cloned().collect();
    let mut environment = environment();
    environment
        .set_loader(move |destination| Ok(includable.get(destination).cloned().transpose()?));
    let mut templates = Vec::new();
    for (name, source) in &sources {
        templates.push(Compiled {
            template: match source {
                Ok(source) => environment.template_from_named_str(name, source),
                Err(limit) => Err((*limit).into()),
            },
            constant: None,
        });
    }

    let links = Node::map(task.links_with_stand_ins());
    for (position, instance) in task.instances.iter().enumerate() {
        let mut row = Vec::new();
        for (template, compiled) in task.job.templates.iter().zip(&mut templates) {
            row.push(if task.runs(template) {
                compiled.outcome(task, &links, instance)
            } else {
                Arc::default()
            });
        }
        collector.add(position, row);
    }
}

impl Compiled<'_> {
    fn outcome(&mut self, task: &Task<'_>, links: &Node, instance: &Instance) -> Arc<Outcome> {
        if let Some(outcome) = &self.constant {
            return Arc::clone(outcome);
        }
        let trace = Trace::default();
        let result = self.render(context(task, links, instance, &trace));
        let TraceData {
            mut outcome,
            omitted,
            read_instance,
            reads,
        } = trace.with(std::mem::take);
        match result {
            Ok(_) if omitted => {}
            Ok(output) => outcome.content = Some(output.into()),
            Err(engine_failure) => {
                outcome.failure = Some(Failure {
                    line: engine_failure.line,
                    literals: literals::of(task.job, engine_failure.line),
                    reads: reads.into_iter().rev().collect(),
                    ..outcome.failure.unwrap_or(*engine_failure)
                });
            }
        }
        outcome.unknown_read.clone_from(&outcome.unresolved);
        let outcome = Arc::new(outcome);
        if !read_instance {
            self.constant = Some(Arc::clone(&outcome));
        }
        outcome
    }

    fn render(&self, context: Value) -> Result<Vec<u8>, Box<Failure>> {
        let template = self.template.as_ref().map_err(failure)?;
        let mut output = LimitedOutput(Vec::new());
        template
            .render_captured_to(context, &mut output)
            .map_err(|error| failure(&error))?;
        Ok(output.0)
    }
}

/// Output that fails at the size limit.
struct LimitedOutput(Vec<u8>);

impl io::Write for LimitedOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.0.len() + bytes.len()) as u64 > limits::FILE_BYTES {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Uses only the error's kind and detail, since minijinja's full message prints the variables.
fn failure(error: &minijinja::Error) -> Failure {
    if let Some(limit) = LimitError::cause_of(error) {
        let line = match limit {
            LimitError::Chain { line } => error.line().or(Some(line)),
            _ => error.line(),
        };
        return Failure {
            line,
            ..Failure::new(Rule::LimitExceeded, limit.to_string())
        };
    }
    let (rule, message) = match (error.kind(), error.detail()) {
        (ErrorKind::OutOfFuel, _) => (
            Rule::LimitExceeded,
            format!(
                "it ran past the limit of {} instructions",
                limits::JINJA_FUEL
            ),
        ),
        (ErrorKind::WriteFailure, _) => return Failure::too_large(),
        (ErrorKind::InvalidOperation, Some(detail)) => (Rule::TemplateFailed, detail.to_owned()),
        (kind, Some(detail)) => (Rule::TemplateFailed, format!("{kind}: {detail}")),
        (kind, None) => (Rule::TemplateFailed, kind.to_string()),
    };
    Failure {
        line: error.line(),
        ..Failure::new(rule, message)
    }
}

fn invalid(why: impl Into<String>) -> minijinja::Error {
    minijinja::Error::new(ErrorKind::InvalidOperation, why.into())
}

fn syntax() -> SyntaxConfig {
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build();
    syntax.expect("the default delimiters are valid")
}

/// `suffix` names the text's syntax. Without a map that has entries, the text stays as it is.
fn overridden(text: String, over: &Value, suffix: &str, ignores_case: Option<bool>) -> JinjaResult {
    let over = to_node(over)?;
    if over.entries().next().is_none() {
        return Ok(Value::from_safe_string(text));
    }
    let syntax = Syntax::of(&format!("file.{suffix}"));
    overrides::apply(&text, &over, syntax, ignores_case.unwrap_or_default())
        .map(Value::from_safe_string)
        .map_err(invalid)
}

fn environment<'s>() -> Environment<'s> {
    let mut environment = Environment::new();
    environment.set_syntax(syntax());
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_fuel(Some(limits::JINJA_FUEL));
    environment.set_debug(false);
    // With any escaping on, a macro's output counts as escaped already.
    environment.set_auto_escape_callback(|_| AutoEscape::Custom("destination".into()));
    environment.set_formatter(|output, state, value| {
        let text = match value.as_str() {
            Some(text) if value.is_safe() => text.to_owned(),
            _ => Syntax::of(state.name())
                .escape(&to_node(value)?)
                .map_err(invalid)?,
        };
        Ok(output.write_str(&text)?)
    });
    environment.add_filter(bounds::FILTER, bounds::bounded);
    environment.add_filter("quoted", |value: Value| -> JinjaResult {
        escape::ini_quoted(&Syntax::Text.escape(&to_node(&value)?).map_err(invalid)?)
            .map(Value::from_safe_string)
            .map_err(invalid)
    });
    environment.add_filter("text", |value: Value| -> JinjaResult {
        let text = Syntax::Text.escape(&to_node(&value)?).map_err(invalid)?;
        Ok(text.into())
    });
    environment.add_filter("yaml", |value: Value| -> JinjaResult {
        Ok(Value::from_safe_string(yaml::to_string(&to_node(&value)?)))
    });
    environment.add_filter("overridden", overridden);
    environment.add_test("matching", |text: String, pattern: &str| {
        regex::Regex::new(&format!("^(?:{pattern})$"))
            .map(|pattern| pattern.is_match(&text))
            .map_err(|_| invalid("the pattern is invalid"))
    });
    environment
}
