//! Mistakes that are caught on loading, each with its place.

use crate::{registry, scene};
use tickscope_core::limits;
use tickscope_scenario::{Folder, Scenario};
use tickscope_testkit::Run;

fn load(text: &str) -> Result<Vec<String>, String> {
    let scenario = Scenario::parse(text, "s.ron", &Folder::default(), &registry());
    scenario.map(|it| it.notes().to_vec()).map_err(|error| error.to_string())
}

/// The error has these words, and points at the `^` that is taken out of the text.
#[track_caller]
fn assert_refused(text: &str, words: &str) {
    let before = &text[..text.find('^').unwrap()];
    let place =
        format!("s.ron:{}:{}:", before.lines().count(), before.lines().last().unwrap().len() + 1);
    let error = load(&text.replace('^', "")).unwrap_err();
    assert!(error.starts_with(&place) && error.contains(words), "{place} {error}");
}

#[test]
fn a_misspelt_name_in_a_condition_is_refused_with_the_nearest() {
    for (when, words) in [
        ("agent.props.helth < 30", "unknown prop `helth`; did you mean `health`?"),
        ("has(agent.target.props.mod)", "did you mean `mood`?"),
        ("agent.sped > 1", "did you mean `speed`?"),
        ("agent.state.agr > 1", "did you mean `age`?"),
        ("agent.layers['test.lief'].state.age > 1", "did you mean `test.leaf`?"),
        ("agent.mode == 'inr'", "did you mean `inner`?"),
        ("'outr' in agent.running", "did you mean `outer`?"),
        ("agent.target.kind == 'q'", "unknown kind `q`"),
        ("distance(agent, 'b') < 1", "unknown agent `b`"),
        ("agent.speed = 1", "compare with `==`"),
        ("agent.speed", "expected true or false"),
        ("has(agent.target.goal)", "another agent's `goal`"),
        ("agent.values.distance > 1", "only for watched agents"),
        ("size(events) > 0", "only after the tick"),
    ] {
        let stack = format!(
            r#"("test.leaf", ()), ("decide.select", (options: [(name: "outer", stack: [
                ("decide.select", (options: [(name: "inner", when: ^"{when}")]))])]))"#
        );
        assert_refused(&scene(&stack, ""), words);
    }
}

