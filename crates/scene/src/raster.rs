//! PNG files: a picture as one, and the pixels of one.

use crate::{Picture, Rgba};
use resvg::{tiny_skia, usvg};
use std::io::Cursor;
use std::sync::Arc;
use tickscope_core::{IVec2, Vec2};

/// The longest side of a PNG that is written, in pixels.
const LONGEST_SIDE: f32 = 16_384.0;
/// The longest side of an image that is shown. Every graphics card takes a texture of this size.
pub(crate) const LONGEST_IMAGE_SIDE: usize = 2048;

/// Why a picture could not be made into a PNG file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PngError {
    /// It would take too much memory.
    #[error("a picture of {} by {} pixels is too large; keep each side within {LONGEST_SIDE}", .0.x, .0.y)]
    TooLarge(Vec2),
    /// The renderer or the encoder refused it.
    #[error("the picture could not be drawn: {0}")]
    Render(String),
}

impl Picture {
    /// The bytes of a PNG file. The font is built in, so this needs nothing from the system.
    pub fn to_png(&self) -> Result<Vec<u8>, PngError> {
        let size = self.size.ceil().as_uvec2();
        let fits = self.size.max_element() <= LONGEST_SIDE;
        let pixmap = fits.then(|| tiny_skia::Pixmap::new(size.x, size.y)).flatten();
        let mut pixmap = pixmap.ok_or(PngError::TooLarge(self.size))?;
        let tree = usvg::Tree::from_str(&self.svg_with(&[]), &with_built_in_fonts())
            .map_err(|error| PngError::Render(error.to_string()))?;
        resvg::render(&tree, tiny_skia::Transform::default(), &mut pixmap.as_mut());
        pixmap.encode_png().map_err(|error| PngError::Render(error.to_string()))
    }
}

/// The inspector's text font, then one with more symbols.
const FONTS: [&[u8]; 2] = [epaint_default_fonts::UBUNTU_LIGHT, epaint_default_fonts::HACK_REGULAR];

fn with_built_in_fonts() -> usvg::Options<'static> {
    let mut options = usvg::Options::default();
    for font in FONTS {
        options.fontdb_mut().load_font_source(usvg::fontdb::Source::Binary(Arc::new(font)));
    }
    options.font_resolver.select_font = Box::new(|_, fonts| fonts.faces().next().map(|it| it.id));
    options
}

/// The pixels of a PNG file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    /// Width and height.
    pub size: [usize; 2],
    /// Red, green, blue and opacity of each pixel, row by row from the top, not premultiplied.
    pub rgba: Vec<u8>,
}

impl Bitmap {
    /// Reads the file of a [`crate::Mark::Image`]. `None` if it is damaged, or over 2048 pixels a side.
    pub fn decode(png: &[u8]) -> Option<Self> {
        image_size(png)?;
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info().ok()?;
        let mut bytes = vec![0; reader.output_buffer_size()?];
        let frame = reader.next_frame(&mut bytes).ok()?;
        bytes.truncate(frame.buffer_size());
        let rgba = match frame.color_type {
            png::ColorType::Rgba => bytes,
            png::ColorType::GrayscaleAlpha => bytes
                .chunks_exact(2)
                .flat_map(|grey| [grey[0], grey[0], grey[0], grey[1]])
                .collect(),
            _ => return None,
        };
        Some(Self { size: [frame.width as usize, frame.height as usize], rgba })
    }
}

/// A PNG file whose pixels are places in `palette`, row by row from the top. At one byte a pixel,
/// a map's costs go in as they are, which is quick enough to do after each painted stroke.
pub(crate) fn indexed_png(size: IVec2, pixels: &[u8], palette: &[Rgba; 256]) -> Option<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.x as u32, size.y as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.map(|Rgba(red, green, blue, _)| [red, green, blue]).concat());
    encoder.set_trns(palette.map(|Rgba(.., alpha)| alpha).to_vec());
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(pixels).ok()?;
    writer.finish().ok()?;
    Some(file)
}

/// The width and height in a PNG file's header, if it has one and is small enough to show.
pub(crate) fn image_size(png: &[u8]) -> Option<Vec2> {
    let mut decoder = png::Decoder::new(Cursor::new(png));
    let (width, height) = decoder.read_header_info().ok()?.size();
    (width.max(height) as usize <= LONGEST_IMAGE_SIDE)
        .then(|| Vec2::new(width as f32, height as f32))
}
