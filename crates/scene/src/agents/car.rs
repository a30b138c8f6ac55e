//! Cars. Shapes are in shares of the car's length and width; x is forwards and y left.

use super::{Figure, middle_of};
use crate::camera::corners;
use crate::canvas::Canvas;
use crate::{Rgba, solid};
use std::f32::consts::TAU;
use tickscope_core::{Car, Quat, Rect, Vec2, Vec3, Wheel, math};

/// The body stops short of the full width, so that the wheels can be seen to work.
const HALF_BODY: f32 = 0.38;
const HALF_TYRE: f32 = 0.075;
/// The left half of each outline, from the nose back.
const SILL: [(f32, f32); 4] = [(0.5, 0.27), (0.42, HALF_BODY), (-0.46, HALF_BODY), (-0.5, 0.32)];
const DECK: [(f32, f32); 4] = [(0.44, 0.26), (0.37, 0.36), (-0.44, 0.36), (-0.48, 0.3)];
const WINDOWS: [(f32, f32); 2] = [(0.18, 0.32), (-0.36, 0.32)];
const ROOF: [(f32, f32); 2] = [(0.02, 0.26), (-0.28, 0.26)];
const STRIPE: [(f32, f32); 2] = [(0.43, 0.06), (0.2, 0.06)];
/// The heights of the deck and of the roof above the centre, as shares of [`Car::height`].
const DECK_HEIGHT: f32 = 0.35;
const ROOF_HEIGHT: f32 = 1.0;
const TYRE_CORNERS: usize = 14;
/// Under this radius in pixels, a car has no wheels.
const WHEELED: f32 = 11.0;

const GLASS: Rgba = Rgba(34, 46, 64, 255);
const TYRE: Rgba = Rgba(74, 78, 86, 255);
const RIM: Rgba = Rgba(225, 229, 236, 255);

pub(super) fn resting_height(car: &Car) -> f32 {
    0.6 * car.wheel_radius() + car.height() / 2.0
}

pub(super) fn roof_height(car: &Car) -> f32 {
    resting_height(car) + ROOF_HEIGHT * car.height()
}

/// A car's place in the world.
struct Pose<'a> {
    car: &'a Car,
    centre: Vec3,
    rotation: Quat,
    /// Above 1 when the car would be too small to see.
    enlarged: f32,
}

impl Pose<'_> {
    fn place(&self, local: Vec3) -> Vec3 {
        self.centre + self.rotation * local * self.enlarged
    }

    fn outline(&self, half: &[(f32, f32)], height: f32) -> Vec<Vec3> {
        let size = Vec3::new(self.car.length, self.car.width, self.car.height());
        let mirrored = half.iter().rev().map(|&(x, y)| (x, -y));
        let corners = half.iter().copied().chain(mirrored);
        corners.map(|(x, y)| self.place(Vec3::new(x, y, height) * size)).collect()
    }
}

pub(super) fn draw(canvas: &mut Canvas, figure: &Figure<'_>, car: &Car, colour: Rgba) {
    let agent = figure.agent;
    let (rotation, wheels) = match &agent.chassis {
        Some(chassis) => (chassis.rotation, chassis.wheels),
        None => (Quat::from_rotation_z(agent.heading), wheels_at_rest(car)),
    };
    let enlarged = figure.metres() / agent.radius();
    let pose = Pose { car, centre: middle_of(agent), rotation, enlarged };
    let wheels = if figure.radius < WHEELED { &[] } else { &wheels[..] };
    match canvas.lens.eye {
        Some(eye) => draw_solid(canvas, &pose, wheels, eye, colour),
        None => draw_from_above(canvas, &pose, wheels, colour),
    }
}

fn wheels_at_rest(car: &Car) -> [Wheel; 4] {
    [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(ahead, left)| {
        let across = left * car.width * (HALF_BODY + HALF_TYRE);
        let hub = Vec3::new(
            ahead * car.wheelbase() / 2.0,
            across,
            car.wheel_radius() - resting_height(car),
        );
        Wheel { hub, ..Wheel::default() }
    })
}

