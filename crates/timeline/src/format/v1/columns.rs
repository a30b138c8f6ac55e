//! The numbers that every agent has on every tick, stored without loss in few bytes.
//!
//! Each number is written as the difference of its bits from a guess. The guesses are good enough
//! that most differences are zero, and a column of nothing but zeros is left out.

use super::planes::{from_planes, to_planes};
use super::trace::{IntentNumbers, intent_numbers};
use crate::format::bytes::Bytes;
use crate::format::{Damage, Written};
use std::collections::BTreeMap;
use tickscope_core::{Agent, Intent, Vec2, Vec3};

const NAMES: [&str; 17] = [
    "vx",
    "vy",
    "vz",
    "x",
    "y",
    "z",
    "heading",
    "start_goal_x",
    "start_goal_y",
    "goal_x",
    "goal_y",
    "motion_0",
    "motion_1",
    "motion_2",
    "kick_x",
    "kick_y",
    "stance",
];
const VELOCITY: usize = 0;
const POSITION: usize = 3;
const HEADING: usize = 6;
const START_GOAL: usize = 7;
const INTENT: usize = 9;
const MOTION: usize = 11;
const PROFILE: usize = 16;

/// The bits of one agent's numbers, in the order of `NAMES`.
#[derive(Clone, Copy, Default)]
pub(super) struct AgentWords([u32; NAMES.len()]);

pub(super) type ColumnsFile = BTreeMap<String, Bytes>;

impl AgentWords {
    pub(super) fn new(agent: &Agent, intent: &Intent, profile: u32) -> Written<Self> {
        let mut row = Self::default();
        row.put(VELOCITY, &agent.vel.to_array());
        row.put(POSITION, &agent.pos.to_array());
        row.put(HEADING, &[agent.heading]);
        row.put(START_GOAL, &agent.goal.unwrap_or_default().to_array());
        row.put(INTENT, &intent_numbers(intent)?);
        row.0[PROFILE] = profile;
        Ok(row)
    }

    pub(super) fn pose(&self, agent: &mut Agent) {
        agent.vel = Vec3::from_array(self.floats(VELOCITY));
        agent.pos = Vec3::from_array(self.floats(POSITION));
        [agent.heading] = self.floats(HEADING);
    }

    pub(super) fn start_goal(&self) -> Vec2 {
        Vec2::from_array(self.floats(START_GOAL))
    }

    pub(super) fn intent(&self) -> IntentNumbers {
        self.floats(INTENT)
    }

    pub(super) fn profile(&self) -> u32 {
        self.0[PROFILE]
    }

    fn put(&mut self, first: usize, numbers: &[f32]) {
        self.0[first..].iter_mut().zip(numbers).for_each(|(bits, number)| *bits = number.to_bits());
    }

    fn floats<const N: usize>(&self, first: usize) -> [f32; N] {
        std::array::from_fn(|index| f32::from_bits(self.0[first + index]))
    }

    /// Each word less its guess.
    #[inline]
    fn less_guesses(&self, before: &Self, dt: f32) -> [u32; NAMES.len()] {
        std::array::from_fn(|column| self.0[column].wrapping_sub(self.guess(column, before, dt)))
    }

    /// The guess for one column, from the tick before and from this tick's earlier columns.
    #[inline]
    fn guess(&self, column: usize, before: &Self, dt: f32) -> u32 {
        match column {
            // A disc mostly gets the velocity that it asked for.
            0 | 1 => before.0[MOTION + column],
            3..=5 => {
                let moved = f32::from_bits(before.0[column])
                    + f32::from_bits(self.0[column - POSITION]) * dt;
                // The bits of a NaN differ between processors.
                if moved.is_nan() { 0 } else { moved.to_bits() }
            }
            9 | 10 if before.0[column] == 0 => self.0[column - INTENT + START_GOAL],
            _ => before.0[column],
        }
    }
}

/// `before` is the same agents a tick of `dt` earlier, or empty.
pub(super) fn write(rows: &[AgentWords], before: &[AgentWords], dt: f32) -> ColumnsFile {
    let zero = AgentWords::default();
    // Agent by agent, so that each row is read once and each guess is straight-line code.
    let difference = |(index, row): (usize, &AgentWords)| {
        row.less_guesses(before.get(index).unwrap_or(&zero), dt)
    };
    let differences: Vec<_> = rows.iter().enumerate().map(difference).collect();
    let any = differences
        .iter()
        .fold([0; NAMES.len()], |any, row| std::array::from_fn(|column| any[column] | row[column]));
    let column = |(column, name): (usize, &str)| {
        let differences = differences.iter().map(|row| row[column]);
        Some((name.to_owned(), (any[column] != 0).then(|| to_planes(differences))??))
    };
    NAMES.into_iter().enumerate().filter_map(column).collect()
}

pub(super) fn read(
    columns: &ColumnsFile,
    count: usize,
    before: &[AgentWords],
    dt: f32,
) -> Result<Vec<AgentWords>, Damage> {
    let (mut rows, zero) = (vec![AgentWords::default(); count], AgentWords::default());
    for (column, name) in NAMES.into_iter().enumerate() {
        let differences = from_planes(columns.get(name), count)
            .ok_or_else(|| format!("the column {name} does not match the agents"))?;
        for (index, (row, difference)) in rows.iter_mut().zip(differences).enumerate() {
            row.0[column] =
                row.guess(column, before.get(index).unwrap_or(&zero), dt).wrapping_add(difference);
        }
    }
    Ok(rows)
}
