//! The floor of a Wavefront `.obj` that has one storey.

use super::LevelOptions;
use crate::ScenarioError;
use crate::files::Reader;
use crate::text::Text;
use tickscope_core::{Buckets, Polygons, Rect, Vec2, Vec3, limits};

/// A face is floor if the cosine of its slope is at least this, which is about 50°.
const LEVEL_ENOUGH: f32 = 0.64;
/// A rise of more than this is a wall, and floors so far apart are storeys. In metres.
const STEP: f32 = 0.5;

/// A slab that is thicker than this may be a room that is inside out. In metres.
const HEADROOM: f32 = 1.8;

/// One face, with z up.
struct Face<'a> {
    line: &'a str,
    corners: Vec<Vec3>,
    /// Twice its area, along its normal.
    area: Vec3,
}

pub(super) fn read(
    text: &Text,
    options: &LevelOptions,
    reader: &Reader<'_>,
) -> Result<Polygons, ScenarioError> {
    let mut faces = parse(text, options.cell())?;
    if !is_z_up(&faces, options, &|note| reader.note(&text.file, note)) {
        let turn = |it: Vec3| Vec3::new(it.x, -it.z, it.y);
        for face in &mut faces {
            face.corners.iter_mut().for_each(|corner| *corner = turn(*corner));
            face.area = turn(face.area);
        }
    }

    let (level, steep): (Vec<_>, Vec<_>) =
        faces.iter().partition(|face| face.area.z.abs() >= LEVEL_ENOUGH * face.area.length());
    let all_level = Storey::new(level);
    // A ceiling, or the underside of a slab. One with nothing facing it is floor that is wound the other way.
    let is_floor = |face: &&Face<'_>| {
        face.area.z > 0.0
            || (face.area.z < 0.0
                && !all_level.others_at(face).any(|(other, _)| other.area.z > 0.0))
    };
    let storey = Storey::new(all_level.faces.iter().copied().filter(is_floor).collect());
    for face in &storey.faces {
        if let Some((other, _)) = storey.others_at(face).find(|(_, rise)| rise.abs() > STEP) {
            let line = text.error_in(other.line, "").line().unwrap_or_default();
            return Err(text.error_in(face.line, format!(
                "this face lies over or under the one on line {line}, and a level has one storey; export one floor, or its navigation mesh"
            )));
        }
    }
    let is_over_a_room =
        |face: &&Face<'_>| all_level.others_at(face).any(|(_, rise)| rise < -HEADROOM);
    if storey.faces.iter().any(is_over_a_room) {
        reader.note(&text.file, "the floor lies high over faces that point down; if those are the floor, flip the mesh's faces");
    }
    if storey.faces.is_empty() {
        return Err(text.error("no face is level enough to be floor; export the floor's faces"));
    }
    let place = |corner: Vec2| options.origin + corner;
    let floors = storey
        .faces
        .iter()
        .map(|face| face.corners.iter().map(|it| place(it.truncate())).collect());
    let walls =
        steep.into_iter().filter_map(|face| storey.wall(face)).map(|ends| ends.map(place).to_vec());
    Polygons::new(floors.collect(), walls.collect()).map_err(|error| text.error(error.message()))
}

/// Most tools write y up, so z is guessed only if the mesh has next to no floor that way.
fn is_z_up(faces: &[Face<'_>], options: &LevelOptions, note: &dyn Fn(&str)) -> bool {
    if let Some(is_z_up) = options.z_up {
        return is_z_up;
    }
    let across = |axis: usize| faces.iter().map(|face| face.area[axis].abs()).sum::<f32>();
    let is_z_up = across(1) < across(2) / 8.0;
    let span = |axis: usize| {
        let all = || faces.iter().flat_map(|face| &face.corners).map(|corner| corner[axis]);
        all().fold(f32::MIN, f32::max) - all().fold(f32::MAX, f32::min)
    };
    if is_z_up {
        note("z was taken to be up, since the mesh lies flat that way; to choose, give `z_up`");
    } else if span(2) < span(1) {
        note("y was taken to be up, though the mesh is flatter along z; to choose, give `z_up`");
    }
    is_z_up
}

fn parse(text: &Text, unit: f32) -> Result<Vec<Face<'_>>, ScenarioError> {
    let (mut vertices, mut faces, mut count) = (Vec::new(), Vec::new(), 0);
    for line in text.lines() {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        match words.next() {
            Some("v") => {
                let mut number = || {
                    let number = words.next()?.replace(',', ".").parse::<f32>().ok()? * unit;
                    (number.abs() <= limits::COORDINATE).then_some(number)
                };
                let vertex = (|| Some(Vec3::new(number()?, number()?, number()?)))();
                let refusal =
                    || format!("a vertex is three numbers within ±{} m", limits::COORDINATE);
                vertices.push(vertex.ok_or_else(|| text.error_in(line, refusal()))?);
            }
            Some("f") => {
                let corner = |word: &str| {
                    let number: Option<isize> =
                        word.split('/').next().and_then(|it| it.parse().ok());
                    let index = number.and_then(|it| {
                        if it < 0 {
                            vertices.len().checked_add_signed(it)
                        } else {
                            it.unsigned_abs().checked_sub(1)
                        }
                    });
                    let refusal = || {
                        format!(
                            "`{word:.20}` is not one of the {} vertices before this face",
                            vertices.len()
                        )
                    };
                    index
                        .and_then(|it| vertices.get(it).copied())
                        .ok_or_else(|| text.error_in(word, refusal()))
                };
                let corners: Vec<Vec3> = words.map(corner).collect::<Result<_, _>>()?;
                count += corners.len();
                if corners.len() < 3 {
                    return Err(text.error_in(line, "a face needs at least three vertices"));
                } else if count > limits::CORNERS {
                    return Err(text.error_in(
                        line,
                        format!(
                            "this is past the limit of {} corners; export fewer faces",
                            limits::CORNERS
                        ),
                    ));
                }
                let area = fan(&corners).map(|[a, b, c]| (b - a).cross(c - a)).sum();
                faces.push(Face { line, corners, area });
            }
            _ => {}
        }
    }
    if faces.is_empty() {
        return Err(text.error("this has no faces; export the floor as a mesh"));
    }
    Ok(faces)
}

