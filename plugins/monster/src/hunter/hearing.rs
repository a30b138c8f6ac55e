//! The stimuli that the monster hears, and going to look at one.

use super::Hunter;
use super::state::{Mode, Sighting, State};
use tickscope_core::{Stimulus, prelude::*};

const HEARD: Pen = Pen::new("heard", Meaning::Sense);
/// The longest that it walks to what it heard before its memory starts to run out, in seconds.
const LONGEST_WALK: f32 = 60.0;

impl Hunter {
    /// Starts a search at the nearest stimulus that it hears, if there is one.
    pub(super) fn listen(&self, state: &mut State, home: Vec2, cx: &mut Cx<'_>) {
        if self.hears.is_empty() {
            return;
        }
        let (me, senses) = (cx.me, cx.senses);
        let distance = |stimulus: &Stimulus| senses.offset(me.at(), stimulus.at).length();
        let listened_for = senses.stimuli.iter().filter(|stimulus| {
            stimulus.source != Some(me.id) && self.hears.iter().any(|name| *name == &*stimulus.what)
        });
        // With none in range, the checks speak of the nearest.
        let rank = |stimulus: &Stimulus| (distance(stimulus) > stimulus.range, distance(stimulus));
        let nearest = listened_for.map(|it| (rank(it), it));
        let nearest = nearest.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let Some(((_, distance), stimulus)) = nearest else { return };
        if !cx.trace.at_most(("distance to the stimulus", distance), ("its range", stimulus.range))
            || !self.may_hunt(state, home, stimulus.at, cx)
        {
            return;
        }
        cx.trace.line(HEARD, me.at(), me.at() + cx.offset_to(stimulus.at));
        let at = senses.level().wrap(stimulus.at);
        // A noise that goes on must not keep a walk alive that is getting nowhere.
        let is_same = state.mode == Mode::Search && state.last_seen.is_some_and(|it| it.at == at);
        state.last_seen = Some(Sighting { at, course: Vec2::ZERO, ago: 0.0 });
        if !is_same {
            if state.walk_to_noise.is_none() {
                cx.trace.event("heard something", stimulus.source);
            }
            state.reach.start_chase();
            state.enter(Mode::Search, Some(at));
            state.walk_to_noise = Some(LONGEST_WALK);
        }
    }
}
