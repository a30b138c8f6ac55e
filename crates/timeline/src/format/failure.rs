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
    /// Without one, the layer gave a number that is not finite.
    panic: Option<String>,
}

impl FailureFile {
    pub(super) fn write(failure: &Failure) -> Written<Self> {
        let panic = match &failure.cause {
            FailureCause::Panic(message) => Some(message.clone()),
            FailureCause::NotFinite => None,
            other => not_in_format(other)?,
        };
        Ok(Self { source: failure.source, layer: failure.layer, panic })
    }

    pub(super) fn read(self) -> Failure {
        Failure {
            source: self.source,
            layer: self.layer,
            cause: self.panic.map_or(FailureCause::NotFinite, FailureCause::Panic),
        }
    }
}
