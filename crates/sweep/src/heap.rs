//! Keeps glibc from returning one tick's memory to the system just before the next needs it.

/// For the start of Tickscope's own programs. No library code calls it, since it changes how the
/// whole process allocates.
///
/// glibc gives back free memory beyond twice the largest block that it has seen freed. A tick frees
/// several blocks of like size, so a large crowd would spend a third of its time in page faults.
/// This frees one large block, which is never touched and so takes no real memory.
#[doc(hidden)]
pub fn keep_freed_memory() {
    /// glibc learns nothing from a block of 32 MiB or more.
    const LARGEST_BLOCK: usize = 31 << 20;
    if cfg!(target_env = "gnu") {
        std::hint::black_box(Vec::<u8>::with_capacity(LARGEST_BLOCK));
    }
}
