//! Uploads. Godot can only replace a whole texture.

use godot::classes::image::Format;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;
use hazer::host::{AtlasVersion, FieldAtlas, TABLE_WIDTH, Table, TableVersion, Texel, TexelFormat, Texels};

use super::owned::Owned;

fn image([width, height]: [usize; 2], has_mipmaps: bool, format: Format, bytes: &[u8]) -> Gd<Image> {
    Image::create_from_data(width as i32, height as i32, has_mipmaps, format, &bytes.into())
        .expect("its bytes fit its size")
}

pub fn upload(texels: &Texels) -> Owned {
    let format = match texels.format {
        TexelFormat::R8Unorm => Format::R8,
        TexelFormat::Rg8Unorm => Format::RG8,
        TexelFormat::R16Float => Format::RH,
        TexelFormat::Rg16Float => Format::RGH,
        TexelFormat::Rgba8Unorm | TexelFormat::Rgba8UnormSrgb | TexelFormat::Relief => Format::RGBA8,
    };
    let bytes = Vec::from_iter(texels.levels.iter().map(|(_, bytes)| &bytes[..])).concat();
    let image = image(texels.levels[0].0.map(|side| side as usize), texels.levels.len() > 1, format, &bytes);
    Owned::new(|server| server.texture_2d_create(&image))
}

/// One of less than a row is only as wide as it is long.
fn table_image(texels: &[Texel]) -> Gd<Image> {
    let size = [texels.len().clamp(1, TABLE_WIDTH), texels.len().div_ceil(TABLE_WIDTH).max(1)];
    if texels.len() == size[0] * size[1] {
        return image(size, false, Format::RGBAF, bytemuck::cast_slice(texels));
    }
    table_image(&Vec::from_iter(texels.iter().copied().chain(std::iter::repeat([0.0; 4])).take(size[0] * size[1])))
}

pub fn upload_table(texels: &[Texel]) -> Owned {
    Owned::new(|server| server.texture_2d_create(&table_image(texels)))
}

/// It keeps its id when it grows, so no material needs to know.
pub struct TableTexture {
    pub texture: Owned,
    length: usize,
    version: TableVersion,
}

impl Default for TableTexture {
    fn default() -> Self {
        Self { texture: upload_table(&[]), length: 0, version: TableVersion::default() }
    }
}

impl TableTexture {
    pub fn update(&mut self, table: &Table) {
        if table.changed_since(std::mem::replace(&mut self.version, table.version())).next().is_none() {
            return;
        }
        let (mut server, image) = (RenderingServer::singleton(), table_image(table.texels()));
        if std::mem::replace(&mut self.length, table.texels().len()) == self.length {
            server.texture_2d_update(self.texture.rid(), &image, 0);
        } else {
            let larger = server.texture_2d_create(&image);
            server.texture_replace(self.texture.rid(), larger);
        }
    }
}

/// The atlas of fields, with a copy of each of its slices.
pub struct AtlasTexture {
    pub texture: Owned,
    size: [usize; 3],
    bytes: Vec<u8>,
    slices: Array<Gd<Image>>,
    version: AtlasVersion,
}

const ATLAS_TEXEL: usize = 2;

fn create_3d(server: &mut RenderingServer, size: [usize; 3], slices: &Array<Gd<Image>>) -> Rid {
    let [width, height, depth] = size.map(|side| side as i32);
    server.texture_3d_create(Format::RG8, width, height, depth, false, slices)
}

impl Default for AtlasTexture {
    fn default() -> Self {
        let (size, slices) = ([1; 3], array![&image([1, 1], false, Format::RG8, &[0; ATLAS_TEXEL])]);
        let texture = Owned::new(|server| create_3d(server, size, &slices));
        Self { texture, size, bytes: Vec::new(), slices, version: AtlasVersion::default() }
    }
}

impl AtlasTexture {
    pub fn update(&mut self, atlas: &FieldAtlas) {
        let Some(size @ [width, height, depth]) = atlas.size().map(|size| size.map(|side| side as usize)) else {
            return;
        };
        let (has_grown, slice_bytes) = (std::mem::replace(&mut self.size, size) != size, width * height * ATLAS_TEXEL);
        if has_grown {
            (self.bytes, self.version) = (vec![0; slice_bytes * depth], AtlasVersion::default());
            self.slices.resize(depth, &image([width, height], false, Format::RG8, &self.bytes[..slice_bytes]));
        } else if self.version == atlas.version() {
            return;
        }
        let mut is_changed = vec![has_grown; depth];
        for region in atlas.changed_since(std::mem::replace(&mut self.version, atlas.version())) {
            let ([x, y, z], [columns, rows, _]) =
                (region.origin.map(|at| at as usize), region.size.map(|side| side as usize));
            for (index, row) in region.bytes.chunks_exact(columns * ATLAS_TEXEL).enumerate() {
                let start = (((z + index / rows) * height + y + index % rows) * width + x) * ATLAS_TEXEL;
                self.bytes[start..][..row.len()].copy_from_slice(row);
                is_changed[z + index / rows] = true;
            }
        }
        for (slice, bytes) in self.bytes.chunks_exact(slice_bytes).enumerate().filter(|&(slice, _)| is_changed[slice]) {
            self.slices.set(slice, &image([width, height], false, Format::RG8, bytes));
        }
        let mut server = RenderingServer::singleton();
        if has_grown {
            let larger = create_3d(&mut server, size, &self.slices);
            server.texture_replace(self.texture.rid(), larger);
        } else {
            server.texture_3d_update(self.texture.rid(), &self.slices);
        }
    }
}
