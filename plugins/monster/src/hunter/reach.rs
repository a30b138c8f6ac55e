//! What it learns from its mover: whom it cannot reach, and when the way to them is a long one.

use super::state::Sighting;
use tickscope_core::prelude::*;
use tickscope_nav::has_room;

/// It takes the mover's word that there is no route after so many seconds...
const NO_ROUTE: f32 = 0.5;
/// ...and counts being held up as the same after so many.
const HELD_UP: f32 = 6.0;
/// Bodies may move on, so it tries again after so many seconds for someone behind them.
const CROWD_CLEARS: f32 = 20.0;
/// Someone who has moved so many of the monster's widths is worth another try.
const MOVED: f32 = 2.0;
/// A route is a way round if it is longer than so many times the straight line, and so many widths.
const WAY_ROUND: (f32, f32) = (2.0, 4.0);
/// The longest that its memory stands still on a way round, in seconds.
const LONGEST_WAY: f32 = 60.0;
/// How many it remembers that it could not reach.
const MOST_MARKS: usize = 8;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Reach {
    /// For how many seconds the mover has got nowhere with its target.
    thwarted_for: f32,
    /// Those that it could not reach.
    marks: Vec<Mark>,
    /// Whom it lost from sight by setting off on a way round to them, or could not reach.
    lost: Option<AgentId>,
    /// The seconds for which its memory will still stand still on that way.
    pub(super) way_round: Option<f32>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Mark {
    /// Who.
    id: AgentId,
    /// Where they stood.
    #[schemars(with = "[f32; 2]")]
    at: Vec2,
    /// A checksum of the level. Another level may have a way.
    level: u32,
    /// If only bodies were in the way, the seconds until it tries again.
    retry_in: Option<f32>,
    /// Whether a whole hunt came to nothing, so that it does not set off for them again.
    given_up: bool,
}

impl Reach {
    pub(super) fn is_blank(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn count_down(&mut self, cx: &Cx<'_>) {
        let (dt, level) = (cx.senses.dt, cx.senses.level().fingerprint() as u32);
        self.way_round = self.way_round.map(|left| left - dt).filter(|&left| left > 0.0);
        self.marks.retain_mut(|mark| {
            mark.retry_in = mark.retry_in.map(|left| left - dt);
            mark.level == level && mark.retry_in.is_none_or(|left| left > 0.0)
        });
    }

    /// The mark on someone in view, unless they have moved or it can now walk straight to them.
    fn mark_on(&self, other: &Agent, cx: &Cx<'_>) -> Option<&Mark> {
        let (me, mark) = (cx.me, self.marks.iter().find(|mark| mark.id == other.id)?);
        let stop =
            me.at() + cx.offset_to(other.at()).move_towards(Vec2::ZERO, me.contact_distance(other));
        let is_open = || {
            mark.retry_in.is_none()
                && me.move_status != Some(MoveStatus::NoRoute)
                && has_room(cx.senses.level(), me.at(), stop, me.radius())
        };
        (cx.senses.offset(mark.at, other.at()).length() <= MOVED * 2.0 * me.radius() && !is_open())
            .then_some(mark)
    }

    pub(super) fn is_out_of_reach(&self, other: &Agent, cx: &Cx<'_>) -> bool {
        self.mark_on(other, cx).is_some()
    }

    pub(super) fn has_given_up_on(&self, other: &Agent, cx: &Cx<'_>) -> bool {
        self.mark_on(other, cx).is_some_and(|mark| mark.given_up)
    }

    pub(super) fn start_chase(&mut self) {
        (self.thwarted_for, self.lost, self.way_round) = (0.0, None, None);
    }

    pub(super) fn has_reached(&mut self, prey: &Agent) {
        self.thwarted_for = 0.0;
        self.marks.retain(|mark| mark.id != prey.id);
    }

    /// Heeds how the last tick of the chase went, and returns whether it is thwarted.
    pub(super) fn is_thwarted(&mut self, prey: &Agent, cx: &mut Cx<'_>) -> bool {
        let (patience, retry_in) = match cx.me.move_status {
            Some(MoveStatus::NoRoute) => (NO_ROUTE, None),
            Some(MoveStatus::HeldUp { .. }) => (HELD_UP, Some(CROWD_CLEARS)),
            _ => {
                self.thwarted_for = (self.thwarted_for - cx.senses.dt).max(0.0);
                if self.thwarted_for == 0.0 {
                    self.marks.retain(|mark| mark.id != prey.id || mark.retry_in.is_some());
                }
                return false;
            }
        };
        self.thwarted_for = (self.thwarted_for + cx.senses.dt).min(patience);
        if cx.trace.below(("thwarted for", self.thwarted_for), ("patience", patience)) {
            return false;
        }
        if self.marks.iter().all(|mark| mark.id != prey.id) {
            cx.trace.event("could not reach its target", Some(prey.id));
        }
        self.mark(Mark { id: prey.id, at: prey.at(), retry_in, ..Mark::default() }, cx);
        true
    }

    /// It has just lost sight of `id`, who was at `seen`.
    pub(super) fn lose(&mut self, id: AgentId, seen: Sighting, cx: &Cx<'_>) {
        let direct =
            WAY_ROUND.0 * cx.offset_to(seen.at).length() + WAY_ROUND.1 * 2.0 * cx.me.radius();
        let is_way_round =
            cx.me.move_status.and_then(MoveStatus::to_go).is_some_and(|it| it > direct);
        let has_no_route = cx.me.move_status == Some(MoveStatus::NoRoute);
        self.way_round = is_way_round.then_some(LONGEST_WAY);
        (self.lost, self.thwarted_for) = ((is_way_round || has_no_route).then_some(id), 0.0);
    }

    /// It has walked as far towards the last seen point as it will.
    pub(super) fn end_walk(&mut self, cx: &Cx<'_>) {
        self.way_round = None;
        self.lost = self.lost.filter(|_| cx.me.move_status == Some(MoveStatus::NoRoute));
    }

    /// A hunt ends. If it never got to where its target stood, the same hunt would end the same way.
    pub(super) fn give_up(&mut self, seen: Option<Sighting>, cx: &Cx<'_>) {
        if let Some((id, seen)) = self.lost.zip(seen) {
            self.mark(Mark { id, at: seen.at, given_up: true, ..Mark::default() }, cx);
        }
        self.start_chase();
    }

    fn mark(&mut self, mark: Mark, cx: &Cx<'_>) {
        self.marks.retain(|other| other.id != mark.id);
        self.marks.drain(..(self.marks.len() + 1).saturating_sub(MOST_MARKS));
        self.marks.push(Mark { level: cx.senses.level().fingerprint() as u32, ..mark });
    }
}
