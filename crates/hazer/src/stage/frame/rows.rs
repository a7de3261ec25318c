//! An object's rows in a view's table: what its vertices need to know of its surroundings.
//! `shader/surroundings.wgsl` reads them.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::surroundings::{LitSite, Site};
use crate::Plane;
use crate::shader::{Features, PLANE_ROWS, Row, TRAIL_POINTS};
use crate::stage::motion::Track;
use crate::stage::object::Object;
use crate::stage::{Placement, StagedPart};

/// One object's part, and what is known around it.
pub(super) struct Subject<'a> {
    pub part: &'a StagedPart,
    pub object: &'a Object,
    pub placement: &'a Placement,
    pub site: Option<&'a Site>,
    pub lit: Option<&'a LitSite>,
    pub track: Option<&'a Track>,
}

impl Subject<'_> {
    /// While this and the object's stamp stay the same, so do its rows. `None` if they may change in any frame.
    pub fn version(&self) -> Option<u64> {
        let version = self.site.map_or(0, |site| site.version).wrapping_add(self.lit.map_or(0, |lit| lit.version));
        (!self.part.resources().variant.has(Features::ON_GROUND | Features::MANY_LAMPS)).then_some(version)
    }

    /// Its own planes, then the world's. Each faces its open side.
    pub fn planes(&self) -> impl Iterator<Item = Vec4> {
        let relative = |plane: Plane| plane.normal().extend(plane.distance(self.object.origin().into()));
        let given = self.placement.contacts.iter().flatten().map(move |&plane| relative(plane) * self.open_side(plane));
        let variant = self.part.resources().variant;
        let takes_walls = self.placement.finds_walls
            && variant.has(Features::WALLS)
            && !variant.has(Features::HALO | Features::ON_GROUND);
        let found = self
            .site
            .filter(|_| takes_walls)
            .into_iter()
            .flat_map(|site| if self.track.is_some() { site.trail.planes() } else { site.walls.planes })
            .flatten();
        given.chain(found.map(relative)).take(PLANE_ROWS)
    }

    /// Appends its rows. `ground_row` is where its map of the ground lies in the table.
    pub fn write(&self, rows: &mut Vec<Row>, ground_row: Option<usize>, lamps_shown: impl Iterator<Item = f32>) {
        /// Everything is far in front of it.
        const NO_PLANE: Row = [0.0, 0.0, 0.0, 1e4];
        let (variant, origin) = (self.part.resources().variant, Vec3::from(self.object.origin()));
        if variant.has(Features::CONTACT | Features::WALLS) {
            let width = self.part.common().contact_fade * self.part.distance_scale(self.object.instance.size);
            rows.extend(
                self.planes().map(|plane| (plane / width).to_array()).chain([NO_PLANE; PLANE_ROWS]).take(PLANE_ROWS),
            );
        }
        if variant.has(Features::GATHERS) {
            let ceiling = self.site.and_then(|site| site.walls.ceiling).filter(|_| self.placement.finds_walls);
            rows.push(ceiling.map_or([0.0; 4], |plane| plane.normal().extend(plane.distance(origin)).into()));
        }
        if variant.has(Features::ON_GROUND) {
            let map = self.site.and_then(|site| site.ground.as_deref()).zip(ground_row);
            rows.push(map.map_or([0.0; 4], |(map, row)| {
                (map.corner - origin.xz()).extend(map.cell.recip()).extend(row as f32).into()
            }));
            // A body is an upright cylinder: its foot, and its radius.
            let bodies = self.site.map(|site| site.bodies).unwrap_or_default();
            rows.extend(bodies.map(|body| {
                let radius = |half_size: Vec2| half_size.element_sum() / 2.0;
                body.map_or([0.0; 4], |body| {
                    (Vec3::from(body.center().with_y(body.min.y)) - origin).extend(radius(body.half_size().xz())).into()
                })
            }));
        }
        if let Some(track) = self.track {
            track.write(rows);
            self.write_stretches(rows, track);
        }
        if let Some(lit) = self.lit.filter(|_| variant.has(Features::LIT)) {
            lit.write(rows, self.part);
        }
        if variant.has(Features::MANY_LAMPS) {
            for (lamp, shown) in lamps_shown.enumerate() {
                if lamp % 4 == 0 {
                    rows.push([0.0; 4]);
                }
                rows.last_mut().expect("one was pushed")[lamp % 4] = shown;
            }
        }
    }

    /// The points of a trail that each of its [`planes`](Self::planes) holds for, two planes to a row.
    fn write_stretches(&self, rows: &mut Vec<Row>, track: &Track) {
        /// Starts before the source, as no found plane's does. The source may have crossed a given one.
        const GIVEN: [f32; 2] = [-1.0, TRAIL_POINTS as f32];
        let mut stretches = [GIVEN; PLANE_ROWS];
        if let Some(site) = self.site {
            let given = self.placement.contacts.iter().flatten().count();
            stretches[given..].iter_mut().zip(site.trail.points(track)).for_each(|(stretch, points)| *stretch = points);
        }
        rows.extend(stretches.as_flattened().as_chunks::<4>().0);
    }

    /// 1 if the part is in front of a plane that it was given, and −1 if behind.
    fn open_side(&self, plane: Plane) -> f32 {
        /// A source that is within this share of the way from a plane to its effect's middle stands on it, or in it.
        const SUNK_SHARE: f32 = 0.2;
        let (mesh, distance) = (self.part.mesh(), |point: Vec3| plane.distance(self.object.in_the_world(point)));
        let (of_source, of_middle) = (distance(self.part.spine.start), distance(mesh.bounds().center().into()));
        let has_source = mesh.data().volume.is_some() && of_source.abs() > SUNK_SHARE * (of_middle - of_source).abs();
        (if has_source { of_source } else { of_middle }).signum()
    }
}
