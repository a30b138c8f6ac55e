//! Windows paths that were pasted without doubling their backslashes.

use crate::text::Text;
use std::borrow::Cow;

/// The fields that name a file.
const FIELDS: [&str; 2] = ["path:", "frames:"];
const EXTENSIONS: [&str; 8] = ["map", "tmx", "tmj", "json", "ldtk", "ldtkl", "csv", "png"];

/// The text with each lone backslash in a file's name made a slash, so that `"maps\new.map"` does
/// not hold a line break. Every byte keeps its place.
pub(super) fn mend(text: &Text) -> Cow<'_, Text> {
    let mut mended = Cow::Borrowed(text);
    for field in FIELDS {
        for (at, _) in text.body.match_indices(field) {
            let Some(rest) = text.body[at + field.len()..].trim_start().strip_prefix('"') else {
                continue;
            };
            let name = rest.split('"').next().unwrap_or_default();
            let extension = name.rsplit('.').next().unwrap_or_default();
            if name.contains('\\') && EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(extension))
            {
                let start = text.body.len() - rest.len();
                mended.to_mut().body.replace_range(start..start + name.len(), &with_slashes(name));
            }
        }
    }
    mended
}

/// Leaves the escapes that a file's name can really hold.
fn with_slashes(name: &str) -> String {
    let (mut mended, mut rest) = (String::new(), name);
    while let Some((before, after)) = rest.split_once('\\') {
        let escape = ["\\", "u{", "'"].into_iter().find(|escape| after.starts_with(escape));
        mended.extend([before, escape.map_or("/", |_| "\\"), escape.unwrap_or_default()]);
        rest = &after[escape.map_or(0, str::len)..];
    }
    mended + rest
}
