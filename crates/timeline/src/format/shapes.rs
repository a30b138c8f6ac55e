//! A gizmo's shape as a code, numbers and words. Codes are only ever added.

use super::{Damage, Written, not_in_format};
use tickscope_core::{IVec2, Shape, Vec2, Vec3};

/// How many of a shape's numbers come before its points.
pub(super) fn own_numbers(code: u8) -> usize {
    [0, 0, 4, 3, 4, 2, 5, 5, 1, 2, 2, 5, 0][usize::from(code)]
}

/// Whether the shape of this code has words.
pub(super) fn has_words(code: u8) -> bool {
    code == 10
}

/// Adds its numbers, and gives its code and words.
#[inline]
pub(super) fn write<'a>(shape: &'a Shape, numbers: &mut Vec<f32>) -> Written<(u8, &'a str)> {
    let (code, own): (u8, &[f32]) = match *shape {
        Shape::Path(_) => (0, &[]),
        Shape::GradedPath(_) => (1, &[]),
        Shape::Arrow(from, to) => (2, &[from.x, from.y, to.x, to.y]),
        Shape::Circle(at, radius) => (3, &[at.x, at.y, radius]),
        Shape::Sphere(at, radius) => (4, &[at.x, at.y, at.z, radius]),
        Shape::Cross(at) => (5, &[at.x, at.y]),
        Shape::Sector { centre, reach, half_angle } => {
            (6, &[centre.x, centre.y, reach.x, reach.y, half_angle])
        }
        Shape::Plane(from, to, height) => (7, &[from.x, from.y, to.x, to.y, height]),
        Shape::Cells(side, _) => (8, &[side]),
        Shape::Heat(size, _) => (9, &[size.x, size.y]),
        Shape::Text(at, _) => (10, &[at.x, at.y]),
        Shape::View { eye, heading, width_deg, reach } => {
            (11, &[eye.x, eye.y, heading, width_deg, reach])
        }
        Shape::Tiles(_) => (12, &[]),
        ref other => not_in_format(other)?,
    };
    numbers.extend_from_slice(own);
    match shape {
        Shape::Path(points) | Shape::Cells(_, points) => {
            numbers.extend(points.iter().flat_map(Vec2::to_array))
        }
        Shape::GradedPath(points) | Shape::Heat(_, points) => {
            numbers.extend(points.iter().flat_map(|(at, grade)| [at.x, at.y, *grade]))
        }
        // Whole numbers go as their bits.
        Shape::Tiles(runs) => numbers.extend(runs.iter().flat_map(|&(first, count)| {
            [first.x as u32, first.y as u32, count].map(f32::from_bits)
        })),
        Shape::Text(_, words) => return Ok((code, words)),
        _ => {}
    }
    Ok((code, ""))
}

pub(super) fn read(code: u8, numbers: &[f32], words: String) -> Result<Shape, Damage> {
    fn groups<const N: usize, T>(
        numbers: &[f32],
        make: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>, Damage> {
        match numbers.as_chunks() {
            (whole, []) => Ok(whole.iter().copied().map(make).collect()),
            _ => Err("a list of numbers ends midway".to_owned()),
        }
    }
    let at = Vec2::new;
    let plain = |points| groups(points, Vec2::from_array);
    let graded = |points| groups(points, |[x, y, grade]| (at(x, y), grade));
    let run = |numbers: [f32; 3]| {
        let [x, y, count] = numbers.map(f32::to_bits);
        (IVec2::new(x as i32, y as i32), count)
    };
    Ok(match (code, numbers) {
        (0, points) => Shape::Path(plain(points)?),
        (1, points) => Shape::GradedPath(graded(points)?),
        (2, &[x, y, to_x, to_y]) => Shape::Arrow(at(x, y), at(to_x, to_y)),
        (3, &[x, y, radius]) => Shape::Circle(at(x, y), radius),
        (4, &[x, y, z, radius]) => Shape::Sphere(Vec3::new(x, y, z), radius),
        (5, &[x, y]) => Shape::Cross(at(x, y)),
        (6, &[x, y, dx, dy, half_angle]) => {
            Shape::Sector { centre: at(x, y), reach: at(dx, dy), half_angle }
        }
        (7, &[x, y, to_x, to_y, height]) => Shape::Plane(at(x, y), at(to_x, to_y), height),
        (8, &[side, ref points @ ..]) => Shape::Cells(side, plain(points)?),
        (9, &[width, height, ref points @ ..]) => Shape::Heat(at(width, height), graded(points)?),
        (10, &[x, y]) => Shape::Text(at(x, y), words),
        (11, &[x, y, heading, width_deg, reach]) => {
            Shape::View { eye: at(x, y), heading, width_deg, reach }
        }
        (12, runs) => Shape::Tiles(groups(runs, run)?),
        _ => return Err(format!("there is no shape {code} of {} numbers", numbers.len())),
    })
}
