//! The scene as a whole: its name, level, kinds and expectations. These are always changes to its start.
//! Its regions can be changed in the run too.

use crate::Gallery;
use crate::action::{Action, Actions, Verb};
use crate::engine::Subject;
use crate::form::{Form, Names};
use crate::look::widgets::{self, ListRow};
use crate::look::{Icon, Palette};
use crate::session::{Judged, Session, Standing};
use crate::viewport;
use egui::{Id, Label as Text, Popup, RichText, ScrollArea, Ui};
use serde_json::{Value, json};
use tickscope_core::edit::{self, Schema, SchemaType, to_json};
use tickscope_core::{Agent, AgentId, IVec2, Label, Role, Terrain, Vec2};
use tickscope_scenario::{Edit, LevelEdit, limits};

pub(super) fn show(ui: &mut Ui, session: &Session, gallery: &Gallery, actions: &mut Actions) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        if session.view.scene.is_none() {
            widgets::hint(
                ui,
                "A recording's start cannot be changed. Restage a moment of it, from the File menu.",
            );
            return session
                .findings
                .expectations
                .found
                .iter()
                .for_each(|judged| expectation_line(ui, judged));
        }
        kinds(ui, session, gallery, actions);
        expectations(ui, session, actions);
        if let Some(restaged) = &session.setup().restaged {
            widgets::fold(ui, "Recorded trails", true, |ui| super::trails::show(ui, session, restaged, actions));
        }
        widgets::fold(ui, "Level", true, |ui| level(ui, session, actions));
        let has_regions = session.tick().frame.level.regions().len() > 0;
        widgets::fold(ui, "Regions", has_regions, |ui| super::regions::show(ui, session, actions));
        widgets::fold(ui, "Settings", true, |ui| settings(ui, session, actions));
    });
}

/// The field and its new value, once the change is finished.
fn form(
    ui: &mut Ui,
    session: &Session,
    id: &str,
    value: &Value,
    fields: &Value,
) -> Option<(String, Value, Id)> {
    let schema = json!({"type": "object", "properties": fields});
    let form =
        Form { value, schema: Schema::new(&schema), original: None, names: &Names::of(session) };
    let mut change = form.show(ui, Id::unique(id), |_, _| {}).filter(|change| change.finished)?;
    Some((change.fields.pop()?, change.value, change.from))
}

fn settings(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let setup = session.setup();
    let value = json!({"name": setup.name, "about": setup.about, "ticks": setup.ticks, "seed": setup.seed, "physics": setup.physics});
    let fields = json!({
        "name": {"type": "string", "description": "A title."},
        "about": {"type": "string", "description": "One line for the gallery."},
        "ticks": {"type": "integer", "minimum": 1, "description": "The length of a run with no window. Expectations are judged on these ticks."},
        "seed": {"type": "integer", "minimum": 0, "description": "Keys all randomness."},
        "physics": {"enum": ["Kinematic", "Rapier2d", "Rapier3d"], "description": "What moves the bodies."},
    });
    if let Some((name, value, from)) = form(ui, session, "scene settings", &value, &fields) {
        actions.push(Action::EditScene(
            vec![Edit::Field(vec![name], Some(value).filter(|it| *it != ""))],
            Some(from),
        ));
    }
}

fn level(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let (id, file) = (
        Id::unique("level"),
        session.view.scene.as_ref().and_then(|scene| scene.document.level_file()),
    );
    let mut edit =
        |edit, from| actions.push(Action::EditScene(vec![Edit::Level(edit)], Some(from)));
    match (file, session.setup().level.terrain()) {
        (Some(file), _) => {
            ui.add(Text::new(file).truncate());
            if ui
                .button("Copy into the scene")
                .on_hover_text(
                    "It can then be sized and painted here, and no longer follows its file.",
                )
                .clicked()
            {
                edit(LevelEdit::Embed, id);
            }
        }
        (_, Terrain::Grid(grid)) => size(ui, session, (grid.size(), grid.cell()), &mut edit),
        (_, Terrain::Polygons(polygons)) => {
            let (floors, walls) = (polygons.floors().len(), polygons.walls().len());
            let text = format!("Floors: {floors}. Walls: {walls}. Drag them with the Shape tool.");
            widgets::hint(ui, &text);
        }
        (_, Terrain::Open { size: metres, .. }) => {
            size(ui, session, (metres.round().as_ivec2(), 1.0), &mut edit)
        }
        _ => {
            if ui
                .button("Make it a room")
                .on_hover_text("Tiles with a wall round them, which can be sized and painted.")
                .clicked()
            {
                edit(LevelEdit::Resize { size: IVec2::new(24, 14), cell: 1.0 }, id);
            }
        }
    }
    widgets::refusal(ui, id);
    if ui.button("Choose a level file…").clicked() {
        actions.push(Action::Do(Verb::ChooseLevel));
    }
}

fn size(
    ui: &mut Ui,
    session: &Session,
    (tiles, cell): (IVec2, f32),
    edit: &mut impl FnMut(LevelEdit, Id),
) {
    let mut value = json!({"columns": tiles.x, "rows": tiles.y, "cell": to_json(&cell)});
    let side = json!({"type": "integer", "minimum": 1, "maximum": limits::SIZED_LEVEL_SIDE, "description": "In tiles. The south-west corner stays."});
    let fields = json!({"columns": side, "rows": side, "cell": {"type": "number", "minimum": 0.01, "description": "The side of a tile, in metres."}});
    if let Some((name, new, from)) = form(ui, session, "level size", &value, &fields) {
        value[name] = new;
        let [x, y, cell] =
            ["columns", "rows", "cell"].map(|name| value[name].as_f64().unwrap_or_default());
        edit(LevelEdit::Resize { size: IVec2::new(x as i32, y as i32), cell: cell as f32 }, from);
    }
}

