//! The bodies and props of a restaging's kinds, and the physics that carries them.

use crate::{Error, Mover, Timeline};
use std::collections::BTreeSet;
use tickscope_core::edit::{self, Path};
use tickscope_core::{Body, Command, Label, PhysicsKind, Setup};

/// Gives the kinds the bodies and props that they had on a tick.
pub(super) fn bring_up_to(tick: u64, setup: &mut Setup, timeline: &Timeline) -> Result<(), Error> {
    if timeline.mover() == Mover::World {
        let commands = timeline.to_setup().commands;
        let earlier = commands.iter().take_while(|due| due.tick <= tick);
        earlier.for_each(|due| change(setup, &due.command, Mover::World));
        return Ok(());
    }
    let history = &timeline.current().history;
    let mut from = history.range().start;
    if let Some((at, memory)) = history.checkpoint_in(from..=tick)? {
        from = at;
        for (name, (body, props)) in memory.kinds {
            let kind = setup.kinds.entry(name).or_default();
            (kind.body, kind.props) = (body, kind.props.edited(&[], &props)?);
        }
    }
    for recorded in history.ticks_in(from..tick + 1) {
        let landed = recorded?.commands.clone().into_iter().filter(|it| it.refused.is_none());
        landed.for_each(|applied| change(setup, &applied.command, Mover::Game));
    }
    Ok(())
}

fn change(setup: &mut Setup, command: &Command, mover: Mover) {
    let Command::Set { path, value } = command else { return };
    let (Path::KindBody(name, fields) | Path::KindProps(name, fields)) = path else { return };
    let Some(kind) = setup.kinds.get_mut(name) else { return };
    match (path, mover) {
        (Path::KindProps(..), _) => {
            kind.props = kind.props.edited(fields, value).unwrap_or(kind.props.clone());
        }
        (_, Mover::World) => {
            kind.body = edit::patched_body(&kind.body, fields, value).unwrap_or(kind.body);
        }
        // Tuning gives a whole body, which may be of another sort.
        _ => kind.body = edit::read(value).unwrap_or(kind.body),
    }
}

/// A game's kinds need not name a backend that carries their bodies. A kind that cannot be carried
/// becomes a disc, unless some agent needs its body to move.
pub(super) fn choose_physics(
    setup: &mut Setup,
    chosen: Option<PhysicsKind>,
    used: &BTreeSet<Label>,
    notes: &mut Vec<String>,
) {
    let needs = |body: &Body| match body {
        Body::Car(_) => Some(PhysicsKind::Rapier3d),
        Body::Ball(_) => Some(PhysicsKind::Rapier2d),
        _ => None,
    };
    let needed = used.iter().filter_map(|name| needs(&setup.kinds[name].body)).max();
    if let Some(needed) = needed.filter(|&needed| chosen.is_none() && needed != setup.physics) {
        notes.push(format!("its bodies need {needed:?}, so that moves them"));
    }
    setup.physics = chosen.or(needed).unwrap_or(setup.physics);
    for (name, kind) in &mut setup.kinds {
        let is_carried = needs(&kind.body).is_none_or(|needed| needed == setup.physics);
        if !is_carried && (kind.stack.is_empty() || !used.contains(name)) {
            let sort = kind.body.name();
            notes.push(format!("{:?} cannot carry a {sort}, so `{name}` is a disc", setup.physics));
            kind.body = Body::disc(kind.body.radius(), kind.body.max_speed());
        }
    }
}
