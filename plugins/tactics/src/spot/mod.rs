//! `tactics.spot`: a place to stand, picked from candidates. It gives cover, flanks and firing places.
//!
//! Agents whose candidates overlap search on different ticks, each knowing the spots that the
//! others have claimed. So no two claim one spot, and the cost is spread.

mod search;
mod show;

use crate::pace::stand;
use crate::place::Place;
use crate::rate::LastTime;
use search::{Search, Verdict};
use tickscope_core::{Coordinated, Member, Rng, prelude::*};

const MOST_CANDIDATES: usize = 1000;
const MOST_SEARCHES_A_TICK: usize = 8;
/// The least seconds from one search to the next, unless it starts afresh.
const REST: f32 = 0.5;

/// Claims the best of some candidate places, and makes it the goal. It fails if none passes its tests.
/// The threat is its target or, with none, its goal.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Spot {
    /// The middle of the candidates.
    around: Place,
    /// How they are laid out.
    layout: Layout,
    /// How far from the middle they go, in metres.
    #[schemars(range(min = 0.1, max = 1000.0))]
    radius: f32,
    /// The metres from one candidate to the next. There may be at most 1,000.
    #[schemars(range(min = 0.05, max = 100.0))]
    spacing: f32,
    /// Whether the threat must be in sight from it, or not.
    sight: Sight,
    /// The least distance from the threat, in metres. The route there keeps off by half as much.
    #[schemars(range(min = 0.0, max = 1000.0))]
    keep_off: f32,
    /// The least distance from another's spot, in metres. It is never less than the two bodies need.
    #[schemars(range(min = 0.0, max = 1000.0))]
    apart: f32,
    /// The longest route to it, in metres.
    #[schemars(range(min = 0.0, max = 10_000.0))]
    longest_route: f32,
    /// How much a short route counts in its score.
    #[schemars(range(min = 0.0, max = 100.0))]
    near: f32,
    /// How much distance from its teammates counts. On a ring round the threat, that makes them flank.
    #[schemars(range(min = 0.0, max = 100.0))]
    spread: f32,
    /// How much distance from the threat counts.
    #[schemars(range(min = 0.0, max = 100.0))]
    away: f32,
    /// How much luck counts.
    #[schemars(range(min = 0.0, max = 100.0))]
    luck: f32,
    /// It searches again when the threat has moved so many metres, or its spot fails the sight test.
    #[schemars(range(min = 0.0, max = 1000.0))]
    drift: f32,
    /// Whether it goes on holding its spot once there. If not, it is then done.
    stays: bool,
}

