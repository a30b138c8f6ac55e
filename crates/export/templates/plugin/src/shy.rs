use tickscope::prelude::*;

const RANGE: Pen = Pen::new("shyness", Meaning::Threat);

/// Runs from the nearest agent that comes too close, until it has a safe lead.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Shy {
    /// It bolts when someone is this near, in metres.
    #[schemars(range(min = 0.0, max = 50.0))]
    range: f32,
    /// How much farther than `range` it runs before it settles, in metres.
    #[schemars(range(min = 0.0, max = 50.0))]
    lead: f32,
}

impl Default for Shy {
    fn default() -> Self {
        Self { range: 3.0, lead: 2.0 }
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum Mood {
    #[default]
    Calm,
    Fleeing,
}

impl Behaviour for Shy {
    const NAME: &'static str = "my_plugin.shy";
    type State = Mood;

    fn decide(&self, mood: &mut Mood, intent: &mut Intent, cx: &mut Cx<'_>) {
        let wary = if *mood == Mood::Fleeing { self.range + self.lead } else { self.range };
        cx.trace.circle(RANGE, cx.me.at(), wary);

        let nearest = cx.senses.nearest(cx.me, |_| true);
        match nearest.filter(|it| cx.trace.below(("distance", it.distance), ("range", wary))) {
            Some(threat) => {
                *mood = Mood::Fleeing;
                let away = (-threat.offset).normalize_or(cx.me.forward());
                intent.move_at(away * cx.me.body.max_speed());
                cx.trace
                    .why("too close")
                    .detail(format_args!("{} is too close", threat.agent.name));
            }
            None => {
                *mood = Mood::Calm;
                cx.trace.why("nobody is near");
            }
        }
    }
}
