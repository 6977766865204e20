use std::process::Stdio;

use crate::support::{Folder, Ran, eventually, sketch};

fn with_template(template: &str) -> Folder {
    let folder = Folder::new();
    folder
        .job(
            "j",
            "properties: {list: {default: [1]}, text: {}}",
            &[("a", template), ("b", "<%= p('list') %>")],
        )
        .write("m.yml", sketch("j", "{text: ((text))}"));
    folder
}

#[test]
fn the_demo_renders_with_links_and_addresses() {
    crate::support::need_ruby();
    let folder = Folder::with_fixtures();
    folder
        .run("render fixtures/demo -v session_secret=s --out out")
        .expect(0);
    let config: serde_json::Value =
        serde_json::from_str(&folder.read("out/web/1/web/config/web.json")).unwrap();
    assert_eq!(
        config,
        serde_json::json!({
            "listen": "10.0.2.2:8080",
            "session_secret": "s",
            "database": {"hosts": ["10.0.1.2"], "port": 5432},
        })
    );
}

#[test]
fn without_ruby_one_line_says_how_to_get_it() {
    let ran = with_template("<%= 1 %>")
        .run("render m.yml --release r -v text=t --out out --ruby /absent/ruby")
        .expect(2)
        .mentions("apt-get install ruby");
    assert_eq!(ran.stderr.lines().count(), 1);
}

#[test]
fn a_template_that_exits_or_crashes_fails_alone() {
    for code in [
        "exit",
        "exit!",
        "abort 'no'",
        "Process.kill(:KILL, Process.pid)",
        "def f = f; f",
        "if",
        "Process.kill(:SEGV, Process.pid); sleep",
    ] {
        let folder = with_template(&format!("<% {code} %>"));
        assert_eq!(
            folder.findings("m.yml --release r -v text=t"),
            ["template-failed m.yml:5"],
            "{code}"
        );
        assert_eq!(
            folder
                .run("render m.yml --release r -v text=t --show b")
                .expect(0)
                .stdout,
            "[1]"
        );
    }
}

#[test]
fn printing_reaches_neither_the_file_nor_the_terminal() {
    let ran = with_template("<% puts 'noise'; warn 'noise'; STDOUT.write 'noise' %>ok")
        .run("render m.yml --release r -v text=t --show a")
        .expect(0)
        .omits("noise");
    assert_eq!(ran.stdout, "ok");
}

#[test]
fn a_change_to_spec_does_not_reach_the_next_template() {
    let folder = Folder::new();
    folder
        .job(
            "j",
            "",
            &[
                ("a", "<% spec.name = 'x' %><%= spec.name %>"),
                ("b", "<%= spec.name %>"),
            ],
        )
        .write("m.yml", sketch("j", "{}"));
    folder
        .run("render m.yml --release r --jobs-dir jobs")
        .expect(0);
    assert_eq!(
        [folder.read("jobs/j/a"), folder.read("jobs/j/b")],
        ["x", "g"]
    );
}

