//! Ticks built by hand, and ways to look at what they draw.

use std::sync::Arc;
use tickscope_core::*;
use tickscope_scene::{Bitmap, Camera, Mark, Options, Orbit, Picture, Rgba, Scene, extent};

pub(crate) const SIZE: Vec2 = Vec2::new(400.0, 300.0);

pub(crate) struct Stage {
    pub(crate) setup: Setup,
    pub(crate) tick: Tick,
    pub(crate) options: Options,
}

impl Stage {
    pub(crate) fn new(terrain: Terrain) -> Self {
        let level = Arc::new(Level::new(terrain).unwrap());
        let tick = Tick::new(Frame::new(level.clone(), 1.0 / 60.0), Decisions::default());
        let mut options = Options::default();
        options.grid = false;
        Self { setup: Setup::default().with_level(level), tick, options }
    }

    pub(crate) fn rows(rows: &[&str]) -> Self {
        Self::new(Terrain::Grid(Grid::from_rows(rows, 1.0).unwrap()))
    }

    pub(crate) fn add(&mut self, name: &str, body: Body, at: Vec2) -> &mut Agent {
        let agents = &mut self.tick.frame.agents;
        self.setup.kinds.entry("thing".into()).or_insert(Kind::new(body, []));
        self.tick.decisions.push(Intent::default(), [Note::default(); 2]);
        agents.push_mut(Agent::new(AgentId(agents.len() as u64), name, "thing", body, at))
    }

    pub(crate) fn disc(&mut self, name: &str, x: f32, y: f32) -> AgentId {
        self.add(name, Body::disc(0.4, 3.0), Vec2::new(x, y)).id
    }

    /// The first of an agent's two layers.
    pub(crate) fn layer(&mut self, agent: AgentId) -> &mut LayerDetail {
        let detail = self.tick.decisions.details.entry(agent).or_default();
        detail.layers.resize(2, LayerDetail::default());
        &mut detail.layers[0]
    }

    pub(crate) fn scene(&self) -> Scene<'_> {
        Scene::new(&self.tick, &self.setup)
    }

    pub(crate) fn camera(&self, orbit: Option<Orbit>) -> Camera {
        Camera::fitted(SIZE, orbit, extent(&self.tick))
    }

    pub(crate) fn draw(&self, camera: &Camera) -> Picture {
        self.scene().draw(camera, &self.options)
    }

    pub(crate) fn colour(&self, agent: AgentId) -> Rgba {
        self.options.theme.agent(&self.setup, self.tick.frame.agent(agent).unwrap())
    }
}

pub(crate) fn both_cameras() -> [Option<Orbit>; 2] {
    [None, Some(Orbit::default())]
}

pub(crate) fn texts(picture: &Picture) -> Vec<&str> {
    let texts = picture.marks.iter().filter_map(|mark| match mark {
        Mark::Text { text, .. } => Some(text.as_str()),
        _ => None,
    });
    texts.collect()
}

/// Every point that places a mark.
pub(crate) fn points(mark: &Mark) -> Vec<Vec2> {
    match mark {
        Mark::Polygon { points, .. } | Mark::Line { points, .. } => points.clone(),
        Mark::Patch { pieces, .. } => pieces.iter().flatten().copied().collect(),
        Mark::Circle { centre, radius, .. } => vec![*centre - *radius, *centre + *radius],
        Mark::Plate { area, .. } | Mark::Image { area, .. } => vec![area.min, area.max],
        Mark::Text { at, .. } => vec![*at],
        other => panic!("these tests must learn {other:?}"),
    }
}

/// The marks of `picture` that `other` lacks.
pub(crate) fn added<'a>(picture: &'a Picture, other: &Picture) -> Vec<&'a Mark> {
    picture.marks.iter().filter(|mark| !other.marks.contains(mark)).collect()
}

/// A picture as it comes out in a PNG file.
pub(crate) struct Pixels(pub(crate) Bitmap);

impl Pixels {
    pub(crate) fn of(picture: &Picture) -> Self {
        Self(Bitmap::decode(&picture.to_png().unwrap()).unwrap())
    }

    pub(crate) fn at(&self, pixel: Vec2) -> Rgba {
        let start = 4 * (pixel.y as usize * self.0.size[0] + pixel.x as usize);
        let [red, green, blue, alpha] = self.0.rgba[start..start + 4].try_into().unwrap();
        Rgba(red, green, blue, alpha)
    }

    pub(crate) fn showing(&self, camera: &Camera, x: f32, y: f32, z: f32) -> Rgba {
        self.at(camera.to_screen(Vec3::new(x, y, z)).unwrap())
    }
}
