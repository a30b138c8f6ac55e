//! Colours.

use std::collections::BTreeSet;
use tickscope_core::{Agent, Body, Colour, Label, Meaning, Setup};

/// Red, green and blue in sRGB, then opacity, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgba(pub u8, pub u8, pub u8, pub u8);

impl Rgba {
    /// Wholly transparent.
    pub const CLEAR: Self = Self(0, 0, 0, 0);
    pub(crate) const BLACK: Self = hex(0x000000);
    pub(crate) const WHITE: Self = hex(0xffffff);

    /// The same colour with its opacity multiplied by `share`.
    pub(crate) fn faded(self, share: f32) -> Self {
        Self(self.0, self.1, self.2, (f32::from(self.3) * share).round() as u8)
    }

    /// The colour `share` of the way to `other`.
    pub(crate) fn mix(self, other: Self, share: f32) -> Self {
        let mix = |a: u8, b: u8| (f32::from(a) + (f32::from(b) - f32::from(a)) * share) as u8;
        Self(mix(self.0, other.0), mix(self.1, other.1), mix(self.2, other.2), mix(self.3, other.3))
    }

    pub(crate) fn darker(self, share: f32) -> Self {
        self.mix(Self(0, 0, 0, self.3), share)
    }

    pub(crate) fn lighter(self, share: f32) -> Self {
        self.mix(Self(255, 255, 255, self.3), share)
    }

    /// A colour that shows on top of this one.
    pub(crate) fn contrast(self) -> Self {
        let luma = 0.3 * f32::from(self.0) + 0.59 * f32::from(self.1) + 0.11 * f32::from(self.2);
        if luma > 140.0 { self.darker(0.72) } else { self.lighter(0.9) }
    }
}

impl From<Colour> for Rgba {
    fn from(Colour(red, green, blue): Colour) -> Self {
        Self(red, green, blue, 255)
    }
}

const fn hex(rgb: u32) -> Rgba {
    Rgba((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, 255)
}

/// Light or dark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theme {
    /// Pale marks on a dark ground.
    #[default]
    Dark,
    /// Dark marks on a pale ground.
    Light,
}

/// The colours of everything but agents and gizmos.
pub(crate) struct Palette {
    /// What lies outside the level.
    pub(crate) void: Rgba,
    pub(crate) floor: Rgba,
    pub(crate) costly: Rgba,
    pub(crate) wall: Rgba,
    pub(crate) wall_edge: Rgba,
    pub(crate) door: Rgba,
    pub(crate) glass: Rgba,
    pub(crate) grass: Rgba,
    pub(crate) asphalt: Rgba,
    pub(crate) marking: Rgba,
    pub(crate) ink: Rgba,
    pub(crate) muted: Rgba,
    /// Behind text.
    pub(crate) plate: Rgba,
    pub(crate) shadow: Rgba,
}

const DARK: Palette = Palette {
    void: hex(0x121419),
    floor: hex(0x1c2027),
    costly: hex(0x6b5430),
    wall: hex(0x454e5f),
    wall_edge: hex(0x657084),
    door: hex(0xc98f4e),
    glass: hex(0x6cc3e0),
    grass: hex(0x17201c),
    asphalt: hex(0x2d323b),
    marking: hex(0x8792a3),
    ink: hex(0xf1f4f8),
    muted: hex(0xa3adbc),
    plate: Rgba(13, 15, 19, 205),
    shadow: Rgba(0, 0, 0, 90),
};

const LIGHT: Palette = Palette {
    void: hex(0xe3e6eb),
    floor: hex(0xf7f8fa),
    costly: hex(0xd9b36c),
    wall: hex(0xb1b9c6),
    wall_edge: hex(0x838d9e),
    door: hex(0xa5651e),
    glass: hex(0x2a93b8),
    grass: hex(0xe6efe2),
    asphalt: hex(0xc9ced6),
    marking: hex(0x7d8797),
    ink: hex(0x0d1117),
    muted: hex(0x4a5463),
    plate: Rgba(255, 255, 255, 220),
    shadow: Rgba(20, 30, 50, 50),
};

