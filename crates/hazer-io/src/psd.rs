//! The merged picture of a Photoshop file.
//!
//! `zune-psd` 0.5 reads only part of an uncompressed file, and takes every fourth channel for
//! transparency, which ruins the colours of a texture with a painted alpha channel.

use hazer::{Image, limits};

const GREY: usize = 1;
const RGB: usize = 3;

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], String> {
        self.0.split_off(..count).ok_or_else(|| "the image is truncated or damaged; save it again".into())
    }

    fn number(&mut self, bytes: usize) -> Result<usize, String> {
        Ok(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn section(&mut self) -> Result<Self, String> {
        let length = self.number(4)?;
        self.take(length).map(Reader)
    }

    /// One line of PackBits.
    fn unpack(mut self, width: usize, plane: &mut Vec<u8>) -> Result<(), String> {
        let end = plane.len() + width;
        while plane.len() < end {
            match self.number(1)? {
                count @ 0..128 => plane.extend(self.take(count + 1)?),
                128 => {}
                count => plane.extend(self.take(1)?.repeat(257 - count)),
            }
        }
        plane.truncate(end);
        Ok(())
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Image, String> {
    let mut file = Reader(bytes);
    let [_, version, _, _, channels, height, width, depth, mode] =
        [4, 2, 4, 2, 2, 4, 4, 2, 2].map(|bytes| file.number(bytes));
    let (channels, height, width, colors) = (channels?, height?, width?, mode?);
    if version? != 1 || depth? != 8 || ![GREY, RGB].contains(&colors) || channels < colors {
        return Err(
            "only 8-bit RGB and grayscale PSD files are read; convert it (Image > Mode), or save it as PNG".into()
        );
    }
    if width.max(height) > limits::TEXTURE_SIDE as usize {
        return Err(format!("{width}x{height} is past the limit of {} pixels a side", limits::TEXTURE_SIDE));
    }
    let [_palette, _resources, layers] = [(); 3].map(|()| file.section());
    // A negative count of layers says that the first extra channel is the picture's transparency.
    let is_matted = layers?.section().and_then(|mut info| info.number(2)).is_ok_and(|count| count >= 0x8000);

    let (used, mut planes) = (channels.min(colors + 1), Vec::new());
    match file.number(2)? {
        0 => planes.extend(file.take(used * width * height)?),
        1 => {
            let mut lengths = Reader(file.take(2 * channels * height)?);
            for _ in 0..used * height {
                Reader(file.take(lengths.number(2)?)?).unpack(width, &mut planes)?;
            }
        }
        _ => return Err("this PSD's compression is not read; save it as PNG".into()),
    }
    let pixel = |index: usize| {
        let channel = |channel: usize| planes[channel * width * height + index];
        let alpha = if used > colors { channel(colors) } else { 255 };
        let color = |number: usize| match channel(number.min(colors - 1)) {
            // Transparent parts were merged over white.
            value if is_matted && alpha > 0 => {
                (255.0 - f32::from(255 - value) * 255.0 / f32::from(alpha)).round() as u8
            }
            value => value,
        };
        [color(0), color(1), color(2), alpha]
    };
    Image::new(width as u32, height as u32, (0..width * height).flat_map(pixel).collect())
        .map_err(|invalid| invalid.to_string())
}

#[cfg(test)]
mod tests {
    fn file(mode: u8, channels: u8, layers: &[u8], picture: &[u8]) -> Vec<u8> {
        let header = [0, 1, 0, 0, 0, 0, 0, 0, 0, channels, 0, 0, 0, 1, 0, 0, 0, 2, 0, 8, 0, mode];
        [b"8BPS", &header[..], &[0; 11], &[layers.len() as u8], layers, picture].concat()
    }

    #[test]
    fn a_painted_alpha_channel_leaves_the_colours_alone() {
        let raw = file(3, 4, &[], &[0, 0, 10, 11, 20, 21, 30, 31, 0, 128]);
        assert_eq!(super::decode(&raw).unwrap().rgba(), [10, 20, 30, 0, 11, 21, 31, 128]);
        assert!((0..raw.len()).all(|length| super::decode(&raw[..length]).is_err()));
    }

    #[test]
    fn packed_grey_with_transparency_loses_its_white_matte() {
        let packed = file(1, 2, &[0, 0, 0, 2, 255, 255], &[0, 1, 0, 2, 0, 3, 255, 204, 1, 51, 255]);
        assert_eq!(super::decode(&packed).unwrap().rgba(), [0, 0, 0, 51, 204, 204, 204, 255]);
    }
}
