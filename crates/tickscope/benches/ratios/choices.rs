//! What a `decide.select` adds to the stack that it picks.

use crate::crowd::median;
use crate::{BenchResult, report, time};
use std::sync::Arc;
use std::time::Duration;
use tickscope::scenario::parse_kinds;
use tickscope::{AgentSpec, Grid, Level, Terrain, Vec2, Watch, World, registry};

const HUNT: &str = r#"("monster.hunter", (notices: ["hero"], pause: 0)), ("pathing.follow", ()), ("steering.avoid", ())"#;
const OPTIONS: usize = 5;
const TURNS: u32 = 60;
const TURN: usize = 10;

/// 1,000 hunters 3 m apart, who each take the option of their `job`, and 10 heroes among them.
fn world(stack: &str, level: &Arc<Level>) -> Result<World, Box<dyn std::error::Error>> {
    let kinds =
        format!(r#"(kinds: {{"hero": (), "hunter": (props: {{"job": 0}}, stack: [{stack}])}})"#);
    let mut setup = parse_kinds(&kinds, &registry())?.with_level(level.clone());
    let place = |index: usize| Vec2::new((index % 40) as f32, (index / 40) as f32) * 3.0 + 1.5;
    for index in 0..1000 {
        let mut hunter = AgentSpec::new("hunter", place(index));
        hunter.props.set("job", (index % OPTIONS) as u32)?;
        setup.agents.push(hunter);
    }
    setup.agents.extend((0..10).map(|index| AgentSpec::new("hero", place(53 + 97 * index) + 1.0)));
    Ok(World::new(&registry(), setup)?)
}

pub(crate) fn measure() -> BenchResult {
    let option =
        |job| format!(r#"(name: "job {job}", when: "agent.props.job == {job}", stack: [{HUNT}]),"#);
    let select = format!(
        r#"("decide.select", (options: [{}]))"#,
        String::from_iter((0..OPTIONS).map(option))
    );
    let row = |y: usize| {
        String::from_iter(
            (0..120).map(|x| if x % 6 == 0 && y.is_multiple_of(6) { '#' } else { '.' }),
        )
    };
    let pillars =
        Level::new(Terrain::Grid(Grid::from_rows(&Vec::from_iter((0..76).map(row)), 1.0)?))?;
    for (name, level) in [("among pillars", Arc::new(pillars)), ("on open ground", Arc::default())]
    {
        let mut worlds = [world(&select, &level)?, world(HUNT, &level)?];
        let mut totals = [Duration::ZERO; 2];
        for _ in 0..TURNS {
            for (world, total) in worlds.iter_mut().zip(&mut totals) {
                *total += median((0..TURN).map(|_| time(|| world.step(&Watch::NONE)))) / TURNS;
            }
        }
        let [tree, flat] = totals;
        let what = format!("a select of five against the flat stack, {name}");
        report(&what, tree.div_duration_f64(flat), format_args!("{tree:.2?} and {flat:.2?}"));
    }
    Ok(())
}
