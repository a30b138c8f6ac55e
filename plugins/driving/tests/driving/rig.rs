//! Scenarios built in code, and ways to watch them from outside.

use tickscope_core::prelude::*;
use tickscope_core::*;
use tickscope_driving::DrivingPlugin;
use tickscope_physics3d::Rapier3d;
use tickscope_script::ScriptPlugin;

pub(crate) fn registry() -> Registry {
    let plugins = Registry::new().with(ScriptPlugin).with(DrivingPlugin);
    plugins.with_physics(PhysicsKind::Rapier3d, Rapier3d::default())
}

pub(crate) fn on(level: impl Into<std::sync::Arc<Level>>) -> Setup {
    Setup::default().with_physics(PhysicsKind::Rapier3d).with_level(level)
}

/// Adds a car of a kind of its own, named "0", "1" and so on. An empty `driver` parks it.
pub(crate) fn add<'a>(
    setup: &'a mut Setup,
    car: Car,
    driver: &str,
    at: Vec2,
    forward: Vec2,
) -> &'a mut AgentSpec {
    let kind = Label::intern(&setup.agents.len().to_string());
    let stack: Vec<_> =
        [driver].into_iter().filter(|name| !name.is_empty()).map(LayerSpec::new).collect();
    setup.kinds.insert(kind, Kind::new(Body::Car(car), stack));
    let mut spec = AgentSpec::new(kind, at).named(kind.as_str());
    spec.heading_deg = Some(math::angle_of(forward).to_degrees());
    setup.agents.push_mut(spec)
}

/// Steps until `done` says so or `seconds` have passed, and returns the last frame.
pub(crate) fn drive(setup: Setup, seconds: f64, mut done: impl FnMut(&Frame) -> bool) -> Frame {
    let mut world = World::new(&registry(), setup).unwrap();
    while !done(world.frame()) && world.frame().time < seconds {
        let tick = world.step(&Watch::NONE);
        assert!(tick.decisions.failures.is_empty(), "{:?}", tick.decisions.failures);
    }
    world.frame().clone()
}

/// A lower bound on the gap between two cars; negative if they overlap.
pub(crate) fn gap(one: &Agent, other: &Agent) -> f32 {
    let reach = |agent: &Agent, axis: Vec2| {
        let (car, nose) = (agent.body.car().unwrap(), agent.forward());
        (nose.dot(axis).abs() * car.length + nose.perp_dot(axis).abs() * car.width) / 2.0
    };
    let axes = [one, other].into_iter().flat_map(|car| [car.forward(), car.forward().perp()]);
    let gap =
        |axis| (one.at() - other.at()).dot(axis).abs() - reach(one, axis) - reach(other, axis);
    axes.map(gap).fold(f32::MIN, f32::max)
}

/// Cars that the drivers were not built round.
pub(crate) fn other_cars() -> [Car; 4] {
    let stock = Car::default();
    [
        tuned(stock, |car| car.drive = Drivetrain::Rear),
        tuned(stock, |car| {
            (car.mass, car.length, car.width) = (6000.0, 7.0, 2.4);
            (car.max_speed, car.engine_accel, car.grip) = (28.0, 2.0, 6.0);
        }),
        tuned(stock, |car| {
            (car.mass, car.length, car.width) = (150.0, 1.9, 1.2);
            (car.max_speed, car.engine_accel, car.grip) = (30.0, 8.0, 18.0);
        }),
        tuned(stock, |car| {
            (car.max_speed, car.engine_accel, car.grip) = (80.0, 9.0, 5.0);
            car.max_steer_deg = 22.0;
        }),
    ]
}

/// This car with some of its numbers changed.
pub(crate) fn tuned(mut car: Car, change: impl FnOnce(&mut Car)) -> Car {
    change(&mut car);
    car
}
