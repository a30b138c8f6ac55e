//! The figures in docs/soccer.md. Each has a quick version and a full one; `--nocapture` prints them.

use crate::*;
use rayon::prelude::*;
use std::ops::Range;

const MATCH: u64 = 10_800;
const HALF_A_MINUTE: u64 = 1800;

/// Our side's results over some matches.
#[derive(Debug, Default)]
struct Record {
    matches: u32,
    wins: u32,
    losses: u32,
    goals: u32,
    conceded: u32,
    goals_from_passes: u32,
    passes: u32,
    passes_received: u32,
    longest_stall: f32,
}

impl Record {
    fn add(mut self, reports: &[Report], team: usize) -> Self {
        for report in reports {
            let (ours, theirs) = (report.teams[team], report.teams[1 - team]);
            self.matches += 1;
            self.wins += u32::from(ours.goals > theirs.goals);
            self.losses += u32::from(ours.goals < theirs.goals);
            self.goals += ours.goals;
            self.conceded += theirs.goals;
            self.goals_from_passes += ours.goals_from_passes;
            self.passes += ours.passes;
            self.passes_received += ours.passes_received;
            self.longest_stall = self.longest_stall.max(report.longest_stall);
        }
        self
    }

    fn assert_team_play(&self) {
        assert!(self.passes_received * 100 >= self.passes * 70, "{self:?}");
        assert!(self.goals > 0 && self.goals_from_passes * 100 >= self.goals * 40, "{self:?}");
        assert!(self.longest_stall < 3.0, "{self:?}");
    }
}

/// Half of the matches are from each end, and each has a seed of its own.
fn against_classic(stage: impl Fn(Setup) -> Setup, matches: u64) -> Record {
    let blue = series(&stage(fixture("blue-vs-classic")), 0..matches / 2);
    let red = series(&stage(fixture("red-vs-classic")), matches / 2..matches);
    let mut endings = Vec::from_iter(blue.iter().chain(&red).map(|report| report.hash));
    endings.sort_unstable();
    endings.dedup();
    assert_eq!(endings.len() as u64, matches, "seeds give different matches");
    Record::default().add(&blue, BLUE).add(&red, RED)
}

fn beats_classic(matches: u64, ticks: u64) {
    let record = against_classic(|setup| setup.lasting(ticks), matches);
    println!("against classic: {record:?}");
    assert!(record.wins * 100 >= record.matches * 80 && record.goals >= 3 * record.conceded);
    record.assert_team_play();
}

#[test]
fn it_beats_the_classic_team_in_short_matches() {
    beats_classic(6, HALF_A_MINUTE);
}

#[test]
#[ignore = "plays 100 matches"]
fn it_wins_four_in_five_against_the_classic_team_and_outscores_it_three_to_one() {
    beats_classic(100, MATCH);
}

fn beats_classic_at_other_sizes(matches: u64, ticks: u64) {
    for (scale, a_side) in [(1.0, 3), (1.0, 7), (2.0, 5)] {
        let record = against_classic(|setup| setup.resized(scale, a_side).lasting(ticks), matches);
        println!("{a_side} a side at {scale} times the size: {record:?}");
        assert!(record.wins * 2 > record.matches && record.longest_stall < 3.0);
    }
}

#[test]
fn it_wins_short_matches_at_other_sizes() {
    beats_classic_at_other_sizes(2, 2 * HALF_A_MINUTE);
}

#[test]
#[ignore = "plays 30 matches"]
fn it_wins_most_matches_at_three_and_seven_a_side_and_on_a_double_pitch() {
    beats_classic_at_other_sizes(10, MATCH);
}

fn is_even_against_itself(matches: u64) {
    let reports = series(&fixture("match"), 0..matches);
    let blue = Record::default().add(&reports, BLUE);
    let both = Record::default().add(&reports, BLUE).add(&reports, RED);
    println!("against itself, blue: {blue:?}\nboth: {both:?}");
    // A fair coin strays by three standard deviations once in 370 tries.
    let is_chance = |a: u32, b: u32| a.abs_diff(b) as f32 <= 3.0 * ((a + b) as f32).sqrt();
    assert!(is_chance(blue.wins, blue.losses) && is_chance(blue.goals, blue.conceded));
    assert!(u64::from(both.goals) >= 2 * matches);
    both.assert_team_play();
}

#[test]
fn against_itself_it_scores_and_passes() {
    is_even_against_itself(2);
}

#[test]
#[ignore = "plays 50 matches"]
fn against_itself_neither_end_is_favoured_and_a_match_has_two_goals() {
    is_even_against_itself(50);
}

/// A drill is won by a goal within its 10 s, before the ball is cleared into the other half.
fn wins_drills(seeds: Range<u64>) {
    let (setup, drills) = (fixture("three-on-one"), seeds.clone().count());
    let is_won = |&seed: &u64| {
        let mut world = world(setup.clone().with_seed(seed));
        let is_on = |frame: &Frame| in_play(frame) && ball(frame).pos.x > 30.0;
        while is_on(world.frame()) && world.frame().tick < setup.ticks {
            world.step(&Watch::NONE);
        }
        score(world.frame()) == [1, 0]
    };
    let won = seeds.into_par_iter().filter(is_won).count();
    println!("three on one: {won} of {drills}");
    assert!(won * 100 >= drills * 75);
}

#[test]
fn three_attackers_beat_a_defender_and_a_keeper() {
    wins_drills(0..40);
}

#[test]
#[ignore = "plays 400 drills"]
fn three_attackers_score_in_three_drills_of_four() {
    wins_drills(0..400);
}

fn frees_the_ball(seeds: Range<u64>) {
    for name in ["match", "blue-vs-classic"] {
        let setup = fixture(name);
        let stall = |seed| watch(trapped_ball(&setup, seed)).longest_stall;
        let longest = seeds.clone().into_par_iter().map(stall).reduce(|| 0.0, f32::max);
        println!("a trapped ball in {name}: {longest:.2} s at most");
        assert!(longest < 3.0);
    }
}

#[test]
fn a_ball_in_a_corner_is_got_out() {
    frees_the_ball(0..12);
}

#[test]
#[ignore = "plays 480 scrambles"]
fn a_ball_in_a_corner_or_on_a_wall_never_stays_there() {
    frees_the_ball(0..240);
}

#[test]
fn two_players_level_with_the_ball_on_either_side_do_not_freeze() {
    for name in ["match", "blue-vs-classic"] {
        for [x, y] in [[0.62, 0.0], [-0.62, 0.0], [0.0, 0.62], [0.9, 0.0], [0.0, 2.0]] {
            let setup = fixture(name).with("agents/blue-1/at", [30.0 - x, 15.0 - y]);
            let setup = setup.with("agents/red-1/at", [30.0 + x, 15.0 + y]).lasting(240);
            assert!(series(&setup, 0..3).iter().all(|report| report.longest_stall < 3.0));
        }
    }
}
