//! Landlock for files, and a seccomp filter for everything else.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::{io, thread};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, path_beneath_rules,
};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use crate::base::hex;

/// The loader and the system's shared libraries, which Ruby needs to start.
const SYSTEM_CODE: [&str; 7] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/nix/store",
    "/home/linuxbrew/.linuxbrew/Cellar",
];
const SYSTEM_DATA: [&str; 5] = [
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/usr/share/zoneinfo",
    "/dev/urandom",
    "/var/lib/gems",
];

/// The calls that act only on the process itself and on the files that it may open.
#[rustfmt::skip]
const ALLOWED_CALLS: &[i64] = {
    use libc::*;
    &[
        SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_close, SYS_dup,
        SYS_dup3, SYS_pipe2, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2,
        SYS_readlinkat, SYS_getdents64, SYS_getcwd,
        SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_membarrier,
        SYS_futex, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
        SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
        SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
        SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
        SYS_timer_create, SYS_timer_settime, SYS_timer_delete, SYS_times, SYS_getrusage,
        SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getrandom,
        SYS_uname, SYS_exit, SYS_exit_group,
    ]
};
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER_CALLS: &[i64] = {
    use libc::*;
    &[SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_dup2, SYS_poll, SYS_select, SYS_epoll_wait]
};
#[cfg(not(target_arch = "x86_64"))]
const OLDER_CALLS: &[i64] = &[];

/// The number of the seccomp system call and the filter, or else what this system lacks.
pub fn filter() -> Result<String, String> {
    ruleset().map_err(|_| "this system has no Landlock, which needs Linux 5.13".to_owned())?;
    let program =
        program().map_err(|_| "the sandbox has no filter for this processor".to_owned())?;
    // A filter cannot be lifted, so it is tried on a thread of its own.
    let trial = thread::scope(|scope| {
        scope
            .spawn(|| seccompiler::apply_filter(&program).is_ok())
            .join()
    });
    if !trial.unwrap_or(false) {
        return Err("this system has no seccomp filters".to_owned());
    }
    let mut bytes = Vec::new();
    for instruction in &program {
        bytes.extend(instruction.code.to_ne_bytes());
        bytes.extend([instruction.jt, instruction.jf]);
        bytes.extend(instruction.k.to_ne_bytes());
    }
    Ok(format!("{} {}", libc::SYS_seccomp, hex::encode(&bytes)))
}

/// Any other call fails with ENOSYS, on which libc falls back to an older call if it has one.
fn program() -> Result<BpfProgram, BackendError> {
    let mut calls = BTreeMap::new();
    for &call in ALLOWED_CALLS.iter().chain(OLDER_CALLS) {
        calls.insert(call, Vec::new());
    }
    // A thread, but no process.
    calls.insert(
        libc::SYS_clone,
        vec![with_flags(0, libc::CLONE_THREAD, libc::CLONE_THREAD)?],
    );
    // Memory of these two kinds would not count against the limit.
    calls.insert(
        libc::SYS_mmap,
        vec![with_flags(3, libc::MAP_SHARED | libc::MAP_GROWSDOWN, 0)?],
    );
    // Before Linux 6.2, Landlock does not keep a readable file from being truncated.
    calls.insert(libc::SYS_openat, vec![with_flags(2, libc::O_TRUNC, 0)?]);
    #[cfg(target_arch = "x86_64")]
    calls.insert(libc::SYS_open, vec![with_flags(1, libc::O_TRUNC, 0)?]);
    // Limits may be read, but not set.
    let no_new_limit = SeccompCondition::new(2, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0)?;
    calls.insert(
        libc::SYS_prlimit64,
        vec![SeccompRule::new(vec![no_new_limit])?],
    );
    // Other commands can send signals and take locks.
    let mut commands = Vec::new();
    for command in [
        libc::F_GETFD,
        libc::F_SETFD,
        libc::F_GETFL,
        libc::F_SETFL,
        libc::F_DUPFD_CLOEXEC,
    ] {
        commands.push(with_flags(1, i32::MAX, command)?);
    }
    calls.insert(libc::SYS_fcntl, commands);
    let refusal = SeccompAction::Errno(libc::ENOSYS.unsigned_abs());
    SeccompFilter::new(
        calls,
        refusal,
        SeccompAction::Allow,
        std::env::consts::ARCH.try_into()?,
    )?
    .try_into()
}

/// Allows a call if, of the bits in `mask`, that argument has just `wanted`.
fn with_flags(argument: u8, mask: i32, wanted: i32) -> Result<SeccompRule, BackendError> {
    let [mask, wanted] = [mask, wanted].map(|bits| u64::from(bits.unsigned_abs()));
    let condition = SeccompCondition::new(
        argument,
        SeccompCmpArgLen::Dword,
        SeccompCmpOp::MaskedEq(mask),
        wanted,
    )?;
    SeccompRule::new(vec![condition])
}

/// Refuses all access to files, as far as this kernel can.
fn ruleset() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(ABI::V5))?
        .create()
}

/// Landlock binds a thread and what it starts, so a thread of its own starts Ruby.
pub fn spawn(command: &mut Command, ruby: &Path, libraries: &[PathBuf]) -> io::Result<Child> {
    let confined = || {
        restrict_thread(ruby, libraries).map_err(io::Error::other)?;
        command.spawn()
    };
    thread::scope(|scope| scope.spawn(confined).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// A path that does not exist gets no rule.
fn restrict_thread(ruby: &Path, libraries: &[PathBuf]) -> Result<(), RulesetError> {
    let read = AccessFs::ReadFile | AccessFs::ReadDir;
    let code = SYSTEM_CODE
        .iter()
        .map(Path::new)
        .chain([ruby])
        .chain(libraries.iter().map(PathBuf::as_path));
    ruleset()?
        .add_rules(path_beneath_rules(code, read | AccessFs::Execute))?
        .add_rules(path_beneath_rules(SYSTEM_DATA, read))?
        .add_rules(path_beneath_rules(
            ["/dev/null"],
            AccessFs::ReadFile | AccessFs::WriteFile,
        ))?
        .restrict_self()?;
    Ok(())
}
