//! Who follows a recorded trail in a restaged scene.

use crate::action::{Action, Actions};
use crate::look::widgets;
use crate::session::Session;
use egui::Ui;
use tickscope_core::Restaged;
use tickscope_core::edit::to_json;
use tickscope_scenario::Edit;

/// In a larger cast, only the selection and those who follow are listed, up to so many.
const MOST_LISTED: usize = 40;

pub(super) fn show(ui: &mut Ui, session: &Session, restaged: &Restaged, actions: &mut Actions) {
    let (selected, is_few) = (session.selected_names(), restaged.agents.len() <= MOST_LISTED);
    let others = restaged.agents.iter().filter(|(name, agent)| {
        !selected.contains(name)
            && !agent.trail.is_empty()
            && (is_few || restaged.follow.contains(*name))
    });
    let mut listed =
        Vec::from_iter(selected.iter().filter(|name| restaged.agents.contains_key(*name)));
    listed.extend(others.map(|(name, _)| name));
    listed.truncate(MOST_LISTED);
    listed.sort();
    for name in listed {
        let mut follows = restaged.follow.contains(name);
        if ui.checkbox(&mut follows, format!("{name} follows its trail")).changed() {
            let mut follow = restaged.follow.clone();
            _ = if follows { follow.insert(name.clone()) } else { follow.remove(name) };
            let place = vec!["restaged".to_owned(), "follow".to_owned()];
            actions.push(Action::EditScene(vec![Edit::Field(place, Some(to_json(&follow)))], None));
        }
    }
    if !is_few {
        widgets::hint(ui, "Select any other agent to choose for it.");
    }
}
