//! Damaged files are read or refused, and never cause a panic.

use crate::common::{Scratch, registry, sample, sample_text, seeded, walls};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::path::Path;
use tickscope_scenario::{Scenario, ScenarioError, load_level, load_queries};

#[rustfmt::skip]
const SCRAPS: &[&[u8]] = &[
    b"", b"0", b"-1", b"0.0001", b"999", b"2147483647", b"-2147483648", b"4294967295",
    b"18446744073709551615", b"1e38", b"-3e38", b"1e999", b"NaN", b"inf", b"None", b"null", b"\"",
    b"'", b"\\", b"(", b")", b"[", b"]", b"{", b"}", b"<", b">", b"/>", b"&", b",", b";", b":", b".",
    b"#", b"/*", b"//", b"r#", b"\n", b"\r", b"\0", b"\xff", b"\xe6\x97\xa5", b"\xef\xbb\xbf",
];

#[derive(Clone, Debug)]
enum Harm {
    /// Puts a scrap in place of a few bytes.
    Overwrite(Index, usize, &'static [u8]),
    /// Puts a scrap in place of a number, which tends to leave the syntax whole.
    Renumber(Index, &'static [u8]),
    Repeat(Index, usize),
    Cut(Index),
}

fn harms() -> impl Strategy<Value = Vec<Harm>> {
    let at = any::<Index>;
    let harm = prop_oneof![
        3 => (at(), 0..6usize, select(SCRAPS)).prop_map(|(at, n, scrap)| Harm::Overwrite(at, n, scrap)),
        8 => (at(), select(&SCRAPS[..14])).prop_map(|(at, scrap)| Harm::Renumber(at, scrap)),
        1 => (at(), 1..80usize).prop_map(|(at, length)| Harm::Repeat(at, length)),
        1 => at().prop_map(Harm::Cut),
    ];
    prop::collection::vec(harm, 1..4)
}

fn damaged(name: &str, harms: &[Harm]) -> Vec<u8> {
    let mut bytes = sample_text(name).into_bytes();
    for harm in harms {
        let size = bytes.len();
        let span =
            |at: &Index, length: usize| at.index(size + 1)..size.min(at.index(size + 1) + length);
        let (span, new) = match harm {
            Harm::Overwrite(at, length, scrap) => (span(at, *length), scrap.to_vec()),
            Harm::Repeat(at, length) => (span(at, *length), bytes[span(at, *length)].repeat(2)),
            Harm::Cut(at) => (span(at, size), Vec::new()),
            Harm::Renumber(at, scrap) => {
                let start = (at.index(size + 1)..size).find(|&at| bytes[at].is_ascii_digit());
                let start = start.unwrap_or(size);
                let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit());
                (start..start + digits.count(), scrap.to_vec())
            }
        };
        bytes.splice(span, new);
    }
    bytes
}

fn check<T>(result: Result<T, ScenarioError>) {
    if let Err(error) = result {
        assert!(error.file() != Path::new("") && !error.message().is_empty(), "{error}");
        assert!(error.to_string().len() < 3000, "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_scenario_is_read_or_refused_at_a_line(harms in harms()) {
        let text = String::from_utf8_lossy(&damaged("format-1.ron", &harms)).into_owned();
        let files = |name: &str| std::fs::read(sample(name)).ok();
        let result = Scenario::parse(&text, "a.ron", &files, &registry());
        if let Err(error) = &result {
            prop_assert!(error.line().is_some() || error.file() != Path::new("a.ron"), "{}", error);
        }
        check(result);
    }

    #[test]
    fn a_damaged_level_is_read_or_refused(
        (level, harmed) in select(&[
            ("room.map", "room.map"), ("oval.csv", "oval.csv"), ("keep.tmx", "keep.tmx"),
            ("keep.tmx", "keep.tsx"), ("keep.tmx", "tree.tx"), ("keep.tmj", "keep.tmj"),
            ("caves.ldtk", "caves.ldtk"), ("depths.ldtkl", "depths.ldtkl"),
        ][..]),
        harms in harms(),
    ) {
        let bytes = damaged(harmed, &harms);
        let files = |name: &str| match name == harmed {
            true => Some(bytes.clone()),
            false => std::fs::read(sample(name)).ok(),
        };
        for rule in ["None", "Layer(\"Castle\")", "Layer(\"Doors\")", "Tiles([7, 13])", "IntGrid([1])"] {
            let text = format!("(level: File(path: {level:?}, walls: {rule}), kinds: {{}}, agents: [])");
            check(Scenario::parse(&text, "a.ron", &files, &tickscope_core::Registry::new()));
        }
    }

    #[test]
    fn a_damaged_query_file_is_read_or_refused(harms in harms()) {
        let (scratch, map) = (Scratch::new(), load_level(sample("room.map"), &walls("")).unwrap());
        let file = scratch.write("a.scen", damaged("room.map.scen", &harms));
        check(load_queries(file, map.grid().unwrap()));
    }
}
