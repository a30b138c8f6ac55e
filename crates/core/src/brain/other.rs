//! Asking an agent's layers about one other agent. It changes nothing.

use super::batch::guarded;
use super::column::Runner;
use super::{Brain, is_enabled};
use crate::{Agent, Cx, Frame, Label, LayerDetail, Senses, Status, Trace};

impl Brain {
    /// What each layer of `me` traces in [`crate::Behaviour::explain_other`], for those that trace anything.
    #[doc(hidden)]
    pub fn explain_other(
        &self,
        frame: &Frame,
        me: &Agent,
        other: &Agent,
    ) -> Vec<(Label, LayerDetail)> {
        let Ok(group) = self.group_index(me.kind).map(|index| &self.groups[index]) else {
            return Vec::new();
        };
        let frame = &*self.on_its_clock(frame);
        let (senses, row) =
            (Senses::new(frame).for_kind(me.kind), group.ids.binary_search(&me.id).ok());
        let enabled = group.layers.iter().filter(|layer| is_enabled(&self.plugins, layer));
        let answers = enabled.filter_map(|layer| {
            let Runner::Behaviour { explain_other, .. } = layer.definition.runner else {
                return None;
            };
            let (rng, trace) = (layer.rng.clone(), Trace::new(true));
            let mut cx = Cx {
                me,
                senses: &senses,
                rng,
                trace,
                effects: Vec::new(),
                status: Status::Running,
            };
            let ran = guarded(|| {
                explain_other(&*layer.store, row, other, &mut cx);
                true
            });
            let mut detail = *cx.trace.detail?;
            let label = Some(cx.trace.why).filter(|why| !why.is_empty()).map(|why| why.to_string());
            detail.text = ran.err().map(|cause| format!("it {cause}")).or(detail.text).or(label);
            (detail != LayerDetail::default()).then_some((layer.name, detail))
        });
        answers.collect()
    }
}
