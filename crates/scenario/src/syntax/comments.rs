//! The comments between values.

/// The comments within the text of one value.
pub(super) fn comments(mut rest: &str) -> Vec<&str> {
    let mut found = Vec::new();
    while let Some(start) = rest.find(['/', '"']) {
        rest = &rest[start..];
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.lines().next().map(str::len),
            [b'/', b'*', ..] => {
                let mut ends = rest.match_indices("*/").map(|(at, end)| at + end.len());
                ends.find(|&end| {
                    rest[..end].matches("/*").count() == rest[..end].matches("*/").count()
                })
            }
            [b'"', ..] => {
                let mut ends = rest.match_indices('"').map(|(at, _)| at + 1);
                ends.find(|&end| ron::from_str::<String>(&rest[..end]).is_ok())
            }
            _ => None,
        };
        let (token, after) = rest.split_at(length.unwrap_or(1));
        if token.starts_with('/') && length.is_some() {
            found.push(token);
        }
        rest = after;
    }
    found
}

/// The text with a space for each byte of a comment.
pub(super) fn blanked(text: &str) -> String {
    let mut blank = text.to_owned();
    for comment in comments(text) {
        let start = comment.as_ptr().addr() - text.as_ptr().addr();
        blank.replace_range(start..start + comment.len(), &" ".repeat(comment.len()));
    }
    blank
}
