//! What a template cannot do in the sandbox, and can do with `--no-sandbox`.

use std::net::TcpListener;
use std::thread;

use crate::owners::{is_root, run_as_other_user};
use crate::support::{Folder, Ran, eventually, need_ruby, sketch};

/// `--offline` turns the sandbox on.
const RENDER: &str = "render m.yml --release r=r --show a --offline";

/// `HERE` in the code is the folder.
fn with_template(code: &str) -> Folder {
    need_ruby();
    let folder = Folder::new();
    let code = code.replace("HERE", &folder.path("").to_string_lossy());
    folder
        .job("j", "", &[("a", &format!("<%= {code} %>"))])
        .write("m.yml", sketch("j", "{}"))
        .write("token", "HUSH");
    folder
}

fn render(folder: &Folder, flags: &str) -> Ran {
    folder.shell(&format!("TOKEN=HUSH jobsmith {RENDER} {flags} 7<token"))
}

#[track_caller]
fn is_stopped(folder: &Folder, why: &str) {
    render(folder, "")
        .expect(1)
        .mentions(why)
        .mentions("a.erb:1")
        .omits("HUSH");
}

#[track_caller]
fn unconfined(folder: &Folder) -> String {
    render(folder, "--no-sandbox").expect(0).stdout
}

#[test]
fn it_reads_no_file() {
    for code in ["File.read('HERE/token')", "File.read('/proc/self/environ')"] {
        let folder = with_template(code);
        is_stopped(
            &folder,
            "the sandbox stopped it, since it reads or writes a file",
        );
        assert!(unconfined(&folder).contains("HUSH"));
    }
}

#[test]
fn it_gets_no_file_that_the_caller_left_open() {
    let folder = with_template("(IO.for_fd(7).pread(4, 0) rescue 'closed')");
    assert_eq!(render(&folder, "").stdout, "closed");
    assert_eq!(unconfined(&folder), "HUSH");
}

#[test]
fn it_reads_no_environment() {
    let folder = with_template("ENV.fetch('TOKEN')");
    is_stopped(&folder, "since it reads the environment");
    assert_eq!(unconfined(&folder), "HUSH");
}

#[test]
fn it_changes_no_file() {
    for code in [
        "File.write('HERE/new', 'x')",
        "File.open('HERE/token', 'a') { _1 << 'x' }",
        "File.delete('HERE/token')",
        "File.chmod(0o700, 'HERE/token')",
        "File.truncate('HERE/token', 1)",
    ] {
        let folder = with_template(code);
        let state = || folder.shell("stat -c '%n %a %s' *").stdout;
        let before = state();
        is_stopped(&folder, "since it reads or writes a file");
        assert_eq!(state(), before, "{code}");
        unconfined(&folder);
        assert_ne!(state(), before, "{code}");
    }
}

#[test]
fn it_makes_no_connection() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let port = server.local_addr().unwrap().port();
    let folder = with_template(&format!("Socket.tcp('127.0.0.1', {port})"));
    is_stopped(&folder, "since it uses the network");
    assert!(server.accept().is_err());
    unconfined(&folder);
    assert!(server.accept().is_ok());
}

#[test]
fn it_starts_no_process() {
    for code in [
        "`echo`",
        "Process.wait(fork { exit! })",
        "Process.wait(spawn(RbConfig.ruby, '-e1'))",
    ] {
        let folder = with_template(&format!("(require 'rbconfig'; {code})"));
        is_stopped(&folder, "since it starts a process");
        unconfined(&folder);
    }
}

#[test]
fn it_does_not_outlive_the_run() {
    // The daemon waits for the test to ask it, once jobsmith has ended.
    let daemon = "Process.setsid; 200.times { File.exist?('HERE/ask') ? break : sleep(0.1) }; File.write('HERE/alive', '')";
    let folder = with_template(&format!(
        "(pid = fork {{ {daemon}; exit! }}; sleep 0.01 until Process.getsid(pid) == pid)"
    ));
    is_stopped(&folder, "since it starts a process");
    is_stopped(
        &with_template("Process.setsid"),
        "makes another system call",
    );
    unconfined(&folder);
    assert!(!folder.path("alive").exists());
    folder.write("ask", "");
    eventually(|| folder.path("alive").exists());
}