fn draw_from_above(canvas: &mut Canvas, pose: &Pose<'_>, wheels: &[Wheel], colour: Rgba) {
    let half = Vec2::new(pose.car.wheel_radius(), HALF_TYRE * pose.car.width);
    for wheel in wheels {
        let tread = corners(Rect { min: -half, max: half });
        let turned = tread.map(|corner| math::rotate(corner, wheel.steer).extend(0.0));
        canvas.fill(turned.map(|corner| pose.place(wheel.hub + corner)), TYRE);
    }
    canvas.fill(pose.outline(&SILL, 0.0), colour.darker(0.2));
    canvas.fill(pose.outline(&DECK, DECK_HEIGHT), colour);
    canvas.fill(pose.outline(&STRIPE, DECK_HEIGHT), colour.lighter(0.75));
    canvas.fill(pose.outline(&WINDOWS, DECK_HEIGHT), GLASS);
    canvas.fill(pose.outline(&ROOF, ROOF_HEIGHT), colour);
}

/// Flat planes part the body from the cabin and from the wheels, which settles what hides what.
fn draw_solid(canvas: &mut Canvas, pose: &Pose<'_>, wheels: &[Wheel], eye: Vec3, colour: Rgba) {
    let eye = pose.rotation.conjugate() * (eye - pose.centre) / pose.enlarged;
    let mut wheels = wheels.to_vec();
    wheels.sort_by(|a, b| b.hub.distance(eye).total_cmp(&a.hub.distance(eye)));
    let in_front = |wheel: &&Wheel| eye.y * wheel.hub.y.signum() > HALF_BODY * pose.car.width;
    let cabin = |canvas: &mut Canvas| {
        let (windows, roof) =
            (pose.outline(&WINDOWS, DECK_HEIGHT), pose.outline(&ROOF, ROOF_HEIGHT));
        solid::prism(canvas, [&windows, &roof], GLASS, colour);
    };
    let upright = eye.z > DECK_HEIGHT * pose.car.height();

    wheels
        .iter()
        .filter(|wheel| !in_front(wheel))
        .for_each(|wheel| draw_wheel(canvas, pose, wheel));
    if !upright {
        cabin(canvas);
    }
    let (sill, deck) = (pose.outline(&SILL, -0.5), pose.outline(&DECK, DECK_HEIGHT));
    solid::prism(canvas, [&sill, &deck], colour, colour);
    solid::face(canvas, &pose.outline(&STRIPE, DECK_HEIGHT), pose.centre, colour.lighter(0.75));
    if upright {
        cabin(canvas);
    }
    wheels.iter().filter(in_front).for_each(|wheel| draw_wheel(canvas, pose, wheel));
}

fn draw_wheel(canvas: &mut Canvas, pose: &Pose<'_>, wheel: &Wheel) {
    let forward = math::direction(wheel.steer);
    let axle = forward.perp().extend(0.0) * HALF_TYRE * pose.car.width;
    // Rolling forwards carries the top of the wheel towards the nose.
    let point = |side: f32, turns: f32, reach: f32| {
        let out = math::direction(turns * TAU - wheel.spin) * reach * pose.car.wheel_radius();
        pose.place(wheel.hub + axle * side + (forward * out.x).extend(out.y))
    };
    let ring = |side: f32, reach: f32| -> [Vec3; TYRE_CORNERS] {
        std::array::from_fn(|corner| point(side, corner as f32 / TYRE_CORNERS as f32, reach))
    };
    solid::prism(canvas, [&ring(1.0, 1.0), &ring(-1.0, 1.0)], TYRE.darker(0.3), TYRE);
    let hub = pose.place(wheel.hub);
    for side in [1.0, -1.0] {
        solid::face(canvas, &ring(side, 0.62), hub, RIM);
        let spoke = [-0.04, 0.04, 0.46, 0.54].map(|turns| point(side, turns, 0.64));
        solid::face(canvas, &spoke, hub, TYRE);
    }
}
