//! Alone in its process, since it looks at the allocator that all threads share.
#![cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]

use tickscope_core::{AgentSpec, Kind, Registry, Setup, Vec2, Watch, World};

/// Whether glibc still gives blocks of 8 MB pages of their own, as it does until it sees a larger
/// one freed. Such a block starts 16 bytes into a page.
fn maps_large_blocks() -> bool {
    // Leaked, because freeing them would itself raise the threshold.
    let block = |extra: usize| Vec::<u8>::with_capacity((8 << 20) + 64 * extra).leak().as_ptr();
    (1..5).all(|extra| block(extra).addr() % 4096 == 16)
}

#[test]
fn only_a_program_that_asks_gets_glibcs_thresholds_raised() {
    let crowd = AgentSpec::new("walker", Vec2::ZERO).group(10_000, 500.0);
    let setup = Setup::default().with_kind("walker", Kind::default()).with_agent(crowd);
    let mut world = World::new(&Registry::new(), setup).unwrap();
    (0..3).for_each(|_| drop(world.step(&Watch::NONE)));
    assert!(maps_large_blocks());

    tickscope_sweep::keep_freed_memory();
    assert!(!maps_large_blocks());
}
