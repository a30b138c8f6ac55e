use crate::common::{Scratch, sample_text};
use tickscope_core::{Track, TrackPoint, Vec2};
use tickscope_scenario::{LevelOptions, ScenarioError, load_level};

fn track(text: impl AsRef<[u8]>) -> Result<Track, ScenarioError> {
    let scratch = Scratch::new();
    let level = load_level(scratch.write("track.csv", text), &LevelOptions::default())?;
    Ok(level.track().unwrap().clone())
}

#[test]
fn the_columns_are_x_y_right_and_left() {
    let track = track(sample_text("oval.csv")).unwrap();
    let second = TrackPoint { centre: Vec2::new(1200.5, -10.25), right: 5.5, left: 4.25 };
    assert_eq!((track.points().len(), track.points()[1]), (4, second));
}

#[test]
fn the_forms_that_spreadsheets_save_give_the_same_track() {
    let plain = sample_text("oval.csv");
    let (header, rows) = plain.split_once('\n').unwrap();
    let each_row = |change: &dyn Fn(Vec<&str>) -> String| {
        plain.lines().map(|line| change(line.split(',').collect()) + "\n").collect::<String>()
    };
    let continental = plain.replace(',', ";").replace('.', ",");
    let forms = [
        rows.to_owned(),
        format!("X,Y,Width Right,WIDTH LEFT\n{rows}"),
        format!("Oval, surveyed 2019\n\n{plain}"),
        format!("sep=;\nOval;;;\n;;;\n{continental};;;\n"),
        format!("{plain}0.0,0.0,5.5,4.25\n"),
        format!("{header}\n0,0,5.5,4.25\n{rows}# the end\n"),
        continental.replace("1200", "1.200").replace("1250", "1\u{a0}250"),
        plain.replace(',', "\t").replace('-', "\u{2212}"),
        plain.replace(',', "  "),
        plain.replace("5.5", "5.5 m").replace("4.25", "4.25m"),
        plain.replace(',', ",\t"),
        plain.replace("1200.5", "\"1,200.5\""),
        each_row(&|cells| format!("\"{}\"", cells.join("\",\"").replace('.', ","))),
        each_row(&|cells| format!("{},", cells.join(","))),
        each_row(&|cells| format!("\t{}", cells.join("\t"))),
        each_row(&|cells| format!("note,{},{},{},{}", cells[3], cells[2], cells[1], cells[0])),
    ];
    for form in forms {
        assert_eq!(track(&form), track(&plain), "{form}");
    }
    assert_eq!(track([b"N\xfcrburg\n", rows.as_bytes()].concat()), track(&plain));
}

#[test]
fn what_is_wrong_or_ambiguous_is_refused_at_its_line() {
    let plain = sample_text("oval.csv");
    let cases = [
        (plain.replace('.', ","), 2, "semicolons"),
        (plain.replace(',', ";").replace("1200.5", "1,200"), 3, "ambiguous"),
        (plain.replace("0.0,0.0", "O.0,0.0"), 2, "`O.0`"),
        (plain.replace("0.0,0.0", "#N/A,0.0"), 2, "`#N/A`"),
        (plain.replace("60.5", "NaN"), 4, "finite"),
        (plain.replace("60.5", "1e99"), 4, "finite"),
        (plain.replace("60.5,", ""), 4, "3 values"),
        (plain.replace("60.5,6.0", "60.5,-6.0"), 4, "negative"),
        (plain.replace("x_m", "x_ft"), 1, "metres"),
        (plain.replace("w_tr_right_m", "z"), 1, "`right`"),
        (plain.replace("60.5", "60.5 mm"), 4, "metres"),
        ("0,0,1,1\n".repeat(250_001), 250_001, "limit"),
        ("0,0,1,1\n9,0,1,1".to_owned(), 2, "three points"),
    ];
    for (text, line, words) in cases {
        let error = track(text).unwrap_err();
        assert!(error.message().contains(words) && error.line() == Some(line), "{error}");
    }
}
