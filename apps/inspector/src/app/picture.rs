//! Saving the viewport as a file.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use tickscope_scene::Picture;

/// Writes SVG or PNG, by the extension. The file is replaced whole or not at all.
pub(super) fn save(picture: &Picture, path: &Path) -> Result<(), Box<dyn Error>> {
    let bytes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => picture.to_svg().into_bytes(),
        Some("png") => picture.to_png()?,
        _ => return Err("a picture's name must end in .png or .svg".into()),
    };
    let mut draft = path.as_os_str().to_owned();
    draft.push(".part");
    let written = std::fs::File::create(&draft).and_then(|mut file| {
        file.write_all(&bytes)?;
        std::fs::rename(&draft, path)
    });
    Ok(written.inspect_err(|_| drop(std::fs::remove_file(&draft)))?)
}
