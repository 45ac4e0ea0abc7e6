//! Agents run the call when a hook crashes or stalls, so every failure ends as a denial.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::commands::Exit;
use crate::terminal;
pub(crate) use signals::ignore_file_size_signal;

/// How long the hook may take. It must be less than the timeout that `install` sets.
const DEADLINE_SECONDS: u32 = 5;
const LATE: &str = "callward: the hook did not finish within 5 seconds\n";
const CRASHED: &str = "callward: the hook crashed\n";
const REPAIR: &str = "callward could not judge this. The agent should tell the user, who can \
    repair it in their own terminal: `callward doctor` shows the fault, and `callward uninstall` \
    removes the hook.\n";

static MUST_STOP: AtomicBool = AtomicBool::new(true);

/// From now on the deadline, a panic and an abort all end in a denial.
pub(super) fn arm() {
    std::panic::set_hook(Box::new(|panic| {
        terminal::complain(panic);
        signals::give_up(CRASHED)
    }));
    signals::arm();
}

/// From now on a failure is shown to the user, and does not stop the agent.
pub(super) fn stop_nothing() {
    MUST_STOP.store(false, Ordering::Relaxed);
}

/// Says what went wrong and how to repair it.
pub(super) fn report(error: anyhow::Error) -> Exit {
    terminal::complain(format_args!("{error:#}\n{REPAIR}"));
    exit()
}

/// Every agent blocks on status 2, and goes on after status 1.
fn exit() -> Exit {
    if MUST_STOP.load(Ordering::Relaxed) { Exit::Failed } else { Exit::Stopped }
}

/// A timer signal costs one system call, where a watching thread would cost more than the decision.
#[allow(unsafe_code)]
mod signals {
    use super::{CRASHED, DEADLINE_SECONDS, LATE, REPAIR, exit};

    /// Makes a write past the file-size limit an error like any other, where it would kill us.
    pub(crate) fn ignore_file_size_signal() {
        // SAFETY: no handler is installed.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    }

    pub(super) fn arm() {
        let handler = on_signal as extern "C" fn(libc::c_int) as libc::sighandler_t;
        // SAFETY: the handler reads an atomic and calls only `write` and `_exit`, which are safe
        // in a signal handler; the set is initialised before it is used.
        unsafe {
            libc::signal(libc::SIGALRM, handler);
            // A stack overflow and a failed allocation both abort.
            libc::signal(libc::SIGABRT, handler);
            // The agent may have started us with the timer's signal blocked.
            let mut blocked = std::mem::zeroed();
            libc::sigemptyset(&mut blocked);
            libc::sigprocmask(libc::SIG_SETMASK, &blocked, std::ptr::null_mut());
            libc::alarm(DEADLINE_SECONDS);
        }
    }

    extern "C" fn on_signal(signal: libc::c_int) {
        give_up(if signal == libc::SIGALRM { LATE } else { CRASHED })
    }

    pub(super) fn give_up(cause: &str) -> ! {
        // SAFETY: each pointer and length describe one live string.
        unsafe {
            for text in [cause, REPAIR] {
                libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len());
            }
            libc::_exit(exit() as libc::c_int)
        }
    }
}
