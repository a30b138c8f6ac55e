use crate::common::{Scratch, assert_refused, rows, rows_of, sample, sample_text, walls};
use tickscope_core::IVec2;
use tickscope_scenario::{PathQuery, ScenarioError, limits, load_level, load_queries};

fn queries(text: &str) -> Result<Vec<PathQuery>, ScenarioError> {
    let level = load_level(sample("room.map"), &walls("")).unwrap();
    load_queries(Scratch::new().write("a.scen", text), level.grid().unwrap())
}

#[test]
fn a_query_counts_rows_from_the_south_like_the_grid() {
    let text = sample_text("room.map.scen");
    let read = queries(&text).unwrap();
    assert_eq!((read[0].start, read[0].goal), (IVec2::new(1, 2), IVec2::new(5, 2)));
    assert_eq!((read.len(), read[0].length, read[1].start), (2, 4.82843, IVec2::new(1, 1)));
    assert_eq!(queries(&text.replace("version 1", "version 1.0").replace('\t', " ")), Ok(read));
}

#[test]
fn a_bad_query_is_refused_at_its_line() {
    let changed = |old, new| queries(&sample_text("room.map.scen").replacen(old, new, 1));
    assert_refused(changed("7\t4", "8\t4"), "a.scen:2:12: this query is for a 8 by 4 map");
    assert_refused(changed("\t4.82843", ""), "a.scen:2:1: a query has nine columns");
    assert_refused(changed("4.82843", "NaN"), "expected a length");
    assert_refused(changed("version 1", "version 2"), "only `version 1`");
}

#[test]
fn a_bad_map_is_refused_at_its_line() {
    let changed = |old, new| rows_of("a.map", &sample_text("room.map").replacen(old, new, 1), "");
    assert_refused(changed("@..T", "@..é"), "a.map:6:4: 'é' is not a tile");
    assert_refused(changed("@..T", "@.T"), "a.map:6:1: this row has 6 tiles");
    assert_refused(changed("height 4", "height 5"), "after 4 of its 5 rows");
    assert_refused(changed("height 4", "height 3"), "a.map:8:1: this row is past the height");
    assert_refused(changed("height 4", "height 99999999999"), "past the limit");
    assert_refused(changed("width 7\n", ""), "a.map:3:1: a Moving AI map starts with");
    assert_refused(rows(&sample("room.map"), &walls("Shapes")), "`walls` means nothing");
}

#[test]
fn a_file_past_the_limit_is_not_read() {
    let scratch = Scratch::new();
    let file = std::fs::File::create(scratch.path("huge.map")).unwrap();
    file.set_len(limits::FILE_BYTES as u64 + 1).unwrap();
    assert_refused(rows(&scratch.path("huge.map"), &walls("")), "limit of 128 MiB");
}
