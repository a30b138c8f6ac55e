//! The drivers in somebody else's physics: soft tyres, slow steering and no `Chassis`.

use crate::circuits::*;
use crate::rig::*;
use tickscope_core::prelude::*;
use tickscope_core::*;

/// One car on two tyres whose force builds with their slip angle.
#[derive(Clone, Default)]
struct SoftTyres {
    yaw_rate: f32,
    steer: f32,
}

impl SoftTyres {
    fn roll(&mut self, agent: &mut Agent, pedals: Pedals, dt: f32) {
        let car = *agent.body.car().unwrap();
        let (arm, own) = (car.wheelbase() / 2.0, math::rotate(agent.velocity(), -agent.heading));
        self.steer += (pedals.steer_deg.to_radians() - self.steer) * dt / 0.05;
        let along =
            pedals.throttle * car.engine_accel - pedals.brake * car.grip * own.x.clamp(-1.0, 1.0);
        let mut accel = Vec2::ZERO;
        // The front tyres reach their grip at 3.4° of slip and the rear at 2.6°, so it understeers.
        for (ahead, steer, peak_slip) in [(arm, self.steer, 0.06), (-arm, 0.0, 0.045)] {
            let rolling = math::rotate(own + Vec2::Y * self.yaw_rate * ahead, -steer);
            let across = -car.grip * rolling.y / rolling.x.abs().max(2.0) / peak_slip;
            let push =
                math::rotate(Vec2::new(along, across).clamp_length_max(car.grip) / 2.0, steer);
            self.yaw_rate += ahead * push.y / (arm * arm) * dt;
            accel += push;
        }
        agent.vel += math::rotate(accel * dt, agent.heading).extend(0.0);
        agent.pos += agent.vel * dt;
        agent.heading = math::wrap_angle(agent.heading + self.yaw_rate * dt);
    }
}

impl Physics for SoftTyres {
    fn carries(&self, _: &Body) -> bool {
        true
    }

    fn step(&mut self, Movement { agents, intents, dt, .. }: Movement<'_>) {
        if let Motion::Drive(pedals) = intents[0].motion {
            (0..8).for_each(|_| self.roll(&mut agents[0], pedals, dt / 8.0));
        }
    }

    fn fork(&self) -> Box<dyn Physics> {
        Box::new(self.clone())
    }
}

fn world(setup: Setup) -> World {
    World::new(&registry().with_physics(PhysicsKind::Rapier3d, SoftTyres::default()), setup)
        .unwrap()
}

fn lap(level: std::sync::Arc<Level>) {
    let mut setup = on(level);
    let mut steward = enter(&mut setup, Car::default(), 0.0, 0.0).1;
    let mut world = world(setup);
    while steward.laps.is_empty() && world.frame().time < 400.0 {
        world.step(&Watch::NONE);
        steward.watch(&world.frame().agents[0], world.frame().time);
    }
    println!("{:.1?} s, {:.2} m inside", steward.laps, steward.least_room);
    assert!(steward.laps.len() == 1 && steward.least_room > 0.0);
}

#[test]
fn the_racing_driver_laps_inside_the_edges() {
    (0..3).map(made_up).for_each(lap);
}

#[test]
#[ignore = "reads the real circuits"]
fn the_racing_driver_laps_the_real_circuits_inside_the_edges() {
    REAL.iter().for_each(|(name, _)| lap(real(name)));
}

#[test]
fn the_derby_driver_reaches_its_rival() {
    for at in [Vec2::X, Vec2::Y, Vec2::NEG_X] {
        let mut setup = on(Level::default());
        add(&mut setup, Car::default(), "driving.derby", Vec2::ZERO, Vec2::X);
        add(&mut setup, Car::default(), "", at * 30.0, Vec2::Y);
        let mut world = world(setup);
        assert!(
            (0..480)
                .any(|_| world.step(&Watch::NONE).frame.agents[0].at().distance(at * 30.0) < 5.0)
        );
    }
}
