//! "Why not that one?": how each layer of one agent regards another agent.

use tickscope_core::{Agent, Brain, Frame, Label, LayerDetail, Source, Tick, Watch};

/// One layer's answer.
#[derive(Clone, Debug, PartialEq)]
pub struct AboutOther {
    /// Whose answer it is.
    pub layer: Label,
    /// The reason, the tests and their numbers.
    pub detail: LayerDetail,
    /// Whether the layer ran on this tick. One in a stack that did not run still says what it would do.
    pub ran: bool,
    /// The layer has no answer of its own, so this is what it traces with only the two agents there.
    pub is_staged: bool,
}

/// The answers of the layers of `me` that take any notice of `other`, in the stack's order.
/// `brain` is as it was when it decided `tick`.
pub fn about_other(brain: &Brain, tick: &Tick, me: &Agent, other: &Agent) -> Vec<AboutOther> {
    let own = brain.explain_other(&tick.frame, me, other);
    let staged = |present: &[&Agent]| {
        let mut frame = Frame::clone(&tick.frame);
        frame.agents.retain(|agent| present.iter().any(|it| it.id == agent.id));
        let decisions = brain.clone().think(&frame, &Watch::ALL);
        let tick = Tick::new(frame, decisions);
        let traced = tick.layers(Source::Agent(me.id)).map(|(note, detail)| {
            let mut traced = detail.cloned().unwrap_or_default();
            traced.text = Some(note.text(detail).to_owned());
            (note.layer, traced)
        });
        traced.collect::<Vec<_>>()
    };
    let (alone, together) = (staged(&[me]), staged(&[me, other]));
    // Once one layer has passed another intent on, the later ones differ for that and not for `other`.
    let mut is_comparable = true;
    let differing = together.into_iter().zip(alone).filter_map(|(with, without)| {
        let is_same_input = is_comparable && with.0 == without.0;
        is_comparable = is_same_input && with.1.intent == without.1.intent;
        let differs = (&with.1.text, &with.1.checks) != (&without.1.text, &without.1.checks);
        (is_same_input && differs).then_some(with)
    });
    let differing: Vec<_> = differing.collect();
    let layers =
        brain.layers(tickscope_core::Owner::Kind(me.kind)).filter_map(|(layer, definition)| {
            let among = |answers: &[(Label, LayerDetail)]| {
                answers.iter().find(|it| it.0 == layer).map(|it| it.1.clone())
            };
            let (detail, is_staged) = match among(&own) {
                Some(detail) => (detail, false),
                None => (among(&differing).filter(|_| !definition.is_chooser())?, true),
            };
            let ran = tick.layers(Source::Agent(me.id)).any(|(note, _)| note.layer == layer);
            Some(AboutOther { layer, detail, ran, is_staged })
        });
    layers.collect()
}
