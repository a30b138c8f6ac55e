//! Whose gizmos are drawn, and how strongly.

mod built_in;
mod shapes;

pub(crate) use shapes::{Ink, Pass};

use crate::canvas::Canvas;
use crate::{Options, Scene, Scope};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use tickscope_core::{Gizmo, Label, Level, Meaning, Pen, Source, Tick};

/// The group that belongs to the level, such as a pitch's lines. It is always drawn.
const MARKINGS: Label = Label::new("markings");
/// With more agents than this, gizmos are faint until an agent is selected.
const BUSY: usize = 12;
/// See [`Scope::UnlessCrowded`].
const CROWDED: usize = 24;
/// So many agents are a crowd too when the selected one's radius is under so many pixels, as on a race track.
const CROWDED_FROM_AFAR: (usize, f32) = (4, 6.0);

/// Gizmos that are switched on and off together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// The name to put in [`Options::hidden`].
    pub name: Label,
    /// Gives it a colour in a list: the first meaning in it that is more than a guide.
    pub meaning: Meaning,
}

/// The groups that have something to draw on this tick, in order of name.
pub fn groups(tick: &Tick) -> Vec<Group> {
    let mut groups = BTreeMap::new();
    for source in sources(tick) {
        for Gizmo { pen, .. } in traced(tick, source).chain(&built_in::gizmos(tick, source, false))
        {
            let group =
                groups.entry(pen.group).or_insert(Group { name: pen.group, meaning: pen.meaning });
            if group.meaning == Meaning::Guide {
                group.meaning = pen.meaning;
            }
        }
    }
    if !tick.frame.stimuli.is_empty() {
        let Pen { group: name, meaning } = built_in::STIMULUS;
        groups.insert(name, Group { name, meaning });
    }
    groups.remove(&MARKINGS);
    groups.into_values().collect()
}

/// The rules and coaches, then the watched agents.
fn sources(tick: &Tick) -> impl Iterator<Item = Source> {
    let reports = tick.decisions.reports.iter().map(|report| report.source);
    reports.chain(tick.decisions.details.keys().copied().map(Source::Agent))
}

fn traced(tick: &Tick, source: Source) -> impl Iterator<Item = &Gizmo> {
    tick.layers(source).filter_map(|(_, detail)| detail).flat_map(|detail| &detail.gizmos)
}

fn on_level<'a>(gizmo: Cow<'a, Gizmo>, level: &Level) -> Cow<'a, Gizmo> {
    match gizmo.shape.on(level) {
        Cow::Owned(shape) => Cow::Owned(Gizmo { pen: gizmo.pen, shape }),
        Cow::Borrowed(_) => gizmo,
    }
}

/// The gizmos to draw, weakest first.
pub(crate) struct Gizmos<'a>(Vec<(Cow<'a, Gizmo>, Ink)>);

impl<'a> Gizmos<'a> {
    /// `scale` is in pixels to a metre.
    pub(crate) fn new(scene: &Scene<'a>, options: &Options, scale: f32) -> Self {
        let (tick, theme) = (scene.tick, options.theme);
        let selected = scene.selected.and_then(|id| tick.frame.agent(id));
        let chosen = selected.map(|agent| Source::Agent(agent.id));
        let coach = selected.and_then(|agent| agent.team).map(Source::Coach);
        let (few, least_radius) = CROWDED_FROM_AFAR;
        let is_afar = selected.is_some_and(|agent| agent.radius() * scale < least_radius);
        let spare_crowd = options.scope == Scope::UnlessCrowded
            && tick.frame.agents.len() > if is_afar { few } else { CROWDED };
        let mut shown = Vec::new();
        for source in sources(tick).filter(|source| Some(*source) != chosen).chain(chosen) {
            let emphasis = match source {
                _ if Some(source) == chosen => Some(Emphasis::Strong),
                _ if Some(source) == coach => Some(Emphasis::Plain),
                _ if options.scope == Scope::Selected => None,
                Source::Agent(_) if spare_crowd => None,
                Source::Rule(_) => Some(Emphasis::Plain),
                _ if chosen.is_some() || tick.frame.agents.len() > BUSY => Some(Emphasis::Faint),
                _ => Some(Emphasis::Plain),
            };
            let built_in = built_in::gizmos(tick, source, Some(source) == chosen);
            for gizmo in
                traced(tick, source).map(Cow::Borrowed).chain(built_in.into_iter().map(Cow::Owned))
            {
                let ink = match emphasis {
                    _ if gizmo.pen.group == MARKINGS => Ink::marking(theme),
                    Some(emphasis) if !options.hidden.contains(&gizmo.pen.group) => {
                        Ink::new(theme, gizmo.pen.meaning, emphasis)
                    }
                    _ => continue,
                };
                shown.push((on_level(gizmo, &tick.frame.level), ink));
            }
        }
        if !options.hidden.contains(&built_in::STIMULUS.group) {
            let present = tick.frame.stimuli.iter().map(|it| (it, Emphasis::Strong));
            let past = scene.trails.into_iter().flat_map(|all| all.lingering(tick.frame.time));
            // Footsteps come in rows, so only the newest of each name and source is labelled.
            let mut labelled = BTreeSet::new();
            for (stimulus, emphasis) in present.chain(past.map(|it| (it, Emphasis::Plain))) {
                let is_newest = labelled.insert((&stimulus.what, stimulus.source));
                let emphasis = if is_newest { emphasis } else { emphasis.min(Emphasis::Faint) };
                let ink = Ink::new(theme, built_in::STIMULUS.meaning, emphasis);
                shown.extend(
                    built_in::stimulus(stimulus, is_newest).map(|it| (Cow::Owned(it), ink)),
                );
            }
        }
        let strong = |gizmo: &Gizmo| Ink::new(theme, gizmo.pen.meaning, Emphasis::Strong);
        shown.extend(scene.gizmos.iter().map(|gizmo| (Cow::Borrowed(gizmo), strong(gizmo))));
        shown.sort_by_key(|(_, ink)| ink.emphasis);
        Self(shown)
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, pass: Pass) {
        for (gizmo, ink) in self.iter().filter(|(gizmo, ink)| ink.pass(&gizmo.shape) == pass) {
            ink.draw(canvas, &gizmo.shape);
        }
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (&Gizmo, &Ink)> {
        self.0.iter().map(|(gizmo, ink)| (&**gizmo, ink))
    }
}

/// How much a gizmo stands out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Emphasis {
    Marking,
    Faint,
    Plain,
    Strong,
}
