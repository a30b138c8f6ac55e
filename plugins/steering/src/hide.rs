//! `steering.hide`: getting out of the target's sight.

use crate::limits::off_walls;
use crate::moves::{THERE, arrival, away_from, target, top_speed};
use tickscope_core::{Neighbour, prelude::*};
use tickscope_nav::{has_room, in_sight, nearest_on_foot, no_wall_between};

const COVER: Pen = Pen::new("cover", Meaning::Safe);
/// How long it runs before it looks for cover again, in seconds.
const RETRY: f32 = 0.5;

/// Walks to the nearest spot that the target cannot see, behind a wall or a large agent. With none near, it flees.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Hide {
    /// The farthest that it will walk to cover, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    reach: f32,
    /// Kinds of agent that give cover, such as rocks and trees.
    behind: Vec<KindName>,
}

impl Default for Hide {
    fn default() -> Self {
        Self { reach: 20.0, behind: Vec::new() }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Cover {
    /// The points still to pass on the way to a spot behind a wall; that spot is first.
    #[schemars(with = "Vec<[f32; 2]>")]
    way: Vec<Vec2>,
    /// Seconds until it looks again, after finding none.
    retry_in: f32,
}

impl Behaviour for Hide {
    const NAME: &'static str = "steering.hide";
    type State = Cover;

    fn decide(&self, cover: &mut Cover, intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(seeker) = target(intent, cx) else { return cover.way.clear() };
        let (me, name) = (cx.me, &seeker.agent.name);
        let speed = top_speed(None, intent, me);
        self.review(cover, seeker.agent.at(), cx);
        let by_wall = cover.way.first().zip(cover.way.last()).map(|(&spot, &next)| (spot, next));
        let nearer = |a: &(Vec2, Vec2), b: &(Vec2, Vec2)| {
            a.0.distance(me.at()).total_cmp(&b.0.distance(me.at()))
        };
        let Some((spot, next)) =
            by_wall.into_iter().chain(self.behind_an_agent(&seeker, cx)).min_by(nearer)
        else {
            let velocity = off_walls(away_from(seeker.offset, me) * speed, 0.0, cx);
            (intent.motion, intent.purpose) = (Motion::Velocity(velocity), Purpose::Wait);
            return cx
                .trace
                .why("no cover; fleeing")
                .detail(format_args!("no cover within {:.0} m; fleeing {name}", self.reach));
        };

        let distance = spot.distance(me.at());
        let velocity = arrival(
            (next - me.at()).normalize_or_zero() * distance.max(next.distance(me.at())),
            Vec2::ZERO,
            speed,
            cx,
        );
        intent.goal = Some(spot);
        intent.motion = if distance < THERE {
            Motion::Hold
        } else {
            Motion::Velocity(off_walls(velocity, 0.0, cx))
        };
        cx.trace.cross(COVER, spot);
        cx.trace.path(COVER, cover.way.iter().copied().chain([me.at()]));
        if cx.trace.at_most(("to cover", distance), ("its radius", me.radius())) {
            intent.purpose = Purpose::Wait;
            cx.trace.why("hidden").detail(format_args!("hidden from {name}"));
        } else {
            cx.trace
                .why("making for cover")
                .detail(format_args!("making for cover from {name}, {distance:.1} m off"));
        }
    }
}

impl Hide {
    /// Keeps the spot while it stays out of sight, and drops the points that are no longer needed.
    fn review(&self, cover: &mut Cover, eye: Vec2, cx: &mut Cx<'_>) {
        let (level, me) = (cx.senses.level(), cx.me);
        if !level.has_inner_walls() && !level.regions().any(|(_, it)| it.stops_sight()) {
            return;
        }
        cover.retry_in = (cover.retry_in - cx.senses.dt).max(0.0);
        let good = |(&spot, &next): (&Vec2, &Vec2)| {
            is_cover(level, spot, eye, me.radius()) && no_wall_between(level, me.at(), next)
        };
        if !cx.trace.check(
            "its spot is out of sight",
            cover.way.first().zip(cover.way.last()).is_some_and(good),
        ) && cover.retry_in == 0.0
        {
            let hides = |spot| is_cover(level, spot, eye, me.radius());
            let way = nearest_on_foot(level, me.at(), me.radius(), self.reach, hides);
            cover.way = way.unwrap_or_default();
            cover.retry_in = if cover.way.is_empty() { RETRY } else { 0.0 };
        }
        while let [.., after, next] = cover.way[..]
            && (has_room(level, me.at(), after, me.radius())
                || next.distance(me.at()) < 0.1 * level.wall_scale())
        {
            cover.way.pop();
        }
    }

    /// The spot behind the nearest agent that gives cover, and the point to make for so as to go round it.
    fn behind_an_agent(&self, seeker: &Neighbour<'_>, cx: &Cx<'_>) -> Option<(Vec2, Vec2)> {
        if self.behind.is_empty() {
            return None;
        }
        let gives_cover = |agent: &Agent| {
            self.behind.contains(&KindName(agent.kind)) && agent.id != seeker.agent.id
        };
        let rock =
            cx.senses.nearest(cx.me, gives_cover).filter(|rock| rock.distance <= self.reach)?;
        let (centre, clear) =
            (cx.me.at() + rock.offset, rock.agent.radius() + 1.5 * cx.me.radius());
        let shade = (rock.offset - seeker.offset).normalize_or(Vec2::X);
        // From this far round the rock, the spot is in plain view.
        let in_view = math::acos((clear - 0.25 * cx.me.radius()) / rock.distance.max(clear));
        let turn = math::angle_between(-rock.offset, shade);
        let next = math::rotate(-rock.offset.normalize_or(Vec2::X), turn.clamp(-in_view, in_view));
        Some((centre + shade * clear, centre + next * clear))
    }
}

/// Whether neither the middle nor either side of a body at `spot` can be seen from `eye`.
fn is_cover(level: &Level, spot: Vec2, eye: Vec2, radius: f32) -> bool {
    let side = (spot - eye).perp().normalize_or_zero() * radius;
    [spot, spot + side, spot - side].into_iter().all(|point| !in_sight(level, eye, point))
}