#[test]
fn a_malformed_tree_is_refused_at_its_place() {
    for (stack, words) in [
        (r#"("decide.select", (options: [(name: "a"), (name: ^"a")]))"#, "already one named `a`"),
        (r#"("decide.select", (options: [^(when: "true")]))"#, "it needs a name"),
        (r#"("decide.select", (options: [(name: ^"a/b")]))"#, "cannot be a name"),
        (r#"("decide.select", (options: [(name: "a", ^wen: "true")]))"#, "did you mean `when`?"),
        (r#"("decide.select", (options: [(name: "a", cooldown: ^-1)]))"#, "at least 0"),
        (
            r#"("decide.states", (states: [(name: "idle", go: [(to: ^"idel")])]))"#,
            "did you mean `idle`?",
        ),
        (
            r#"("decide.utility", (options: [(name: "a", score: ^"agent.speed > 1")]))"#,
            "expected a number",
        ),
        (r#"("decide.invert", (stack: [(^"test.lef", ())]))"#, "did you mean `test.leaf`?"),
        (r#"("decide.invert", (stack: [("test.leaf", (^sped: 1))]))"#, "did you mean `speed`?"),
        (r#"("decide.invert", (stack: [^"test.leaf"]))"#, "write a layer as"),
        (r#"("decide.include", (stack_of: ^"k"))"#, "holds itself (k -> k)"),
        (r#"("decide.include", (stack_of: ^"j"))"#, "unknown kind `j`"),
    ] {
        assert_refused(&scene(stack, ""), words);
    }
    let ring = r#"(agents: [], kinds: {"a": (stack: [("decide.include", (stack_of: "b"))]),
        "b": (stack: [("decide.invert", (stack: [("decide.include", (stack_of: ^"a"))]))])})"#;
    assert_refused(ring, "(a -> b -> a)");
    let sharer = r#"(agents: [], kinds: {"b": (stack: [("test.leaf", ())]),
        "a": (stack: [("decide.include", (stack_of: "b", overrides: {OVERRIDE}))])})"#;
    assert_refused(&sharer.replace("OVERRIDE", r#"^"test.lef": ()"#), "did you mean `test.leaf`?");
    assert_refused(
        &sharer.replace("OVERRIDE", r#""test.leaf": (^sped: 1)"#),
        "did you mean `speed`?",
    );
}

#[test]
fn depth_and_size_have_limits_however_they_are_reached() {
    let nest = |depth| {
        (0..depth).fold(r#"("test.leaf", ())"#.to_owned(), |inner, _| {
            format!(r#"("decide.select", (options: [(name: "o", stack: [{inner}])]))"#)
        })
    };
    assert_eq!(load(&scene(&nest(limits::DEPTH), "")), Ok(Vec::new()));
    assert!(load(&scene(&nest(limits::DEPTH + 1), "")).unwrap_err().contains("limit of 16 deep"));
    let options: String = (0..=limits::CHOICES).map(|it| format!(r#"(name: "o{it}"),"#)).collect();
    assert!(
        load(&scene(&format!(r#"("decide.select", (options: [{options}]))"#), ""))
            .unwrap_err()
            .contains("limit of 64")
    );
    // Each kind takes in the next eight times, which would make millions of layers.
    let kind = |it: usize| {
        format!(
            r#""k{it}": (stack: [{}]),"#,
            format!(r#"("decide.include", (stack_of: "k{}")),"#, it + 1).repeat(8)
        )
    };
    let kinds: String = (0..9).map(kind).collect();
    assert!(
        load(&format!(r#"(agents: [], kinds: {{{kinds} "k9": ()}})"#))
            .unwrap_err()
            .contains("limit of 512")
    );
}

#[test]
fn what_can_never_run_gets_a_warning() {
    let warnings = |layer: &str, list: &str| {
        load(&scene(&format!(r#"("decide.{layer}", ({list}))"#), "")).unwrap()
    };
    for (layer, list) in [
        ("select", r#"options: [(name: "a", stack: [("script.cruise", ())]), (name: "b")]"#),
        ("select", r#"options: [(name: "a", when: "tick > 1"), (name: "b", when: "tick > 1")]"#),
        ("select", r#"options: [(name: "b", when: "false")]"#),
        ("sequence", r#"steps: [(name: "a"), (name: "b")]"#),
        (
            "states",
            r#"states: [(name: "a", go: [(to: "a"), (when: "tick > 1", to: "b")]), (name: "b", go: [(to: "a")])]"#,
        ),
        ("utility", r#"options: [(name: "a", score: "2"), (name: "b", score: "1")]"#),
        ("random", r#"options: [(name: "a"), (name: "b", weight: 0)]"#),
    ] {
        let found = warnings(layer, list);
        assert!(
            matches!(&found[..], [one] if one.starts_with("s.ron:2:") && one.contains("`b` can never run")),
            "{list}: {found:?}"
        );
    }
    assert_eq!(
        warnings("select", r#"options: [(name: "a", stack: [("test.leaf", ())]), (name: "b")]"#),
        [""; 0]
    );
}

#[test]
fn an_expectation_knows_the_names_of_options_that_never_run() {
    let judge = |query: &str| {
        let stack =
            r#"("decide.select", (options: [(name: "flee", when: "tick < 0"), (name: "idle")]))"#;
        let run = Run::text(&registry(), &scene(stack, &format!(r#"expect: [Never("{query}")],"#)));
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run.assert_expectations())).is_ok()
    };
    assert!(judge("agent.mode == 'flee'") && judge("'flee' in agent.running"));
    assert!(!judge("agent.mode == 'flea'") && !judge("'flea' in agent.running"));
}
