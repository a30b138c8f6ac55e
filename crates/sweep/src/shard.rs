//! A share of a sweep, so that several machines can split it.

use std::str::FromStr;
use tickscope_core::Error;

/// Every Nth run of a sweep. It parses from `I/N`; the default is the whole.
///
/// Shards 0 and N are the same, so I may count from 0 or from 1, as the job runner does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    first: u64,
    count: u64,
}

impl Shard {
    /// Shard `index` of `count`.
    pub fn new(index: u64, count: u64) -> Result<Self, Error> {
        if count == 0 || index > count {
            return Err(Error::new("in I/N, N must be at least 1, and I at most N"));
        }
        Ok(Self { first: index % count, count })
    }

    /// How many of `total` runs are its own.
    #[doc(hidden)]
    pub fn share_of(self, total: u64) -> u64 {
        total.saturating_sub(self.first).div_ceil(self.count)
    }

    /// The place of its `nth` run in the whole sweep.
    #[doc(hidden)]
    pub fn place_of(self, nth: u64) -> u64 {
        self.first + nth * self.count
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { first: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |text: &str| text.trim().parse().ok();
        let parts =
            text.split_once('/').and_then(|(index, count)| number(index).zip(number(count)));
        let (index, count) = parts.ok_or(Error::new("write it as I/N, such as 2/8"))?;
        Self::new(index, count)
    }
}
