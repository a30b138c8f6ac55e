//! The agents that a search finds. Whether an agent is in range, and which of two is nearer, are
//! coin tosses to the processor, so this code does not branch on either.

use glam::Vec2;
use smallvec::SmallVec;

/// Up to this many are sorted by counting, which is quadratic but done four at a time.
const FEW: usize = 20;
const INLINE: usize = 40;

/// Each key is the bits of a squared distance, which sort as it does, above an index in the frame,
/// which sorts as the id.
pub(super) struct Found {
    keys: SmallVec<[u64; INLINE]>,
    len: usize,
}

impl Default for Found {
    #[inline]
    fn default() -> Self {
        Self { keys: SmallVec::from_buf([0; INLINE]), len: 0 }
    }
}

impl Found {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds the entries whose `offset` is no longer than `radius`.
    #[inline]
    pub(super) fn add_within(
        &mut self,
        radius: f32,
        entries: &[(Vec2, u32)],
        offset: impl Fn(Vec2) -> Vec2,
    ) {
        if self.keys.len() < self.len + entries.len() {
            self.keys.resize(self.len + entries.len(), 0);
        }
        let (keys, mut len) = (&mut self.keys[..], self.len);
        for &(at, index) in entries {
            let squared = offset(at).length_squared();
            keys[len] = u64::from(squared.to_bits()) << 32 | u64::from(index);
            len += usize::from(squared <= radius * radius);
        }
        self.len = len;
    }

    /// The indices, nearest first.
    #[inline]
    pub(super) fn sorted(&mut self) -> impl Iterator<Item = usize> {
        let keys = &mut self.keys[..self.len];
        if keys.len() > FEW || !sort_by_counting(keys) {
            keys.sort_unstable();
        }
        keys.iter().map(|&key| key as u32 as usize)
    }
}

/// Puts each key after as many as are nearer. If two are equally near it does nothing, and says so.
#[inline]
fn sort_by_counting(keys: &mut [u64]) -> bool {
    let (mut unsorted, mut distances, mut ranks) = ([0; FEW], [-1; FEW], [0_u32; FEW]);
    for ((key, copy), distance) in keys.iter().zip(&mut unsorted).zip(&mut distances) {
        (*copy, *distance) = (*key, (key >> 32) as i32);
    }
    for &nearer in &distances[..keys.len()] {
        for (rank, &distance) in ranks.iter_mut().zip(&distances) {
            *rank += u32::from(nearer < distance);
        }
    }
    let no_ties = 2 * ranks.iter().sum::<u32>() as usize + keys.len() == keys.len() * keys.len();
    if no_ties {
        for (&rank, &key) in ranks.iter().zip(&unsorted).take(keys.len()) {
            keys[rank as usize] = key;
        }
    }
    no_ties
}
