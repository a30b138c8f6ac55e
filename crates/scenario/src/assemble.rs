//! From a scenario as written to a [`Setup`], reading the files that it names.

use crate::files::{Reader, beside};
use crate::{LevelOptions, ScenarioError, format, level, sprite};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use tickscope_core::{
    AgentId, Ball, Body, Car, Command, Disc, Error, Expectation, Grid, Kind, Label, LayerSpec,
    Level, Polygons, Rect, Scheduled, Setup, Team, Terrain, Track, edit,
};

/// Why a scenario cannot become a setup.
pub(crate) struct Refusal {
    /// The place in the scenario's text, and the cause if it lies there.
    pub(crate) error: Error,
    /// The cause, if it lies in a file that the scenario names at that place.
    pub(crate) in_file: Option<ScenarioError>,
}

impl Refusal {
    pub(crate) fn within(self, part: impl std::fmt::Display) -> Self {
        Self { error: self.error.within(part), ..self }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { error, in_file: None }
    }
}

impl From<ScenarioError> for Refusal {
    fn from(error: ScenarioError) -> Self {
        Self { error: Error::new(""), in_file: Some(error) }
    }
}

pub(crate) fn setup(
    written: format::Scenario,
    file: &Path,
    reader: &Reader<'_>,
) -> Result<Setup, Refusal> {
    let level = build_level(written.level.unwrap_or(format::Level::Plane), file, reader);
    let mut kinds = BTreeMap::new();
    for (name, written) in written.kinds {
        let kind = kind(written, file, reader);
        kinds.insert(Label::intern(&name), kind.map_err(|why| why.within(name).within("kinds"))?);
    }
    let commands = written.commands.into_iter().enumerate().map(|(index, written)| {
        command(written).map_err(|error| error.within(index).within("commands"))
    });
    let agents = written.agents.into_iter().enumerate().map(|(index, entry)| {
        entry.into_spec().map_err(|error| error.within(index).within("agents"))
    });
    let mut setup = Setup::default();
    setup.name = written.name;
    setup.about = written.about;
    setup.seed = written.seed.unwrap_or(setup.seed);
    setup.tick_rate = written.tick_rate.unwrap_or(setup.tick_rate);
    setup.ticks = written.ticks.unwrap_or(setup.ticks);
    setup.plugins = written.plugins;
    setup.physics = written.physics;
    let (level, placed) = level.map_err(|why| why.within("level"))?;
    let regions = written.regions.into_iter().map(|(name, region)| (name, Some(region)));
    setup.level = Arc::new(level.with_regions(regions).map_err(|error| error.within("regions"))?);
    let walled =
        setup.level.bounds().filter(|_| setup.level.has_walls() && setup.level.track().is_none());
    for (name, region) in setup.level.regions() {
        if walled
            .is_some_and(|bounds| !bounds.overlaps(Rect::around(region.polygon.iter().copied())))
        {
            reader.note(
                file,
                &format!("the region `{name}` lies outside the level; its corners are in metres"),
            );
        }
    }
    setup.kinds = kinds;
    setup.agents = agents.collect::<Result<_, _>>()?;
    let placed = level::agent_specs(placed, &setup, reader, file);
    setup.agents.extend(placed.map_err(|error| error.within("objects").within("level"))?);
    setup.teams = written.teams.into_iter().map(team).collect();
    setup.rules = written.rules.into_iter().map(layer).collect();
    setup.commands = commands.collect::<Result<_, _>>()?;
    setup.expect = written.expect.into_iter().map(expectation).collect();
    setup.restaged = written.restaged.map(Arc::new);
    Ok(setup)
}

