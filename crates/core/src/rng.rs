//! Randomness that depends on who asks and when, never on who asked before.

use crate::digest::{Digest, mix};
use crate::math;
use glam::Vec2;
use std::f32::consts::TAU;

/// Random numbers keyed by (seed, agent, layer name, tick, draw).
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// A stream of its own for each seed and purpose.
    pub fn new(seed: u64, purpose: &str) -> Self {
        let mut digest = Digest::default();
        digest.word(seed);
        digest.bytes(purpose.as_bytes());
        Self(digest.finish())
    }

    /// An independent stream for each `key`.
    #[inline]
    #[must_use]
    pub fn keyed(&self, key: u64) -> Self {
        Self(mix(self.0 ^ mix(key)))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    /// Uniform in 0..1.
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// Uniform in `low..high`.
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Uniform in `0..count`; 0 if `count` is 0.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// A unit vector in any direction.
    pub fn direction(&mut self) -> Vec2 {
        math::direction(self.range(0.0, TAU))
    }

    /// A point anywhere within `radius` of the origin.
    pub fn in_circle(&mut self, radius: f32) -> Vec2 {
        self.direction() * radius * self.unit().sqrt()
    }

    /// Normal, with mean 0 and standard deviation 1.
    pub fn normal(&mut self) -> f32 {
        (-2.0 * math::ln(1.0 - self.unit())).sqrt() * self.direction().x
    }
}
