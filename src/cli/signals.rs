//! Stopping on Ctrl-C, or when asked to, with no temporary file left behind.
//!
//! Failing to listen is no reason not to run: the next run clears what a killed one leaves.

use super::exit::Exit;

#[cfg(unix)]
pub fn stop_cleanly_on_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    let Ok(mut signals) = Signals::new([0; 0]) else {
        return;
    };
    let handle = signals.handle();
    let listener = std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            beans::discard_staged();
            if signal == SIGINT {
                // A shell ends its loop only if the command died by the signal. It shows 130.
                signal_hook::low_level::emulate_default_handler(signal).ok();
            }
            std::process::exit(Exit::Interrupted as i32);
        }
    });
    // With nobody listening, a signal that is caught would do nothing at all.
    if listener.is_err() {
        return;
    }
    handle.add_signal(SIGINT).ok();
    handle.add_signal(SIGTERM).ok();
    // `nohup` works by having the hang-up ignored.
    if !is_ignored(SIGHUP) {
        handle.add_signal(SIGHUP).ok();
    }
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call asks how a signal is handled")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
pub fn stop_cleanly_on_signals() {
    let stop = || {
        beans::discard_staged();
        std::process::exit(Exit::Interrupted as i32);
    };
    ctrlc::set_handler(stop).ok();
}
