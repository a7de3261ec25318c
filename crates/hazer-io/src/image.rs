//! Decodes and encodes images.

use std::io::Cursor;
use std::path::Path;

use hazer::{Image, limits};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageError, ImageFormat, ImageReader};

use crate::{Diagnostic, Files, files};

/// Reads a PNG, JPEG, WebP or TGA file.
pub fn load(path: &Path, files: &mut dyn Files) -> Result<Image, Diagnostic> {
    decode(&files::read(files, path, crate::limits::ASSET_BYTES)?, path)
}

/// Decodes an image by its content, and turns it as viewers do. TGA has no signature, so it goes by
/// `path`'s extension.
pub fn decode(bytes: &[u8], path: &Path) -> Result<Image, Diagnostic> {
    decode_turned(bytes, path, |tagged| tagged)
}

/// As [`decode`], but never turned: UVs that were made in an engine are for the stored pixels.
pub(crate) fn decode_as_stored(bytes: &[u8], path: &Path) -> Result<Image, Diagnostic> {
    decode_turned(bytes, path, |_| Orientation::NoTransforms)
}

fn decode_turned(bytes: &[u8], path: &Path, turn: fn(Orientation) -> Orientation) -> Result<Image, Diagnostic> {
    let fail = |problem: String| Diagnostic::in_file(path, problem);
    let explain = |error| match error {
        ImageError::Unsupported(error) => {
            fail(format!("cannot read this image ({error}); save it as PNG, JPEG or TGA"))
        }
        error => fail(format!("the image is truncated or damaged ({error}); save it again")),
    };
    #[cfg(feature = "psd")]
    if bytes.starts_with(b"8BPS") {
        return crate::psd::decode(bytes).map_err(fail);
    }
    let by_content = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = by_content.or(ImageFormat::from_path(path).ok().filter(|format| *format == ImageFormat::Tga));
    let format =
        format.ok_or_else(|| fail("this is not a PNG, JPEG, WebP or TGA image; save it as one of those".into()))?;
    // The JPEG decoder fills in what is missing without a word.
    if format == ImageFormat::Jpeg && jpeg_is_cut_short(bytes) {
        return Err(fail("the image is truncated; save it again".into()));
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::no_limits();
    allowed.max_alloc = Some(u64::from(limits::TEXTURE_SIDE).pow(2) * 8);
    reader.limits(allowed);
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > limits::TEXTURE_SIDE {
        return Err(fail(format!("{width}x{height} is past the limit of {} pixels a side", limits::TEXTURE_SIDE)));
    }
    // Viewers pass over a damaged tag too.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(explain)?;
    picture.apply_orientation(turn(orientation));
    Image::new(picture.width(), picture.height(), picture.into_rgba8().into_raw())
        .map_err(|error| fail(error.to_string()))
}

/// Whether the file ends before its picture's end marker. Phones append videos and previews after it.
fn jpeg_is_cut_short(bytes: &[u8]) -> bool {
    const END: u8 = 0xD9;
    let mut rest = bytes;
    loop {
        rest = match rest {
            [] => return true,
            [0xFF, END, ..] => return false,
            // A segment with a length, which may hold a thumbnail with markers of its own.
            [0xFF, 0xC0..=0xCF | 0xDA..=0xFE, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, after @ ..] => after,
        };
    }
}

/// The image as a PNG file.
pub fn encode_png(image: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Hazer's pictures are downloaded and committed, so size counts for more than speed.
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive)
        .write_image(image.rgba(), image.width(), image.height(), image::ExtendedColorType::Rgba8)
        .expect("an Image has a size that PNG can hold");
    bytes
}
