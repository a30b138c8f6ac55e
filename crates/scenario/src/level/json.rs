//! JSON files, with errors that point at a line.

use crate::ScenarioError;
use crate::text::Text;
use serde::de::DeserializeOwned;

/// `what` names the kind of file, as in "a Tiled map".
pub(super) fn parse<T: DeserializeOwned>(text: &Text, what: &str) -> Result<T, ScenarioError> {
    super::check_elements(text, '{')?;
    serde_json::from_str(&text.body).map_err(|error| {
        // This column counts bytes.
        let offset = text.offset_of(error.line(), 1) + error.column().saturating_sub(1);
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        text.error_at(offset, format!("this is not {what}: {cause}; save it again from the editor"))
    })
}
