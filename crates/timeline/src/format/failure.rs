//! A layer's failure in a file.

use super::v1::SourceFile;
use super::{Written, not_in_format};
use serde::{Deserialize, Serialize};
use tickscope_core::{Failure, FailureCause, Label, Source};

#[derive(Serialize, Deserialize)]
pub(super) struct FailureFile {
    #[serde(with = "SourceFile")]
    source: Source,
    layer: Label,
    /// With neither of these, the layer gave a number that is not finite.
    panic: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    refused: Option<String>,
}

impl FailureFile {
    pub(super) fn write(failure: &Failure) -> Written<Self> {
        let (panic, refused) = match &failure.cause {
            FailureCause::Panic(message) => (Some(message.clone()), None),
            FailureCause::Refused(message) => (None, Some(message.clone())),
            FailureCause::NotFinite => (None, None),
            other => not_in_format(other)?,
        };
        Ok(Self { source: failure.source, layer: failure.layer, panic, refused })
    }

    pub(super) fn read(self) -> Failure {
        Failure {
            source: self.source,
            layer: self.layer,
            cause: (self.panic.map(FailureCause::Panic))
                .or(self.refused.map(FailureCause::Refused))
                .unwrap_or(FailureCause::NotFinite),
        }
    }
}
