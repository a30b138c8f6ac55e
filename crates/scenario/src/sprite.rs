//! Reading the frames of a flip-book.

use crate::assemble::Refusal;
use crate::files::{Reader, beside};
use crate::{ScenarioError, format, limits};
use std::path::Path;
use std::sync::Arc;
use tickscope_core::{Error, Sprite};

const DEFAULT_FPS: f32 = 8.0;
/// The signature of a PNG file, and the start of the header that holds its size.
const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

pub(crate) fn read(
    written: &format::Sprite,
    scenario: &Path,
    reader: &Reader<'_>,
) -> Result<Sprite, Refusal> {
    let refuse = |field, message: String| Err(Error::new(message).within(field).into());
    let (count, fps) = (written.count.unwrap_or(1), written.fps.unwrap_or(DEFAULT_FPS));
    if !(1..=limits::SPRITE_FRAMES).contains(&count) {
        return refuse("count", format!("it must be from 1 to {}", limits::SPRITE_FRAMES));
    }
    if fps < 0.0 {
        return refuse("fps", "it must not be negative".to_owned());
    }
    if count > 1 && !written.frames.contains("{}") {
        return refuse("frames", "put {} where the number of each frame goes".to_owned());
    }

    let path = |number: usize| beside(scenario, &written.frames.replace("{}", &number.to_string()));
    let exists = |number| reader.bytes(&path(number)).is_ok();
    let first = usize::from(!exists(0) && exists(count));
    let (mut frames, mut total) = (Vec::new(), 0);
    for number in first..first + count {
        let frame =
            frame(&path(number), reader).map_err(|error| Refusal::from(error).within("frames"))?;
        total += frame.len();
        if total > limits::FILE_BYTES {
            let most = limits::FILE_BYTES >> 20;
            return refuse("frames", format!("together they are past the limit of {most} MiB"));
        }
        frames.push(frame);
    }
    Ok(Sprite { frames, fps, play: written.play })
}

fn frame(path: &Path, reader: &Reader<'_>) -> Result<Arc<[u8]>, ScenarioError> {
    let bytes = reader.bytes(path)?;
    let Some(([width, height, ..], _)) = bytes.strip_prefix(PNG_START).map(<[u8]>::as_chunks)
    else {
        return Err(ScenarioError::in_file(path, "this is not a PNG image; save it as one"));
    };
    let (side, most) = (u32::from_be_bytes(*width.max(height)), limits::SPRITE_SIDE);
    if side > most {
        let message = format!("a side of {side} pixels is past the limit of {most}; shrink it");
        return Err(ScenarioError::in_file(path, message));
    }
    Ok(bytes.into())
}