#[test]
fn spec_is_an_open_struct_however_it_is_reached() {
    let template = "<% s = spec %><%= [s.job.name, s.properties.text, s.respond_to?(:az), \
        s.absent, s.is_a?(OpenStruct), s.networks.methods(false), s.to_h.size] %>";
    let ran = with_template(template)
        .run("render m.yml --release r -v text=t --show a")
        .expect(0);
    assert_eq!(ran.stdout, r#"["g", "t", true, nil, true, [:default], 16]"#);
}

#[test]
fn one_jobs_definitions_do_not_reach_another() {
    let folder = Folder::new();
    let template = "<%= defined?(Shared).inspect %><% Object.const_set(:Shared, 1) %>";
    folder
        .job("j", "", &[("a", template)])
        .job("k", "", &[("a", template)])
        .job("l", "", &[("a", template)]);
    folder.write("m.yml", sketch("j", "{}") + "  - name: k\n  - name: l\n");
    assert_eq!(
        folder
            .run("render m.yml --release r --show a")
            .expect(0)
            .stdout,
        "nil"
    );
}

#[test]
fn a_failure_names_the_property_and_the_templates_line() {
    let folder = with_template("first\n<% p('text').each {} %>");
    folder
        .run("render m.yml --release r -v text=t --out out")
        .expect(1)
        .mentions("m.yml:6:")
        .mentions("a.erb:2:")
        .mentions("undefined method `each` for String");
    assert!(!folder.path("out").exists());
}

#[test]
fn a_failure_after_an_unknown_value_is_not_checked() {
    let folder = with_template("<%= Integer(p('text').to_s.delete_prefix!('id=')) %>");
    folder
        .run("validate m.yml --release r")
        .expect(0)
        .snapshot("failure-after-an-unknown-value");
    folder
        .run("validate m.yml --release r --require-checked")
        .expect(1);
    folder.run("validate m.yml --release r -v text=t").expect(1);
    folder
        .run("validate m.yml --release r -v text=t --no-templates --ruby /absent")
        .expect(0)
        .snapshot("no-templates");
}

#[test]
fn a_link_from_another_deployment_is_refused_only_where_it_is_read() {
    let folder = Folder::new();
    folder.job(
        "j",
        "consumes: [{name: db, type: db}]",
        &[("a", "<%= link('db').address %>"), ("b", "<%= 1 %>")],
    );
    folder.write(
        "m.yml",
        sketch("j", "{}") + "    consumes: {db: {from: db, deployment: other}}\n",
    );
    folder
        .run("validate m.yml --release r")
        .expect(0)
        .snapshot("validate-with-an-outside-link");
    folder
        .run("render m.yml --release r --show a")
        .expect(1)
        .snapshot("render-with-an-outside-link");
    folder.run("render m.yml --release r --show b").expect(0);
}

#[test]
fn no_process_outlives_an_interrupt_or_a_kill() {
    for signal in ["INT", "KILL"] {
        let folder = with_template(
            "<% child = spawn('sleep 600'); \
             File.write('pids.tmp', [Process.pid, Process.ppid, child].join(',')); \
             File.rename('pids.tmp', 'pids'); loop {} %>",
        );
        let mut run = folder
            .command("render m.yml --release r -v text=t --out out")
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        eventually(|| folder.path("pids").exists());
        // A shell that starts tests in the background has them ignore INT.
        folder
            .shell(&format!(
                "kill -{signal} {0}; sleep 0.2; kill -TERM {0}; true",
                run.id()
            ))
            .expect(0);
        run.wait().unwrap();
        eventually(|| {
            folder
                .shell(&format!(
                    "ps -o stat= -p {} | grep -v Z",
                    folder.read("pids")
                ))
                .expect_no_stderr()
                .is_empty()
        });
    }
}

#[test]
fn a_template_that_loops_is_stopped_at_the_limit() {
    let folder = with_template("<% sleep %>");
    folder
        .run("validate m.yml --release r -v text=t")
        .expect(1)
        .snapshot("time-limit");
}

#[test]
fn a_failure_is_traced_into_a_list_of_maps() {
    let folder = with_template(
        "<% p('text').each do |item| %>\n<%= item.fetch('network').upcase %><% end %>",
    );
    for second in ["netwrok: b", "network: [b]"] {
        folder.write(
            "m.yml",
            sketch(
                "j",
                &format!("\n      text:\n      - network: a\n      - {second}"),
            ),
        );
        assert_eq!(
            folder.findings("m.yml --release r"),
            ["template-failed m.yml:9"],
            "{second}"
        );
    }
}

/// Enough instances for the Ruby worker to look for templates that need not run on every one.
const MANY: usize = 24;

/// A manifest whose job `j` has these properties on this many instances.
fn scaled(instances: usize, properties: &str) -> String {
    sketch("j", properties).replace("instances: 1", &format!("instances: {instances}"))
}

fn on_many_instances(templates: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder
        .job("j", "properties: {list: {default: [1]}}", templates)
        .write("m.yml", scaled(MANY, "{}"));
    folder
}

/// One file of the job `j` in `out/`, on each instance.
fn copies(folder: &Folder, file: &str) -> Vec<String> {
    (0..MANY)
        .map(|index| folder.read(&format!("out/g/{index}/j/{file}")))
        .collect()
}

/// How often Ruby runs a template with this code. A preloaded method of String keeps the count.
fn times_run(code: &str) -> usize {
    let folder = on_many_instances(&[
        ("a", &format!("<% {code} %><% ''.tick %>")),
        ("b", "<% spec.index %><%= ''.ticks %>"),
    ]);
    folder
        .write(
            "ticks.rb",
            "class String; def tick = $ticks = ticks + 1; def ticks = $ticks || 0; end",
        )
        .shell("RUBYOPT=-r./ticks.rb jobsmith render m.yml --release r --out out")
        .expect(0);
    copies(&folder, "b")[MANY - 1].parse().unwrap()
}

#[test]
fn a_pure_template_is_not_run_on_each_instance() {
    for code in [
        "p('list').map { |n| n + 1 }.sort.join(',').sub(/2/) { $&.upcase }",
        "'rand now ENV @a $b'; def twice(n) = n * 2; twice(properties.list.first)",
        "require 'json'; JSON.pretty_generate(JSON.parse(p('list').to_json))",
        "YAML.load({ 'a' => p('list') }.to_yaml); Base64.strict_encode64('a b'.shellescape)",
        "IPAddr.new('10.0.0.0/8').to_range; URI.parse('https://a/b').host; File.dirname('a/b')",
        "begin; p('absent'); rescue UnknownProperty; end",
    ] {
        assert_eq!(times_run(code), 2, "{code}");
    }
}

#[test]
fn a_template_that_uses_a_clock_randomness_or_outside_state_runs_on_each_instance() {
    for code in [
        "rand(1)",
        "send('dnar'.reverse)",
        "try(:send, :rand)",
        "[1, 2].shuffle",
        "[[1, 2]].map(&:sample)",
        "Random.new",
        "SecureRandom.hex",
        "OpenSSL::PKey::EC.generate('prime256v1')",
        "Time.new",
        "Time.now.to_i",
        "Date.today",
        "Process.clock_gettime(Process::CLOCK_MONOTONIC)",
        "Process.pid",
        "GC.count",
        "ENV['HOME']",
        "`true`",
        "File.read('m.yml')",
        "YAML.load_file('m.yml')",
        "Dir.glob('*')",
        "load './ticks.rb'",
        "''.object_id",
        "Object.new.to_s",
        "eval('1')",
        "Thread.current[:n]",
        "$n = $n.to_i + 1",
        "N ||= []; N << 1",
        "Object.const_set(:N, []) unless defined?(N); N << 1",
        "ARGV << 1",
        "def count = @n = 1",
        "self.class.instance_variable_set(:@n, 1)",
        "begin; rand; raise 'no'; rescue; end",
    ] {
        assert_eq!(times_run(code), MANY, "{code}");
    }
}

#[test]
fn what_a_late_instance_leaves_behind_reaches_the_next_template() {
    for (change, read) in [
        ("$late = 1", "$late"),
        ("instance_variable_set(:@late, 1)", "@late"),
        ("Object.const_set(:LATE, 1)", "defined?(LATE) && LATE"),
        ("def late = 1", "try(:late)"),
        ("String.define_method(:late) { 1 }", "''.try(:late)"),
        ("link('l').p('list') << 1", "link('l').p('list')[0]"),
    ] {
        let writer = format!("<% if spec.index == {} then {change} end %>", MANY - 1);
        let reader = format!("<%= {read} %>");
        let link = "    consumes: {l: {instances: [], properties: {list: []}}}\n";
        let folder = Folder::new();
        folder
            .job(
                "j",
                "consumes: [{name: l, type: l}]",
                &[("a", &writer), ("b", &reader)],
            )
            .write("m.yml", scaled(MANY, "{}") + link)
            .run("render m.yml --release r --out out")
            .expect(0);
        assert_eq!(copies(&folder, "b")[MANY - 2..], ["", "1"], "{change}");
    }
}

#[test]
fn two_templates_may_define_one_method() {
    let folder = on_many_instances(&[
        ("a", "<% def word = 'first' %>"),
        ("b", "<% spec.index %><%= word %>"),
        ("c", "<% def word = 'second' %><%= word %>"),
    ]);
    folder.run("render m.yml --release r --out out").expect(0);
    assert_eq!(copies(&folder, "b"), ["first"; MANY]);
    assert_eq!(copies(&folder, "c"), ["second"; MANY]);
}

fn diff_of(template: &str, old: &str, new: &str) -> Ran {
    Folder::new()
        .job("j", "", &[("a", template)])
        .write("old.yml", old)
        .write("new.yml", new)
        .run("diff old.yml new.yml --release r --exit-code")
}

#[test]
fn sides_of_a_diff_that_differ_only_in_name_keep_their_state_apart() {
    let old = format!("name: before\n{}", scaled(1, "{}"));
    let new = old.replace("before", "after");
    diff_of("<% NAME ||= spec.deployment %><%= NAME %>", &old, &new).snapshot("renamed-deployment");
}

#[test]
fn random_output_is_no_difference_between_the_sides_of_a_diff() {
    let template = "<%= SecureRandom.hex %>";
    let two = scaled(2, "{}");
    diff_of(template, &two, &two).expect(0);
    diff_of(template, &two, &scaled(3, "{}"))
        .mentions("g/2")
        .omits("g/0")
        .omits("g/1");
}

#[test]
fn groups_with_other_properties_keep_their_state_apart() {
    let other = "- {name: h, instances: 1, jobs: [{name: j, properties: {port: 81}}]}\n";
    let folder = Folder::new();
    folder
        .job(
            "j",
            "properties: {port: {}}",
            &[("a", "<%= $port ||= p('port') %>")],
        )
        .write("m.yml", sketch("j", "{port: 80}") + other)
        .run("render m.yml --release r --out out")
        .expect(0);
    assert_eq!(folder.read("out/h/0/j/a"), "81");
}

#[test]
fn rubys_own_start_up_error_is_shown() {
    let folder = Folder::new();
    folder
        .job("j", "", &[("a", "<%= 1 %>")])
        .write("m.yml", sketch("j", "{}"))
        .shell("RUBYOPT=-rabsent_library jobsmith validate m.yml --release r")
        .expect(2)
        .mentions("cannot load such file -- absent_library");
}