fn kinds(ui: &mut Ui, session: &Session, gallery: &Gallery, actions: &mut Actions) {
    let (setup, id) = (session.setup(), Id::unique("kinds"));
    let add = |ui: &mut Ui| {
        Popup::menu(&ui.button("Add a kind")).show(|ui| {
            let empty = ("thing".to_owned(), json!({"body": {"Disc": {"radius": 0.4}}}));
            for (name, kind) in gallery
                .kinds
                .iter()
                .filter(|(_, kind)| is_usable(session, kind))
                .chain([(&empty.0, &empty.1)])
            {
                let layers = Vec::from_iter(layer_names(kind)).join(", ");
                let button = egui::Button::new(name).right_text(
                    RichText::new(if layers.is_empty() { "no layers" } else { &layers })
                        .small()
                        .weak(),
                );
                if ui.add(button).accessible_name(format!("A {name}")).clicked() {
                    actions.extend([
                        Action::EditStart(true),
                        Action::EditScene(new_kind(session, gallery, name, kind), Some(id)),
                    ]);
                }
            }
        });
    };
    ui.add_space(2.0);
    widgets::sides(ui, add, |ui| widgets::section(ui, "Kinds"));
    for (&name, kind) in &setup.kinds {
        let colour = viewport::theme(ui)
            .agent(setup, &Agent::new(AgentId(0), "", name, kind.body, Vec2::ZERO));
        let (subject, mut is_clicked) = (Subject::Kind(name), false);
        let row = ListRow {
            title: &name,
            aside: &widgets::count(kind.stack.len(), "layer"),
            dot: Some(viewport::colour(colour)),
            selected: session.subject() == Some(&subject),
            below: None,
        };
        let remove = |ui: &mut Ui| {
            if Icon::Close
                .quiet_button(ui, &format!("Remove the kind {name}, with its agents"), false)
                .clicked()
            {
                actions.push(Action::EditScene(vec![Edit::RemoveKind(name)], Some(id)));
            }
        };
        widgets::sides(ui, remove, |ui| {
            is_clicked = widgets::row(ui, row).accessible_name(format!("Kind {name}")).clicked()
        });
        actions.extend(is_clicked.then(|| Action::Select(vec![subject])));
    }
    if setup.kinds.is_empty() {
        widgets::hint(
            ui,
            "A kind is a body and a stack of behaviours. Add one, then click in the level to place its agents.",
        );
    }
    widgets::refusal(ui, id);
}

fn layer_names(kind: &Value) -> impl Iterator<Item = &str> {
    kind["stack"].as_array().into_iter().flatten().filter_map(|layer| layer[0].as_str())
}

fn is_usable(session: &Session, kind: &Value) -> bool {
    layer_names(kind).all(|name| session.registry.definition(Role::Behaviour, name).is_ok())
}

/// A ready kind, after those that it names and the scene lacks.
fn new_kind(session: &Session, gallery: &Gallery, name: &str, kind: &Value) -> Vec<Edit> {
    let (has, mut edits) = (|name: &str| session.setup().kinds.contains_key(name), Vec::new());
    edit::walk_stack(&mut kind["stack"].clone(), &session.registry, &mut |found| {
        let named = found.value.as_str().filter(|other| {
            found.schema.describes() == SchemaType::Kind && !has(other) && *other != name
        });
        let edit = named.and_then(|other| {
            Some(Edit::AddKind(Label::intern(other), gallery.kinds.get(other)?.clone()))
        });
        edits.extend(edit.filter(|edit| !edits.contains(edit)));
    });
    let mut names =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}{number}")));
    edits.extend(
        names.find(|name| !has(name)).map(|name| Edit::AddKind(Label::intern(&name), kind.clone())),
    );
    edits
}

fn expectations(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    widgets::section(ui, "Expectations");
    if session.setup().expect.is_empty() {
        return drop(
            ui.add(
                Text::new(
                    RichText::new("Write a query over the timeline, and choose Expect.").weak(),
                )
                .wrap(),
            ),
        );
    }
    for (index, judged) in session.findings.expectations.found.iter().enumerate() {
        let remove = |ui: &mut Ui| {
            if Icon::Close.quiet_button(ui, &format!("Remove {}", judged.title), false).clicked() {
                actions.push(Action::EditScene(
                    vec![Edit::Field(vec!["expect".into(), index.to_string()], None)],
                    None,
                ));
            }
        };
        widgets::sides(ui, remove, |ui| drop(ui.vertical(|ui| expectation_line(ui, judged))));
    }
}

/// An expectation, and under it how it stands.
pub(crate) fn expectation_line(ui: &mut Ui, judged: &Judged) {
    let palette = Palette::of(ui);
    let (icon, colour) = match judged.standing {
        Standing::Passed => (Icon::Yes, palette.good),
        Standing::Failed => (Icon::Close, palette.bad),
        Standing::Open => (Icon::Pending, palette.weak),
    };
    ui.horizontal_top(|ui| {
        icon.show(ui, colour);
        ui.vertical(|ui| {
            ui.add(Text::new(&judged.title).wrap());
            ui.add(Text::new(RichText::new(judged.verdict()).small().color(colour)).wrap());
        });
    });
}
