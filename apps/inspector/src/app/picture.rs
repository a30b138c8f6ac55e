//! Saving the viewport as a file.

use std::error::Error;
use std::path::Path;
use tickscope_scenario::write_atomically;
use tickscope_scene::Picture;

/// Writes SVG or PNG, by the extension. The file is replaced whole or not at all.
pub(super) fn save(picture: &Picture, path: &Path) -> Result<(), Box<dyn Error>> {
    let bytes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => picture.to_svg().into_bytes(),
        Some("png") => picture.to_png()?,
        _ => return Err("a picture's name must end in .png or .svg".into()),
    };
    Ok(write_atomically(path, &bytes).map_err(|error| error.message().to_owned())?)
}
