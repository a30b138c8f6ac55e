//! The picture of the run, with its camera and its editing tools.

mod framing;
mod groups;
mod handles;
mod overlay;
mod paint;
#[cfg(test)]
mod tests;
mod toolbar;
mod tools;

use crate::engine::Places;
use egui::{Role, Sense, Ui, WidgetInfo};
use framing::Framing;
use paint::Textures;
use std::collections::BTreeSet;
use tickscope_core::edit::{AgentField, Path};
use tickscope_core::{
    Agent, AgentId, AgentSpec, Command, Gizmo, IVec2, Label, Name, PhysicsKind, Setup, Tick, Vec2,
};
use tickscope_scene::{Group, Options, Picture, Scene, Theme, Trails};
use tools::Tools;

pub(crate) use paint::colour;

/// What the viewport is given on each frame.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    pub(crate) tick: &'a Tick,
    pub(crate) setup: &'a Setup,
    pub(crate) trails: Option<&'a Trails>,
    /// The same tick of the run that is compared with.
    pub(crate) ghost: Option<&'a Tick>,
    pub(crate) selected: Option<AgentId>,
    pub(crate) also_selected: &'a BTreeSet<Name>,
    /// The agent that the selected one is being asked about.
    pub(crate) asked_about: Option<&'a Agent>,
    /// The selection's, each point of which gets a handle.
    pub(crate) places: &'a [Places],
    /// The map of an exploration.
    pub(crate) gizmos: &'a [Gizmo],
    /// False for a recording that cannot be forked; the editing tools are then disabled.
    pub(crate) editable: bool,
}

/// What the user did in the viewport.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Select(Vec<AgentId>),
    /// Adds an agent to the selection, or takes it out.
    Toggle(AgentId),
    AskAbout(AgentId),
    Edit(Edit),
}

/// One finished gesture that changes the world.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    Move {
        agent: Name,
        to: Vec2,
    },
    Add(Box<AgentSpec>),
    Remove(Name),
    Paint {
        tiles: Vec<IVec2>,
        cost: u8,
    },
    /// New points for one of the selection's places, or for a shape of the level.
    Set(Command),
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        match edit {
            Edit::Move { agent, to } => {
                // Through text, so that 0.3 does not become 0.30000001192.
                let short = |number: f32| number.to_string().parse::<f64>().unwrap_or_default();
                let value = serde_json::json!([short(to.x), short(to.y)]);
                Self::Set { path: Path::Agent(agent, AgentField::At), value }
            }
            Edit::Add(spec) => Self::Spawn(spec),
            Edit::Remove(agent) => Self::Remove(agent),
            Edit::Paint { tiles, cost } => Self::Paint { tiles, cost },
            Edit::Set(command) => command,
        }
    }
}

/// Holds the camera, the view options and the tool. It never touches the world.
#[derive(Default)]
pub(crate) struct Viewport {
    pub(crate) options: Options,
    framing: Framing,
    tools: Tools,
    textures: Textures,
    /// The gizmo groups seen so far, in order of name.
    groups: Vec<Group>,
}

impl Viewport {
    /// Starts afresh for another scenario: fitted, with the select tool, in 3D if it has height.
    pub(crate) fn open(&mut self, setup: &Setup) {
        self.framing = Framing::new(has_height(setup) && setup.level.track().is_none());
        self.tools = Tools::default();
        self.groups.clear();
    }

    /// Makes this the kind that the Add tool adds, and perhaps takes up that tool.
    pub(crate) fn choose_kind(&mut self, kind: Label, to_add_now: bool) {
        self.tools.kind = Some(kind);
        if to_add_now {
            self.tools.tool = tools::Tool::Add;
        }
    }

    /// Shows the whole level, and keeps doing so until the user pans or zooms.
    pub(crate) fn fit(&mut self) {
        self.framing.fit();
    }

    /// Starts or stops keeping the selected agent in the middle.
    pub(crate) fn toggle_follow(&mut self) {
        self.framing.toggle_follow();
    }

    /// Brings a point into view if it is not, as after a jump to a fault.
    pub(crate) fn reveal(&mut self, point: Vec2) {
        self.framing.reveal(point);
    }

    /// Whether an agent is being dragged or a wall painted. Play should wait meanwhile.
    pub(crate) fn is_editing(&self) -> bool {
        self.tools.is_busy()
    }

    /// What the viewport shows now, for saving as SVG or PNG.
    pub(crate) fn picture(&self, shown: Shown<'_>) -> Picture {
        shown.scene().draw(&self.framing.camera, &self.options)
    }

    /// Fills `ui` with the toolbar and the picture.
    pub(crate) fn show(&mut self, ui: &mut Ui, shown: Shown<'_>) -> Option<Action> {
        self.options.theme = theme(ui);
        self.tools.keep_usable(shown);
        self.note_groups(shown.tick);
        self.toolbar(ui, shown);

        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Viewport"));
        self.framing.update(&response, shown, self.tools.is_busy());
        let action = self.tools.update(&response, shown, &self.framing.camera);
        self.framing.steer(&response, self.tools.takes_drag());

        let mut scene = shown.scene();
        scene.hovered = self.tools.hovered();
        scene.preview = self.tools.preview();
        let picture = scene.draw(&self.framing.camera, &self.options);
        paint::picture(&painter, response.rect, picture, &mut self.textures);
        overlay::draw(ui, &painter, (&response, &self.framing.camera), shown, &self.tools);
        action
    }
}

impl<'a> Shown<'a> {
    fn scene(self) -> Scene<'a> {
        let mut scene = Scene::new(self.tick, self.setup);
        (scene.trails, scene.ghost, scene.selected) = (self.trails, self.ghost, self.selected);
        scene.gizmos = self.gizmos;
        scene
    }
}

/// The scene's theme that goes with the window's.
pub(crate) fn theme(ui: &Ui) -> Theme {
    if ui.visuals().dark_mode { Theme::Dark } else { Theme::Light }
}

fn has_height(setup: &Setup) -> bool {
    setup.physics == PhysicsKind::Rapier3d
}

/// A place in the window as a pixel of the picture.
fn pixel(response: &egui::Response, place: egui::Pos2) -> Vec2 {
    let offset = place - response.rect.min;
    Vec2::new(offset.x, offset.y)
}