/// Each hue's name, and its colour on a dark and on a light ground. Kinds take them in this order.
const HUES: [(&str, u32, u32); 10] = [
    ("orange", 0xff9f45, 0xe8790c),
    ("blue", 0x559fff, 0x2270e0),
    ("green", 0x56cf82, 0x1f9a50),
    ("pink", 0xf77fc0, 0xd6408f),
    ("yellow", 0xf2d450, 0xc29a00),
    ("purple", 0xb08cff, 0x7f50e0),
    ("teal", 0x3fd0d0, 0x0a97a0),
    ("red", 0xff6464, 0xdc3838),
    ("lime", 0xb5dd52, 0x74a012),
    ("grey", 0x9aa5b5, 0x6b7585),
];

impl Theme {
    pub(crate) fn palette(self) -> &'static Palette {
        match self {
            Self::Dark => &DARK,
            Self::Light => &LIGHT,
        }
    }

    fn hue(self, index: usize) -> Rgba {
        let (_, dark, light) = HUES[index % HUES.len()];
        hex(if self == Self::Dark { dark } else { light })
    }

    fn named(self, name: &str) -> Option<Rgba> {
        match name {
            "white" => Some(hex(0xf2f2f2)),
            "black" => Some(hex(0x30343c)),
            _ => HUES.iter().position(|hue| hue.0 == name).map(|index| self.hue(index)),
        }
    }

    /// The colour of gizmos with this meaning.
    pub fn meaning(self, meaning: Meaning) -> Rgba {
        let name = match meaning {
            Meaning::Sense => "yellow",
            Meaning::Target => "pink",
            Meaning::Route => "teal",
            Meaning::Threat => "red",
            Meaning::Safe => "green",
            Meaning::Rejected => "orange",
            Meaning::Steering => "purple",
            // A guide, or a meaning that has no colour yet.
            _ => "grey",
        };
        self.named(name).unwrap_or(self.palette().ink)
    }

    /// An agent's colour for thin lines, which a white ball's would not show on a pale ground.
    pub(crate) fn on_ground(self, colour: Rgba) -> Rgba {
        let pale = colour.0.min(colour.1).min(colour.2) > 190;
        if pale && self == Self::Light { colour.darker(0.6) } else { colour }
    }

    /// From red at 0 through yellow to green at 1.
    pub(crate) fn grade(self, grade: f32) -> Rgba {
        let [poor, fair, good] =
            [Meaning::Threat, Meaning::Sense, Meaning::Safe].map(|meaning| self.meaning(meaning));
        if grade < 0.5 { poor.mix(fair, grade * 2.0) } else { fair.mix(good, grade * 2.0 - 1.0) }
    }

    /// The colour of a team: its own, the one that its name speaks of, or one from the palette.
    pub fn team(self, setup: &Setup, team: &str) -> Rgba {
        let own = setup.teams.get(team).and_then(|team| team.colour);
        own.map(Rgba::from).or_else(|| self.named(team)).unwrap_or_else(|| {
            // A team with no coach or colour is named only by its members.
            let joined = setup.agents.iter().filter_map(|spec| spec.team);
            let teams: BTreeSet<Label> = setup.teams.keys().copied().chain(joined).collect();
            let mut plain = teams.iter().filter(|other| self.named(other).is_none());
            let place = plain.position(|other| *other == team).unwrap_or_else(|| spread(team));
            let free = (0..HUES.len()).filter(|index| !teams.contains(HUES[*index].0));
            self.hue(free.cycle().nth(place).unwrap_or(place))
        })
    }

    /// The colour of an agent: its kind's, its team's, or one from the palette.
    pub fn agent(self, setup: &Setup, agent: &Agent) -> Rgba {
        let own = setup.kinds.get(&agent.kind).and_then(|kind| kind.colour);
        match (own, agent.team, agent.body) {
            (Some(colour), ..) => colour.into(),
            (_, Some(team), _) => self.team(setup, &team),
            (.., Body::Ball(_)) => Rgba::WHITE,
            _ => {
                let index = setup.kinds.keys().position(|kind| *kind == agent.kind);
                self.hue(index.unwrap_or_else(|| spread(&agent.kind)))
            }
        }
    }
}

/// A number for a name that the setup does not list.
fn spread(name: &str) -> usize {
    name.bytes().map(usize::from).sum()
}
