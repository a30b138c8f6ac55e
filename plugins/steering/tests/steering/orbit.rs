use crate::{distances, run, wall_gap};
use tickscope_core::{Rng, Vec2, math};
use tickscope_testkit::Run;

/// The first seconds, in which it reaches the ring, are not judged.
const SETTLED: f64 = 4.0;

fn orbit(start: Vec2, tick_rate: u32, accel: &str, level: &str, drift: f32) -> Run {
    run(&format!(
        r#"(ticks: {}, tick_rate: {tick_rate}, {level} kinds: {{
            "hero": (body: Disc(radius: 0.4, max_speed: 4), stack: [("script.cruise", (velocity: ({drift}, 0)))]),
            "moth": (body: Disc(radius: 0.4, max_speed: 3, max_accel: {accel}), stack: [("steering.orbit", (radius: 3, probe: 0.5))])}},
        agents: [(name: "hero", kind: "hero", at: (2.5, 2.5)), (name: "moth", kind: "moth", at: ({}, {}), target: "hero")])"#,
        24 * tick_rate,
        start.x,
        start.y
    ))
}

fn settled<T>(run: &Run, values: Vec<T>) -> impl Iterator<Item = (f64, T)> {
    run.ticks().iter().map(|tick| tick.frame.time).zip(values).filter(|(time, _)| *time >= SETTLED)
}

#[test]
fn it_stays_on_its_breathing_circle_and_turns_gently() {
    let (mut rng, mut worst) = (Rng::new(1, "starts"), (0.0_f32, 0.0_f32));
    for case in 0..36 {
        let (tick_rate, accel, drift) = (
            [10, 30, 60, 240][case % 4],
            ["None", "20", "8"][case % 3],
            if case < 24 { 0.0 } else { 0.7 },
        );
        let run = orbit(rng.in_circle(8.0) + 2.5, tick_rate, accel, "", drift);
        let errors: Vec<f32> = settled(&run, distances(&run, "moth", "hero"))
            .map(|(time, it)| it - 3.0 - 0.5 * math::sin(time as f32))
            .collect();
        let rms =
            (errors.iter().map(|error| error * error).sum::<f32>() / errors.len() as f32).sqrt();

        let path: Vec<Vec2> = settled(&run, run.path("moth")).map(|(_, at)| at).collect();
        let turned: f32 =
            path.windows(3).map(|at| math::angle_between(at[1] - at[0], at[2] - at[1]).abs()).sum();
        let walked: f32 = path.windows(2).map(|at| at[0].distance(at[1])).sum();
        assert!(walked > 0.95 * 3.0 * 20.0, "case {case}: {walked} m");
        worst = (worst.0.max(rms), worst.1.max(turned.to_degrees() / 20.0));
    }
    println!("worst RMS {:.4} m, worst turning {:.0} degrees a second", worst.0, worst.1);
    assert!(worst.0 <= 0.05 && worst.1 <= 120.0, "{worst:?}");
}

#[test]
fn it_keeps_moving_and_off_the_walls_where_they_cross_its_ring() {
    let levels = [
        "level: Open(size: (12, 12)),",
        "level: Open(size: (12, 3.2)),",
        r#"level: Rows(rows: [".........", ".........", ".#..#....", ".........", ".....#...", ".........", "...#....."]),"#,
    ];
    for (level, accel) in levels.into_iter().flat_map(|level| [(level, "None"), (level, "10")]) {
        let run = orbit(Vec2::new(6.5, 1.5), 60, accel, level, 0.0);
        assert!(wall_gap(&run, "moth") > 0.01, "{level} {accel}");
        let late = &run.path("moth")[1140..];
        assert!(
            late.windows(2).map(|at| at[0].distance(at[1])).sum::<f32>() > 5.0,
            "{level} {accel}"
        );
        assert_eq!(run.faults(), [], "{level} {accel}");
    }
}