#[test]
fn it_takes_no_more_memory_than_the_limit() {
    let folder = with_template("String.new(capacity: 1500 << 20).size");
    is_stopped(&folder, "more than the sandbox's 1024 MiB of memory");
    assert_eq!(unconfined(&folder), "0");
}

#[test]
fn libraries_threads_and_deep_recursion_work_as_without_it() {
    let code = "[OpenSSL::PKey::RSA.new(1024).n.num_bits, SecureRandom.hex.size, Thread.new { 1 }.value, \
                Gem::Version.new('1.2').segments, Time.at(0).utc.iso8601, IPAddr.new('::1').succ.to_s, \
                (def deep = deep; begin; deep; rescue SystemStackError; 'deep'; end)].to_yaml";
    let folder = with_template(code);
    assert_eq!(render(&folder, "").expect(0).stdout, unconfined(&folder));
}

#[test]
fn it_works_for_an_ordinary_user_and_through_a_shim() {
    let folder = with_template("(File.read('HERE/token') rescue 'refused')");
    folder
        .write(
            "shim",
            "#!/usr/bin/env bash\ncat \"$0\" >/dev/null && exec ruby \"$@\"\n",
        )
        .shell("chmod 755 shim");
    let command = format!("{RENDER} --ruby ./shim");
    let ran = if is_root() {
        run_as_other_user(&folder, &command)
    } else {
        folder.run(&command)
    };
    assert_eq!(ran.expect(0).stdout, "refused");
}

#[test]
fn a_project_turns_it_on_by_fetching_and_cannot_turn_it_off() {
    let folder = with_template("File.read('HERE/token')");
    let project = "deployments: [{manifest: m.yml, releases: [r=r], fetch: true}]";
    folder
        .write("jobsmith.yml", project)
        .run("validate")
        .expect(1)
        .mentions("the sandbox stopped it");
    folder.write("off.jobsmith.yml", project.replace("true", "false"));
    folder
        .run("diff jobsmith.yml off.jobsmith.yml")
        .expect(1)
        .mentions("the sandbox stopped it");
    folder.write(
        "jobsmith.yml",
        project.replace("fetch: true", "sandbox: false"),
    );
    folder
        .run("validate")
        .expect(1)
        .mentions("unknown field `sandbox`");
}

#[test]
fn a_system_without_landlock_gives_a_note_or_an_error() {
    let folder = with_template("ENV['TOKEN'].inspect");
    let without_landlock = || {
        let calls = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
        let absent = seccompiler::SeccompAction::Errno(libc::ENOSYS.unsigned_abs());
        let processor = std::env::consts::ARCH.try_into().unwrap();
        let filter = seccompiler::SeccompFilter::new(
            calls,
            seccompiler::SeccompAction::Allow,
            absent,
            processor,
        );
        seccompiler::apply_filter(&seccompiler::BpfProgram::try_from(filter.unwrap()).unwrap())
            .unwrap();

        assert_eq!(
            render(&folder, "")
                .expect(0)
                .mentions("note[no-sandbox]")
                .stdout,
            "nil"
        );
        for command in ["validate m.yml", "diff m.yml m.yml"] {
            folder
                .run(&format!("{command} --release r=r --offline"))
                .expect(0)
                .mentions("note[no-sandbox]");
        }
        render(&folder, "--sandbox")
            .expect(2)
            .mentions("--sandbox cannot confine templates: this system has no Landlock");
    };
    thread::scope(|scope| scope.spawn(without_landlock).join().unwrap());
}

#[test]
fn create_env_s_templates_are_confined_too() {
    let folder = with_template("File.read('HERE/token')");
    folder.write(
        "m.yml",
        "name: e\ncloud_provider: {template: {name: j, release: r}}",
    );
    folder
        .run("validate m.yml --release r=r --sandbox")
        .mentions("the sandbox stopped it");
}
