//! Ctrl+C during a run that has files to close.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

struct Flags {
    /// While it is set, a signal ends the process as it would with no handler.
    is_fatal: Arc<AtomicBool>,
    /// The signal that was put off, or 0.
    caught: Arc<AtomicUsize>,
}

/// A handler cannot be taken back, so there is one for the life of the process.
static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { is_fatal: Arc::new(true.into()), caught: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        // Without handlers, a run is only cut short less tidily.
        let _ = flag::register_conditional_default(signal, flags.is_fatal.clone())
            .and_then(|_| flag::register(signal, flags.is_fatal.clone()))
            .and_then(|_| flag::register_usize(signal, flags.caught.clone(), signal as usize));
    }
    // With any handler, a write past `ulimit -f` fails as on a full disk, and does not kill.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    flags
});

/// While this lives, the first Ctrl+C or `kill` is only noted. A second ends the process.
pub(crate) struct Interrupts(());

impl Interrupts {
    pub(crate) fn put_off() -> Self {
        FLAGS.caught.store(0, Ordering::SeqCst);
        FLAGS.is_fatal.store(false, Ordering::SeqCst);
        Self(())
    }

    /// The number of the signal that has come, if any.
    pub(crate) fn caught(&self) -> Option<u8> {
        Some(FLAGS.caught.load(Ordering::SeqCst) as u8).filter(|&signal| signal != 0)
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        FLAGS.is_fatal.store(true, Ordering::SeqCst);
    }
}
