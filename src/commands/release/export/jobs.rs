//! Each built-in job's files as a Director needs them. `erb/NAME.erb` is the ERB copy of
//! `templates/NAME.j2`, and a test checks that both render the same.

use super::schema;
use crate::bosh::release::{BUILT_IN, Job, built_in_text};
use crate::output::generated::FileTexts;
use crate::yaml::{self, Map, Node};

/// A Director's templates cannot share code, so a line `# include FILE` is replaced by that file.
const INCLUDE: &str = "# include ";

pub fn files() -> FileTexts {
    let mut files = FileTexts::new();
    for name in BUILT_IN.job_names() {
        let Some(Ok(job)) = BUILT_IN.job(name) else {
            unreachable!("the built-in jobs are sound")
        };
        for (path, text) in files_of(job) {
            files.insert(format!("jobs/{name}/{path}"), text);
        }
    }
    files
}

fn files_of(job: &Job) -> FileTexts {
    let mut files = FileTexts::new();
    let mut templates = Map::new();
    for (source, destination) in job.spec.entries_of("templates") {
        let erb_name = source.key_text().replace(".j2", ".erb");
        files.insert(format!("templates/{erb_name}"), erb(job, &erb_name));
        templates.insert(erb_name.as_str().into(), destination.clone());
    }
    files.insert("spec".to_owned(), spec(job, templates));
    files.insert("monit".to_owned(), text(job, "monit").to_owned());

    let source = text(job, "properties_schema.json");
    let definitions = built_in_text(&job.name, "erb/definitions.json");
    let schema = schema::for_director(source, definitions);
    files.insert("properties_schema.json".to_owned(), schema);
    files
}

fn spec(job: &Job, templates: Map) -> String {
    let mut spec = job.spec.as_map().cloned().unwrap_or_default();
    spec.shift_remove("engine");
    spec.insert("templates".into(), templates.into());
    spec.insert("packages".into(), Vec::<Node>::new().into());
    yaml::to_string(&spec.into())
}

fn erb(job: &Job, erb_name: &str) -> String {
    let mut whole = String::new();
    for line in text(job, &format!("erb/{erb_name}")).lines() {
        match line.strip_prefix(INCLUDE) {
            Some(shared) => whole.push_str(text(job, &format!("erb/{shared}"))),
            None => whole.push_str(line),
        }
        whole.push('\n');
    }
    whole
}

fn text(job: &Job, file: &str) -> &'static str {
    built_in_text(&job.name, file).expect("a built-in job has every file that it names")
}