impl Default for Spot {
    fn default() -> Self {
        Self {
            around: Place::Me,
            layout: Layout::Grid,
            radius: 5.0,
            spacing: 1.0,
            sight: Sight::Any,
            keep_off: 0.0,
            apart: 1.5,
            longest_route: 20.0,
            near: 1.0,
            spread: 0.0,
            away: 0.0,
            luck: 0.0,
            drift: 2.0,
            stays: true,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
enum Layout {
    /// On the circle.
    Ring,
    /// In rows and columns within the circle.
    Grid,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Sight {
    /// Either.
    Any,
    /// It has a clear line to the threat.
    Clear,
    /// A wall hides its whole body from the threat.
    Hidden,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// The spot that it has claimed.
    #[schemars(with = "Option<[f32; 2]>")]
    spot: Option<Vec2>,
    /// The last tick on which it ran.
    ran_at: Option<u64>,
    /// The search that it is waiting to make.
    request: Option<Request>,
    /// The last one that it made.
    survey: Option<Survey>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Request {
    #[schemars(with = "[f32; 2]")]
    middle: Vec2,
    /// The tick on which it first asked.
    since: u64,
    /// The others' spots near it, once it has its turn.
    claims: Option<Vec<Claim>>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
struct Claim {
    #[schemars(with = "[f32; 2]")]
    at: Vec2,
    by: AgentId,
    /// How far off the searcher must keep.
    apart: f32,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Survey {
    #[schemars(with = "[f32; 2]")]
    middle: Vec2,
    #[schemars(with = "Option<[f32; 2]>")]
    threat: Option<Vec2>,
    made: LastTime,
    /// One for each candidate, kept to be drawn.
    verdicts: Vec<Verdict>,
}

impl Behaviour for Spot {
    const NAME: &'static str = "tactics.spot";
    const CAN_FAIL: bool = true;
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let (me, tick, threat) = (cx.me, cx.senses.tick, Place::Target.find(intent, cx));
        let middle =
            self.around.find(intent, cx).filter(|_| threat.is_some() || self.sight == Sight::Any);
        let Some(middle) = middle else {
            *state = State::default();
            cx.trace.why("it has no target and no goal");
            return cx.fail();
        };
        state.ran_at = Some(cx.senses.last_tick());
        if let Some(Request { middle, claims: Some(claims), .. }) =
            state.request.take_if(|it| it.claims.is_some())
        {
            let search =
                Search { spot: self, me, senses: cx.senses, middle, threat, claims: &claims };
            let (best, verdicts) = search.run(state.spot, &mut cx.rng);
            (state.spot, state.survey) =
                (best, Some(Survey { middle, threat, made: LastTime::now(cx.senses), verdicts }));
        } else if state.request.is_some() || self.is_outdated(state, threat, cx) {
            let since = state.request.as_ref().map_or(tick, |request| request.since);
            state.request = Some(Request { middle, since, claims: None });
        }
        state.survey.iter().for_each(|survey| self.show(survey, state.spot, cx));

        let Some(spot) = state.spot else {
            if let Some(survey) = &state.survey {
                show::say_none_passed(survey, cx);
                return cx.fail();
            }
            stand(intent, me);
            cx.trace.why("waiting its turn to search");
            return;
        };
        (intent.goal, intent.motion, intent.purpose) = (Some(spot), Motion::Hold, Purpose::Travel);
        let distance = cx.offset_to(spot).length();
        if !cx.trace.at_most(("distance", distance), ("there within", me.radius() / 2.0)) {
            return cx
                .trace
                .why("going to its spot")
                .detail(format_args!("going to ({:.1}, {:.1})", spot.x, spot.y));
        }
        cx.trace.why("on its spot");
        if !self.stays {
            cx.done();
        }
    }

    fn check(&self) -> Result<(), String> {
        match self.candidates(Vec2::ZERO).nth(MOST_CANDIDATES) {
            Some(_) => Err(format!(
                "that is past the limit of {MOST_CANDIDATES} candidates; widen `spacing` or narrow `radius`"
            )),
            None => Ok(()),
        }
    }

    /// It gives up its spot. A search that found none is kept, so that it goes on failing between tries.
    fn restart(&self, state: &mut State) {
        if state.spot.is_some() {
            *state = State::default();
        }
    }
}

impl Spot {
    fn is_outdated(&self, state: &State, threat: Option<Vec2>, cx: &mut Cx<'_>) -> bool {
        let Some(survey) = &state.survey else { return true };
        if survey.made.wait(REST, cx.senses).is_some() {
            return false;
        }
        let Some(spot) = state.spot else { return true };
        let moved = survey
            .threat
            .zip(threat)
            .map_or(0.0, |(then, now)| cx.senses.offset(then, now).length());
        cx.trace.above(("the threat has moved", moved), ("drift", self.drift))
            || cx.me.move_status == Some(MoveStatus::NoRoute)
            || search::is_occupied(spot, cx.me, cx.senses)
            || !cx.trace.check(
                "its spot passes the sight test",
                self.has_right_sight(spot, threat, cx.me, cx.senses),
            )
    }
}

impl Coordinated for Spot {
    const EVERY_USE: bool = true;

    fn coordinate(members: &mut [Member<'_, Self>], senses: &Senses<'_>, _: &mut Rng) {
        let mut askers = Vec::new();
        for (index, Member { state, .. }) in members.iter_mut().enumerate() {
            if state.ran_at.is_some_and(|then| then.saturating_add(1) < senses.tick) {
                **state = State::default();
            }
            askers.extend(
                state.request.as_ref().map(|request| (request.since, index, request.middle)),
            );
        }
        askers.sort_by_key(|&(since, index, _)| (since, index));

        let mut searchers: Vec<(usize, Vec2)> = Vec::new();
        for (_, index, middle) in askers {
            let asker = &members[index];
            let apart = |other: &Member<'_, Self>| {
                asker
                    .params
                    .apart
                    .max(other.params.apart)
                    .max(asker.agent.radius() + other.agent.radius())
            };
            let reaches = |other: &Member<'_, Self>, at: Vec2, more: f32| {
                senses.offset(middle, at).length() < asker.params.reach() + apart(other) + more
            };
            if searchers.len() == MOST_SEARCHES_A_TICK {
                break;
            } else if searchers
                .iter()
                .any(|&(other, at)| reaches(&members[other], at, members[other].params.reach()))
            {
                continue;
            }
            let claims = members
                .iter()
                .filter(|other| other.agent.id != asker.agent.id)
                .filter_map(|other| {
                    let at =
                        other.state.spot.filter(|&at| reaches(other, at, asker.params.radius))?;
                    Some(Claim { at, by: other.agent.id, apart: apart(other) })
                });
            let claims = Some(claims.collect());
            if let Some(request) = &mut members[index].state.request {
                request.claims = claims;
            }
            searchers.push((index, middle));
        }
    }
}
