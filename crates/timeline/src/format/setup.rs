//! The scenario in a file.

use super::bytes::Bytes;
use super::command::{ScheduledFile, SpecFile};
use super::memory::MemoryFile;
use super::v1::BodyFile;
use super::{Damage, Unwritable, Written, damage, each, not_in_format, shallow};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;
use tickscope_core::edit::to_json;
use tickscope_core::{
    Body, Colour, Expectation, Kind, Label, LayerSpec, Level, PhysicsKind, Play, Restaged, Setup,
    Sprite, Team,
};

type LayerFile = (String, Value);

fn write_layer(spec: &LayerSpec) -> Written<LayerFile> {
    Ok((spec.name.clone(), shallow(&spec.params)?))
}

fn read_layer((name, params): LayerFile) -> LayerSpec {
    LayerSpec { name, params }
}

#[derive(Serialize, Deserialize)]
struct SpriteFile {
    frames: Vec<Bytes>,
    fps: f32,
    play: Play,
}

#[derive(Serialize, Deserialize)]
struct KindFile {
    body: BodyFile,
    stack: Vec<LayerFile>,
    colour: Option<Colour>,
    sprite: Option<SpriteFile>,
    /// The body again, if it has more than `body` can hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    whole_body: Option<Body>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    props: Option<Value>,
}

impl KindFile {
    fn write(kind: &Kind) -> Written<Self> {
        let sprite = kind.sprite.as_ref().map(|sprite| SpriteFile {
            frames: sprite.frames.iter().map(|png| Bytes(png.to_vec())).collect(),
            fps: sprite.fps,
            play: sprite.play,
        });
        let stack = each(&kind.stack, write_layer)?;
        Ok(Self {
            body: BodyFile::write(kind.body)?,
            stack,
            colour: kind.colour,
            sprite,
            whole_body: Some(kind.body).filter(|body| !BodyFile::holds(body)),
            props: (!kind.props.is_empty()).then(|| to_json(&kind.props)),
        })
    }

    fn read(self) -> Result<Kind, Damage> {
        let sprite = self.sprite.map(|SpriteFile { frames, fps, play }| Sprite {
            frames: frames.into_iter().map(|png| png.0.into()).collect(),
            fps,
            play,
        });
        let mut kind = Kind::default();
        kind.body = self.whole_body.unwrap_or(self.body.read());
        kind.stack = self.stack.into_iter().map(read_layer).collect();
        kind.colour = self.colour;
        kind.sprite = sprite;
        if let Some(props) = &self.props {
            kind.props = kind.props.edited(&[], props).map_err(damage)?;
        }
        Ok(kind)
    }
}

#[derive(Serialize, Deserialize)]
struct TeamFile {
    coach: Option<LayerFile>,
    colour: Option<Colour>,
}

#[derive(Serialize, Deserialize)]
enum ExpectationFile {
    Eventually(String),
    Never(String),
}

/// Its level is the first level message.
#[derive(Serialize, Deserialize)]
pub(crate) struct SetupFile {
    name: String,
    about: String,
    seed: u64,
    tick_rate: f64,
    ticks: u64,
    plugins: Option<Vec<String>>,
    physics: PhysicsKind,
    kinds: BTreeMap<Label, KindFile>,
    agents: Vec<SpecFile>,
    teams: BTreeMap<Label, TeamFile>,
    rules: Vec<LayerFile>,
    commands: Vec<ScheduledFile>,
    expect: Vec<ExpectationFile>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    restaged: Option<Arc<Restaged>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    memory: Option<MemoryFile>,
}

impl SetupFile {
    pub(crate) fn write(setup: &Setup) -> Written<Self> {
        if !is_tick_rate(setup.tick_rate) {
            return Err(Unwritable(format!("a tick rate of {}", setup.tick_rate)));
        }
        let kind = |(&name, kind)| Ok((name, KindFile::write(kind)?));
        let team = |(&name, team): (_, &Team)| {
            let coach = team.coach.as_ref().map(write_layer).transpose()?;
            Ok((name, TeamFile { coach, colour: team.colour }))
        };
        let expectation = |expectation: &Expectation| match expectation.clone() {
            Expectation::Eventually(query) => Ok(ExpectationFile::Eventually(query)),
            Expectation::Never(query) => Ok(ExpectationFile::Never(query)),
            other => not_in_format(other),
        };
        Ok(Self {
            name: setup.name.clone(),
            about: setup.about.clone(),
            seed: setup.seed,
            tick_rate: setup.tick_rate,
            ticks: setup.ticks,
            plugins: setup.plugins.clone(),
            physics: setup.physics,
            kinds: setup.kinds.iter().map(kind).collect::<Written<_>>()?,
            agents: each(&setup.agents, SpecFile::write)?,
            teams: setup.teams.iter().map(team).collect::<Written<_>>()?,
            rules: each(&setup.rules, write_layer)?,
            commands: ScheduledFile::write_all(&setup.commands)?,
            expect: each(&setup.expect, expectation)?,
            restaged: setup.restaged.clone(),
            memory: setup.memory.as_deref().cloned().map(MemoryFile::write).transpose()?,
        })
    }

    pub(crate) fn read(self, level: Arc<Level>) -> Result<Setup, Damage> {
        if !is_tick_rate(self.tick_rate) {
            return Err("the tick rate is not a positive number".to_owned());
        }
        let team = |file: TeamFile| {
            let mut team = Team::default();
            team.coach = file.coach.map(read_layer);
            team.colour = file.colour;
            team
        };
        let expectation = |file| match file {
            ExpectationFile::Eventually(query) => Expectation::Eventually(query),
            ExpectationFile::Never(query) => Expectation::Never(query),
        };
        let mut setup = Setup::default();
        setup.name = self.name;
        setup.about = self.about;
        setup.seed = self.seed;
        setup.tick_rate = self.tick_rate;
        setup.ticks = self.ticks;
        setup.plugins = self.plugins;
        setup.physics = self.physics;
        setup.level = level;
        setup.kinds =
            BTreeMap::from_iter(each(self.kinds, |(name, kind)| kind.read().map(|it| (name, it)))?);
        setup.agents = each(self.agents, SpecFile::read)?;
        setup.teams = self.teams.into_iter().map(|(name, file)| (name, team(file))).collect();
        setup.rules = self.rules.into_iter().map(read_layer).collect();
        setup.commands = ScheduledFile::read_all(self.commands)?;
        setup.expect = self.expect.into_iter().map(expectation).collect();
        setup.restaged = self.restaged;
        setup.memory = self.memory.map(|memory| Arc::new(memory.read()));
        Ok(setup)
    }
}

fn is_tick_rate(rate: f64) -> bool {
    rate.is_finite() && rate > 0.0
}
