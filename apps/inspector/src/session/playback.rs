//! Turns the passing of real time into ticks.

/// The speeds on offer, as multiples of real time.
pub(crate) const SPEEDS: [f64; 8] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

/// Play never falls further behind than this, in seconds. A slow run plays slowly instead.
const MOST_OWED: f64 = 0.25;

pub(crate) struct Playback {
    pub(crate) playing: bool,
    pub(crate) speed: f64,
    /// Simulated seconds that are due and not yet shown.
    owed: f64,
}

impl Playback {
    pub(crate) fn new(playing: bool) -> Self {
        Self { playing, speed: 1.0, owed: 0.0 }
    }

    /// Notes that so many real seconds have passed.
    pub(crate) fn pass(&mut self, seconds: f32, tick_seconds: f32) {
        let most = (MOST_OWED * self.speed).max(tick_seconds.into());
        let owed = (self.owed + f64::from(seconds) * self.speed).min(most);
        self.owed = if self.playing { owed } else { 0.0 };
    }

    /// The whole ticks that are due.
    pub(crate) fn take_ticks(&mut self, tick_seconds: f32) -> u64 {
        // Without some slack, frames as long as ticks would show none and two by turns.
        const SLACK: f64 = 0.1;
        let ticks = (self.owed / f64::from(tick_seconds) + SLACK).floor().max(0.0);
        self.owed -= ticks * f64::from(tick_seconds);
        ticks as u64
    }

    /// Moves so many places up or down [`SPEEDS`].
    pub(crate) fn shift_speed(&mut self, places: isize) {
        let index = SPEEDS.partition_point(|&speed| speed < self.speed);
        self.speed = SPEEDS[index.saturating_add_signed(places).min(SPEEDS.len() - 1)];
    }
}
