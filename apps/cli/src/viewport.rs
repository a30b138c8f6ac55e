//! The options that say how a picture is framed and what it shows.

use crate::streams::warn;
use tickscope_core::{Agent, Tick, Vec2, limits};
use tickscope_scene::{Camera, Options, Orbit, Scope, Theme, extent, groups};

/// The shortest and the longest side of a picture, in pixels.
const SIDES: std::ops::RangeInclusive<u16> = 16..=8192;

#[derive(clap::Args)]
#[command(next_help_heading = "The picture")]
pub(crate) struct Page {
    /// Its width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: Vec2,
    /// Its colours
    #[arg(long, default_value = "dark")]
    theme: Colours,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The picture")]
pub(crate) struct View {
    #[command(flatten)]
    page: Page,
    /// Look straight down, or in perspective
    #[arg(long, default_value = "top")]
    camera: Angle,
    /// The way an orbit camera faces, in degrees anticlockwise from east; implies that camera
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = number)]
    yaw: Option<f32>,
    /// How far an orbit camera looks down, in degrees; implies that camera
    #[arg(long, value_name = "DEG", value_parser = positive)]
    pitch: Option<f32>,
    /// The point in the middle [default: with --span and --agent, that agent]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = point)]
    focus: Option<Vec2>,
    /// How many metres it shows from side to side [default: the whole level]
    #[arg(long, value_name = "METRES", value_parser = positive)]
    span: Option<f32>,
    /// Show only these gizmo groups, or `none`
    #[arg(long, value_name = "GROUP,..", value_delimiter = ',')]
    gizmos: Option<Vec<String>>,
    /// Leave out these gizmo groups
    #[arg(long, value_name = "GROUP,..", value_delimiter = ',')]
    hide: Vec<String>,
    /// Show only the gizmos of the selected agent
    #[arg(long, requires = "agent")]
    only_selected: bool,
    /// Show every watched agent's gizmos, even in a crowd
    #[arg(long, conflicts_with = "only_selected")]
    all_gizmos: bool,
    /// Leave out the trails
    #[arg(long)]
    no_trails: bool,
    /// Leave out the names
    #[arg(long)]
    no_labels: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Colours {
    Dark,
    Light,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Angle {
    Top,
    Orbit,
}

impl Page {
    pub(crate) fn camera(&self, tick: &Tick, orbit: Option<Orbit>) -> Camera {
        Camera::fitted(self.size, orbit, extent(tick))
    }

    pub(crate) fn options(&self) -> Options {
        Options::new(match self.theme {
            Colours::Dark => Theme::Dark,
            Colours::Light => Theme::Light,
        })
    }
}

impl View {
    pub(crate) fn camera(&self, tick: &Tick, selected: Option<&Agent>) -> Camera {
        let mut camera = self.page.camera(tick, self.orbit());
        if let Some(span) = self.span {
            camera.focus = selected.map_or(camera.focus, Agent::at);
            camera.scale = self.page.size.x / span;
        }
        camera.focus = self.focus.unwrap_or(camera.focus);
        camera
    }

    pub(crate) fn options(&self, tick: &Tick) -> Options {
        let mut options = self.page.options();
        (options.trails, options.labels) = (!self.no_trails, !self.no_labels);
        options.scope = match (self.only_selected, self.all_gizmos || self.gizmos.is_some()) {
            (true, _) => Scope::Selected,
            (_, true) => Scope::Everyone,
            _ => Scope::UnlessCrowded,
        };
        let drawn: Vec<_> = groups(tick).into_iter().map(|group| group.name).collect();
        let has = |list: &[String], group: &str| list.iter().any(|name| name == group);
        let is_shown = |group: &str| {
            self.gizmos.as_ref().is_none_or(|only| has(only, group)) && !has(&self.hide, group)
        };
        options.hidden = drawn.iter().copied().filter(|group| !is_shown(group)).collect();

        // A group may well draw on other ticks, so this is no error.
        let drawn: Vec<&str> = drawn.iter().map(|group| group.as_str()).collect();
        for name in self.gizmos.iter().flatten().chain(&self.hide) {
            if name != "none" && !drawn.contains(&name.as_str()) {
                warn(format_args!("this tick has no gizmo group `{name}`; it has {drawn:?}"));
            }
        }
        options
    }

    fn orbit(&self) -> Option<Orbit> {
        let mut orbit = Orbit::default();
        orbit.yaw = self.yaw.map_or(orbit.yaw, f32::to_radians);
        orbit.pitch = self.pitch.map_or(orbit.pitch, f32::to_radians);
        (self.camera == Angle::Orbit || self.yaw.or(self.pitch).is_some()).then_some(orbit)
    }
}

fn size(text: &str) -> Result<Vec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.map(|(width, height)| Vec2::new(width.into(), height.into())).ok_or(format!(
        "write it like 1280x720, with each side from {} to {}",
        SIDES.start(),
        SIDES.end()
    ))
}

fn point(text: &str) -> Result<Vec2, String> {
    let (x, y) = text.trim_matches(['(', ')']).split_once(',').ok_or("write it like 12.5,4")?;
    Ok(Vec2::new(number(x)?, number(y)?))
}

fn positive(text: &str) -> Result<f32, String> {
    Some(number(text)?).filter(|number| *number > 0.0).ok_or("it must be above 0".to_owned())
}

fn number(text: &str) -> Result<f32, String> {
    let number = text.trim().parse().ok().filter(|it: &f32| it.abs() <= limits::COORDINATE);
    number.ok_or(format!("expected a number within {} of 0", limits::COORDINATE))
}