fn fan(corners: &[Vec3]) -> impl Iterator<Item = [Vec3; 3]> {
    corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]])
}

/// Level faces, which can be found by where they are.
struct Storey<'a> {
    faces: Vec<&'a Face<'a>>,
    buckets: Buckets,
    /// The face that each of the buckets' triangles is of.
    owners: Vec<usize>,
}

impl<'a> Storey<'a> {
    fn new(faces: Vec<&'a Face<'a>>) -> Self {
        let triangles = faces.iter().enumerate().flat_map(|(index, face)| {
            fan(&face.corners).map(move |it| (index, it.map(Vec3::truncate)))
        });
        let (owners, triangles): (Vec<_>, Vec<_>) = triangles.unzip();
        Self { faces, buckets: Buckets::new(&triangles), owners }
    }

    /// The faces over or under a place, each with its height there.
    fn at(&self, place: Vec2) -> impl Iterator<Item = (&'a Face<'a>, f32)> {
        let mut near = Vec::new();
        self.buckets.each_in(Rect::around([place]), |it, _| {
            near.push(self.faces[self.owners[it as usize]])
        });
        near.into_iter().filter(move |face| face.covers(place)).map(move |face| {
            let first = face.corners[0];
            (face, first.z - (place - first.truncate()).dot(face.area.truncate()) / face.area.z)
        })
    }

    /// The other faces over or under the middles of this one's parts, each with how far above it is.
    fn others_at(&self, face: &'a Face<'a>) -> impl Iterator<Item = (&'a Face<'a>, f32)> {
        let middles = fan(&face.corners).take(4).map(|[a, b, c]| (a + b + c) / 3.0);
        let others = middles.filter(|it| face.covers(it.truncate())).flat_map(|middle| {
            self.at(middle.truncate()).map(move |(other, height)| (other, height - middle.z))
        });
        others.filter(move |(other, _)| !std::ptr::eq(*other, face))
    }

    /// The ends of a steep face as seen from above, if it rises more than a step from floor beside it.
    fn wall(&self, face: &Face<'_>) -> Option<[Vec2; 2]> {
        const BESIDE: f32 = 0.02;
        let heights = || face.corners.iter().map(|corner| corner.z);
        let (foot, top) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
        let across = face.area.truncate().try_normalize()?;
        let places = || face.corners.iter().map(|corner| corner.truncate());
        let order = |a: &Vec2, b: &Vec2| across.perp_dot(*a).total_cmp(&across.perp_dot(*b));
        let ends = [places().min_by(order)?, places().max_by(order)?];
        let middle = ends[0].midpoint(ends[1]);
        let mut floors = [BESIDE, -BESIDE].into_iter().flat_map(|it| self.at(middle + across * it));
        floors.any(|(_, floor)| foot <= floor + STEP && top > floor + STEP).then_some(ends)
    }
}

impl Face<'_> {
    fn covers(&self, place: Vec2) -> bool {
        let ends = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let is_east = |&(a, b): &(&Vec3, &Vec3)| {
            let is_left = (b - a).truncate().perp_dot(place - a.truncate()) > 0.0;
            (a.y <= place.y) != (b.y <= place.y) && is_left == (b.y > a.y)
        };
        self.area.z != 0.0 && ends.filter(is_east).count() % 2 == 1
    }
}
