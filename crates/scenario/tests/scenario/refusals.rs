use crate::common::{parse, sample_text};
use tickscope_scenario::{limits, parse_value};

/// Replaces `old` in the sample, and expects a refusal that points at the `^` in `new`.
#[track_caller]
fn refused(old: &str, new: &str, words: &str) {
    let good = sample_text("format-1.ron");
    assert!(good.contains(old), "the sample has no {old}");
    let marked = good.replacen(old, new, 1);
    let before = &marked[..marked.find('^').unwrap()];
    let spot =
        (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    let error = parse(&marked.replace('^', "")).unwrap_err();
    assert!(error.message().contains(words), "{error}");
    assert_eq!(error.line().zip(error.column()), Some(spot), "{error}");
}

#[test]
fn an_error_shows_the_file_the_line_and_the_nearest_name() {
    let error = parse("(\n  kinds: {},\n  agnets: [],\n)").unwrap_err();
    let expected = "test.ron:3:3: unknown field `agnets`; did you mean `agents`?\n 3 |   agnets: [],\n   |   ^";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn every_misspelt_name_gets_its_place_and_the_right_name() {
    refused("Scenario(", "^Scenaro(", "`Scenario`");
    refused("Kinematic", "^Kinematik", "`Kinematic`");
    refused("Rows(cell", "Rows(^cel", "`cell`");
    refused("Disc(radius", "^Disk(radius", "`Disc`");
    refused("max_speed", "^max_sped", "`max_speed`");
    refused("\"test.walk\", (v", "^\"test.wlak\", (v", "`test.walk`");
    refused("follows", "^folows", "`follows`");
    refused("Limp(every", "Limp(^evry", "`every`");
    refused("Limp(every", "^Lump(every", "`Limp`");
    refused("[\"post\"]", "[^\"psot\"]", "`post`");
    refused("kind: \"post\"", "kind: ^\"pots\"", "`post`");
    refused("\"post-1\"", "^\"post1\"", "`post-1`");
    refused("\"test.walk#2\"", "^\"test.wall\"", "`test.walk`");
    refused("limit: 2", "^limt: 2", "`limit`");
    refused("[\"test\"]", "[^\"tset\"]", "`test`");
    refused("rally", "^raly", "`rally`");
    refused("step", "^stp", "`step`");
    refused("\"agents/hero/at\"", "^\"agents/hera/at\"", "`hero`");
    refused("remove: \"post-2\"", "remove: ^\"post2\"", "`post-2`");
    refused("\"late\", kind: \"walker\"", "\"late\", kind: ^\"waker\"", "`walker`");
    refused("to: Steady", "to: ^Stedy", "`Steady`");
    refused("primary", "^primery", "`primary`");
}

#[test]
fn numbers_must_be_finite_and_in_range() {
    refused("radius: 0.4", "radius: ^NaN", "not finite");
    refused("radius: 0.4", "radius: ^-inf", "not finite");
    refused("(0, 0.25)", "(0, ^1e99)", "too large");
    refused("radius: 0.4", "radius: ^-1", "at least");
    refused("limit: 2", "limit: ^11", "at most 10");
    refused("tick_rate: 30", "tick_rate: ^0", "from 0.1");
    refused("ticks: 40", "ticks: ^-1", "not negative");
    refused("count: 3", "count: ^4000000000", "limit");
    refused("cell: 2", "cell: ^0", "at least");
    refused("to: (5, 5)", "to: ^(5, 1e9)", "within");
    refused("count: 2", "count: ^0", "from 1");
}

#[test]
fn nothing_may_be_given_twice() {
    refused("seed: 7,", "seed: 7, ^seed: 8,", "duplicate `seed`");
    refused("\"post\": (", "^\"walker\": (", "duplicate `walker`");
    refused("step: 2", "step: 2, ^step: 2", "duplicate `step`");
    refused("name: \"extra\"", "name: ^\"hero\"", "already an agent");
}

#[test]
fn a_value_of_the_wrong_shape_is_described_in_plain_words() {
    refused("at: (9, 3)", "at: ^(9, 3, 1)", "expected 2 values, found 3");
    refused("at: (9, 3)", "at: ^9", "two numbers");
    refused("seed: 7", "seed: ^\"7\"", "a whole number");
    refused("\"#ff8000\"", "^\"orange\"", "#rrggbb");
    refused("(kind: \"post\", at: (9, 3),", "^(kind: \"post\",", "`at` is missing");
    refused("(tick: 10, remove: \"post-2\")", "^(tick: 10)", "exactly one");
    refused("(\"test.walk\", ())", "^\"test.walk\"", "a name and its parameters");
    refused("seed: 7,", "seed: 7 ^x", "commas");
}

#[test]
fn a_world_that_cannot_be_built_is_refused_at_the_cause() {
    refused("\"#.....#\"", "^\"#....#\"", "6 tiles");
    refused("at: (9, 3)", "at: ^(7, 5)", "inside a wall");
    refused("body: Disc(),", "body: ^Car(),", "cannot carry");
}

#[test]
fn a_newer_version_is_named_before_its_new_fields() {
    refused("version: 1,", "weather: Rain, version: ^2,", "update Tickscope");
}

#[test]
fn a_missing_file_is_named_with_the_line_that_asks_for_it() {
    let error = parse("(kinds: {}, agents: [],\nlevel: File(path: \"gone.map\"))").unwrap_err();
    let expected =
        "gone.map: there is no such file; check the path\nthe file is named at test.ron:2:19";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn deep_nesting_of_any_bracket_is_refused() {
    for (open, close) in [
        ("[", "]"),
        ("(", ")"),
        ("(a:", ")"),
        ("A(", ")"),
        ("A(a:", ")"),
        ("Some(", ")"),
        ("{1:", "}"),
        ("{", ":1}"),
    ] {
        for depth in [limits::NESTING + 1, 20_000] {
            let text = format!("{}1{}", open.repeat(depth), close.repeat(depth));
            assert!(parse_value(&text).unwrap_err().message().contains("nested"), "{open}");
        }
    }
}

#[test]
fn too_many_values_are_refused_before_they_are_parsed() {
    let error = parse(&format!("[{}]", "1,".repeat(limits::VALUES))).unwrap_err();
    assert!(error.message().contains("limit of 1000000 values"), "{error}");
    assert!(error.to_string().len() < 600);
}
