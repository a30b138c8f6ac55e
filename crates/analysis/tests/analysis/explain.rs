use crate::toy::{guarded_hero, run};
use serde_json::{Value, json};
use tickscope_analysis::{DumpLine, Explanation, Series};
use tickscope_core::{Tick, Watch};

fn sighting(watch: Watch) -> Tick {
    run(guarded_hero(""), watch).nth(30).unwrap()
}

#[test]
fn a_dump_line_has_short_numbers_and_states_only_for_the_watched() {
    let text = DumpLine::new(&sighting(Watch::ALL)).to_string();
    assert!(text.contains(r#""pos":[1.0,5.3,0.0]"#), "{text}");
    let line: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(line["facts"], json!({"seconds": 3}));
    assert_eq!(line["hash"].as_str().unwrap().len(), 16);
    assert_eq!(
        line["events"],
        json!([{"source": "guard", "layer": "toy.guard", "what": "saw", "other": "hero"}])
    );
    let guard = &line["agents"][0];
    assert_eq!((&guard["target"], &guard["motion"]), (&json!("hero"), &json!("hold")));
    assert_eq!(guard["layers"][0]["why"], "hero is 3.95 away");
    assert_eq!(guard["layers"][0]["state"], json!({"mode": "Alert", "count": 1}));
    assert_eq!(line["agents"][1]["motion"], json!({"velocity": [-1.0, 0.0]}));

    let unwatched = serde_json::to_value(DumpLine::new(&sighting(Watch::NONE))).unwrap();
    assert_eq!(
        unwatched["agents"][0]["layers"][0],
        json!({"behaviour": "toy.guard", "why": "in range", "mode": "Alert"})
    );
}

#[test]
fn an_explanation_shows_each_layers_numbers_and_changes() {
    let explanation = Explanation::named(&sighting(Watch::ALL), "guard").unwrap();
    let expected = "\
guard (guard) at tick 30 (3.00 s)
at (1.00, 5.30), 0.00 m/s, heading 0°
 1. toy.guard [Alert]: hero is 3.95 away
     check   distance 3.95 <= radius 4.00: yes
     value   worry = 0.10
     chose   shout: 0.75
     option  hide: 0.25
     state   mode: Alert, count: 1
     event   saw (hero)
     changed target: none -> hero
 2. toy.act [Calm]: gave no reason
     state   mode: Calm, count: 0
ends with target: hero, motion: hold
";
    assert_eq!(explanation.to_string(), expected);
}

#[test]
fn rules_disabled_layers_and_unwatched_agents_are_explained_as_such() {
    let text = |tick: &Tick, name| Explanation::named(tick, name).unwrap().to_string();
    let tick = sighting(Watch::NONE);
    assert!(
        text(&tick, "toy.clock").contains("(rule) at tick 30 (3.00 s)\n 1. toy.clock: ticking")
    );
    assert!(text(&tick, "guard").contains("was not watched"));
    let error = Explanation::named(&tick, "gaurd").unwrap_err();
    assert!(error.to_string().contains("did you mean `guard`"));

    let tick = run(guarded_hero(r#"plugins: ["toy"]"#), Watch::ALL).next().unwrap();
    assert!(text(&tick, "hero").contains("script.cruise: disabled"));
}

#[test]
fn every_listed_series_can_be_read() {
    let tick = sighting(Watch::ALL);
    let guard = tick.source("guard").unwrap();
    let line = |it: &Series| format!("{it} = {:.2}", it.read(&tick, guard).unwrap());
    let lines: Vec<_> = Series::list(&tick, guard).iter().map(line).collect();
    let expected = [
        "speed = 0.00",
        "toy.guard: worry = 0.10",
        "toy.guard: distance = 3.95",
        "toy.guard: radius = 4.00",
        "toy.guard: state/count = 1.00",
        "toy.act: state/count = 0.00",
    ];
    assert_eq!(lines, expected);
    assert_eq!(Series::list(&sighting(Watch::NONE), guard), [Series::Speed]);
}
