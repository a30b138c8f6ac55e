//! How far a restaging strays from its recording.

use tickscope_core::{Name, Restaged, Watch, World};

/// For each second, the worst distance so far and whose it is. The trails must still be whole.
pub(super) fn measure(mut world: World, restaged: &Restaged) -> Vec<(f32, Name)> {
    let (mut drift, mut worst) = (Vec::new(), None::<(f32, Name)>);
    for tick in 1..restaged.ticks {
        world.step(&Watch::NONE);
        let frame = world.frame();
        for agent in &frame.agents {
            let Some(point) = restaged.agents.get(&agent.name).and_then(|it| it.on_trail(tick))
            else {
                continue;
            };
            let distance = frame.level.offset(point.at, agent.at()).length();
            if point.tick == tick && worst.as_ref().is_none_or(|(most, _)| distance > *most) {
                worst = Some((distance, agent.name.clone()));
            }
        }
        let seconds = frame.time;
        let ended = if tick + 1 == restaged.ticks { seconds.ceil() } else { seconds.floor() };
        if let Some(worst) = &worst {
            drift.resize(drift.len().max(ended as usize), worst.clone());
        }
    }
    drift
}
