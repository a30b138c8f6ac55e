//! Which layer to look at first.

use super::Moment;
use tickscope_core::{Intent, Label, Motion, Note, Purpose, Source};

/// A layer that leaves less than this share of the headway that it was given has stopped the agent.
const CUT: f32 = 0.5;
/// What the built-in layers say when they leave the motion as it is.
const IDLE: [&str; 12] = [
    "already circling its target",
    "nobody in the way",
    "nobody steers it",
    "on autopilot until a key is pressed",
    "pedals cannot be bent",
    "the way is clear",
    "standing still",
    "safe",
    "no target",
    "nowhere to go",
    "nothing to chase",
    "the target is behind a wall",
];

/// The last layer that took away headway or else set the motion. For an agent that was not
/// watched, it is the last whose reason says that it did something.
pub(super) fn of_motion(now: &Moment<'_>) -> Option<Label> {
    let layers = now.tick.layers(Source::Agent(now.agent.id));
    let (mut before, mut stopper, mut mover) = (Intent::default(), None, None);
    for (note, after) in layers.filter_map(|(note, detail)| Some((note, detail?.intent))) {
        stopper = stops(&before, &after).then_some(note.layer).or(stopper);
        mover = differs(before.motion, after.motion).then_some(note.layer).or(mover);
        before = after;
    }
    let is_running =
        |note: &&Note| !note.is_stack() && ![Note::DISABLED, Note::SUSPENDED].contains(&note.why);
    let mut running = now.notes.iter().filter(is_running);
    // A choosing layer has a reason on every tick, and moves nobody itself.
    let chooses =
        |note: &Note| note.layer.rsplit(':').next().is_some_and(|it| it.starts_with("decide."));
    let active = running.clone().rfind(|note| !IDLE.contains(&note.why.as_str()) && !chooses(note));
    stopper.or(mover).or(active.or_else(|| running.next()).map(|note| note.layer))
}

/// The last layer that changed a choice. For an agent that was not watched, it is the first layer.
pub(super) fn of_choice<T: PartialEq>(
    now: &Moment<'_>,
    choice: impl Fn(&Intent) -> T,
) -> Option<Label> {
    let layers = now.tick.layers(Source::Agent(now.agent.id));
    let (mut before, mut chooser) = (choice(&Intent::default()), None);
    for (note, after) in layers.filter_map(|(note, detail)| Some((note, choice(&detail?.intent)))) {
        chooser = (after != before).then_some(note.layer).or(chooser);
        before = after;
    }
    chooser.or(now.notes.first().map(|note| note.layer))
}

fn stops(before: &Intent, after: &Intent) -> bool {
    let asked = before.motion.velocity().unwrap_or_default();
    let is_cut = match after.motion {
        Motion::Drive(_) => false,
        motion => motion.velocity().unwrap_or_default().dot(asked) < CUT * asked.length_squared(),
    };
    is_cut || (before.purpose != Purpose::Wait && after.purpose == Purpose::Wait)
}

/// By more than trimming it.
fn differs(before: Motion, after: Motion) -> bool {
    match before.velocity().zip(after.velocity()) {
        Some((before, after)) => {
            before.normalize_or_zero().distance(after.normalize_or_zero()) > 0.1
        }
        None => before != after,
    }
}