/// The level, and the agents that its editor placed.
fn build_level(
    written: format::Level,
    file: &Path,
    reader: &Reader<'_>,
) -> Result<(Level, Vec<level::Placed>), Refusal> {
    let terrain = match written {
        format::Level::Plane => Terrain::Plane,
        format::Level::Open { size, edges } => Terrain::Open { size, edges },
        format::Level::Rows { rows, cell, origin } => {
            Terrain::Grid(Grid::from_rows(&rows, cell.unwrap_or(1.0))?.with_origin(origin)?)
        }
        format::Level::Polygons { floors, walls } => {
            Terrain::Polygons(Polygons::new(floors, walls)?)
        }
        format::Level::Track { points } => {
            let points = points.into_iter().map(level::track_point).collect();
            Terrain::Track(Track::new(points).map_err(|error| error.within("points"))?)
        }
        format::Level::File { path, cell, walls, level, origin, polygons, z_up, objects } => {
            let options = LevelOptions { cell, walls, level, origin, polygons, z_up, objects };
            let level = level::read(&beside(file, &path), &options, reader);
            return level.map_err(|error| Refusal::from(error).within("path"));
        }
    };
    Ok((Level::new(terrain)?, Vec::new()))
}

fn kind(written: format::Kind, file: &Path, reader: &Reader<'_>) -> Result<Kind, Refusal> {
    let body = written.body.map(body).transpose().map_err(|error| error.within("body"))?;
    let sprite = written.sprite.map(|written| sprite::read(&written, file, reader)).transpose();
    let mut kind = Kind::default();
    kind.body = body.unwrap_or_default();
    kind.stack = written.stack.into_iter().map(layer).collect();
    kind.colour = written.colour.map(|colour| colour.0);
    kind.sprite = sprite.map_err(|why| why.within("sprite"))?;
    if let Some(props) = &written.props {
        kind.props = kind.props.edited(&[], props).map_err(|error| error.within("props"))?;
    }
    Ok(kind)
}

fn body(written: format::Body) -> Result<Body, Error> {
    let (defaults, fields) = match written {
        format::Body::Disc(fields) => (Body::Disc(Disc::default()), fields),
        format::Body::Ball(fields) => (Body::Ball(Ball::default()), fields),
        format::Body::Car(fields) => (Body::Car(Car::default()), fields),
    };
    edit::patched_body(&defaults, &[], &fields)
}

fn layer((name, params): format::Layer) -> LayerSpec {
    LayerSpec { name, params }
}

fn team((name, written): (String, format::Team)) -> (Label, Team) {
    let mut team = Team::default();
    team.coach = written.coach.map(layer);
    team.colour = written.colour.map(|colour| colour.0);
    (Label::intern(&name), team)
}

pub(crate) fn command(written: format::Command) -> Result<Scheduled, Error> {
    let set = match (written.set, written.to) {
        (Some(path), Some(value)) => {
            Some(Command::set(&path, value).map_err(|error| error.within("set"))?)
        }
        (None, None) => None,
        _ => return Err(Error::new("`set` and `to` go together; add the one that is missing")),
    };
    let spawn = written.spawn.map(|entry| entry.into_spec()).transpose();
    let spawn = spawn.map_err(|error| error.within("spawn"))?;
    let actions = [
        set,
        written.input.map(Command::Input),
        spawn.map(|spec| Command::Spawn(Box::new(spec))),
        written.remove.map(|name| Command::Remove(name.into())),
        written.paint.map(|format::Paint { tiles, cost }| Command::Paint { tiles, cost }),
        written.place.map(|format::Place { id, at, heading_rad }| Command::Place {
            agent: AgentId(id),
            at,
            heading: heading_rad,
        }),
        written.launch.map(|format::Launch { id, velocity }| Command::Launch {
            agent: AgentId(id),
            velocity,
        }),
        written.emit.map(|format::Emit { what, at, range, source }| Command::Emit {
            what,
            at,
            range,
            source,
        }),
    ];
    let mut actions = actions.into_iter().flatten();
    match (actions.next(), actions.next()) {
        (Some(command), None) => Ok(Scheduled { tick: written.tick, command }),
        _ => Err(Error::new(
            "give a command exactly one of `set`, `input`, `spawn`, `remove`, `paint`, `place`, `launch` and `emit`",
        )),
    }
}

fn expectation(written: format::Expectation) -> Expectation {
    match written {
        format::Expectation::Eventually(query) => Expectation::Eventually(query),
        format::Expectation::Never(query) => Expectation::Never(query),
    }
}
