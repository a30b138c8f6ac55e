//! Keeps the allocator from returning one tick's memory to the system just before the next needs it.
//!
//! glibc gives back free memory beyond twice the largest block that it has seen freed. A tick frees
//! several blocks of like size, so a crowd would spend a third of its time in page faults.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Above what a tick takes for an agent with a dozen layers.
const BYTES_PER_AGENT: usize = 1024;
/// glibc learns nothing from a block of 32 MiB or more.
const LARGEST_BLOCK: usize = 31 << 20;

/// Frees one block as large as a whole tick. It is never touched, so it takes no real memory.
pub(super) fn keep_room_for(agents: usize) {
    static LARGEST_FREED: AtomicUsize = AtomicUsize::new(0);
    let bytes = agents.next_power_of_two().saturating_mul(BYTES_PER_AGENT).min(LARGEST_BLOCK);
    if cfg!(target_env = "gnu") && LARGEST_FREED.load(Ordering::Relaxed) < bytes {
        LARGEST_FREED.fetch_max(bytes, Ordering::Relaxed);
        std::hint::black_box(Vec::<u8>::with_capacity(bytes));
    }
}
