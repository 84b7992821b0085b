//! The camera, and the panes that keep what it draws from crawling.

use glam::{DVec2, IVec2, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use smallvec::SmallVec;

use crate::math::{Bounds, Rect};

const PITCH_RADIANS: f32 = std::f32::consts::FRAC_PI_6;
/// The picture is enlarged by whichever whole number brings its height nearest to this.
const USUAL_HEIGHT: f32 = 360.0;
/// A pointer can be on anything between these heights.
const RAY_HEIGHTS_M: [f32; 2] = [60.0, -1.0];
const WIDEST: u32 = 1024;
/// Depth is height, over this many metres, half of which is room for what shows through.
const DEPTH_M: f32 = 1024.0;

/// An orthographic view from 30° above the ground, snapped to whole pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PixelCamera {
    /// What is in the middle of the picture.
    pub target: Vec3,
    /// How far it is turned from north toward west. Odd multiples of 45° draw walls as clean 2:1 lines.
    pub yaw: f32,
    /// The picture's scale, from 4 to 200. Default: 20.
    pub pixels_per_m: f32,
}

impl PixelCamera {
    /// Makes a camera that looks north-west.
    pub fn new(target: Vec3) -> Self {
        Self { target, yaw: std::f32::consts::FRAC_PI_4, pixels_per_m: 20.0 }
    }

    /// Returns how many of a screen's pixels each way show one of the picture's.
    pub(crate) fn enlargement(screen: UVec2) -> u32 {
        ((screen.y as f32 / USUAL_HEIGHT).round() as u32).max(screen.x.div_ceil(WIDEST)).max(1)
    }

    /// Returns the direction over the ground, as x and z, of one on the screen, whose y is down.
    pub fn over_ground(&self, on_screen: Vec2) -> Vec2 {
        Vec2::from_angle(-self.yaw).rotate(on_screen)
    }

    /// Returns the unit vector from anything toward the camera.
    pub fn toward_eye(&self) -> Vec3 {
        Vec3::Z.rotate_x(-PITCH_RADIANS).rotate_y(self.yaw)
    }

    /// Returns the point at `height_m` that is drawn at one of a screen's pixels.
    pub fn point_at(&self, screen: UVec2, pixel: Vec2, height_m: f32) -> Vec3 {
        let lens = self.lens();
        lens.position(self.picture(screen).min.as_vec2() + 1.0 + pixel / Self::enlargement(screen) as f32, height_m)
    }

    /// Returns the screen's pixel at which a point is drawn.
    pub fn pixel_of(&self, screen: UVec2, point: Vec3) -> Vec2 {
        (self.lens().pixel(point) - self.picture(screen).min.as_vec2() - 1.0) * Self::enlargement(screen) as f32
    }

    /// Returns the two ends of the line through all that may be drawn at one of a screen's pixels, the nearer first.
    pub fn ray(&self, screen: UVec2, pixel: Vec2) -> [Vec3; 2] {
        RAY_HEIGHTS_M.map(|height_m| self.point_at(screen, pixel, height_m))
    }

    /// Returns the distance between opposite corners of the level ground that a screen shows.
    pub fn span_m(&self, screen: UVec2) -> f32 {
        self.point_at(screen, Vec2::ZERO, 0.0).distance(self.point_at(screen, screen.as_vec2(), 0.0))
    }

    pub(super) fn lens(&self) -> Lens {
        Lens::along(self.toward_eye(), self.pixels_per_m)
    }

    /// Returns the pixels that are drawn for a screen, with a margin of one for the outlines.
    pub(super) fn picture(&self, screen: UVec2) -> Rect {
        let size = screen.map(|side| side.div_ceil(Self::enlargement(screen))).as_ivec2();
        let min = self.lens().pixel(self.target).round().as_ivec2() - size / 2;
        Rect { min, max: min + size }.grown(1)
    }
}

/// A parallel projection onto pixels that are numbered from the world's origin, rightward and down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub right: Vec3,
    pub up: Vec3,
    pub per_m: f32,
}

/// The world's pixels are cut into fixed panes the size of an image, and each pixel is always drawn
/// at its place in its own pane. Its triangles then reach the rasteriser as the same numbers
/// wherever the camera is. A view lies over up to four panes, whose parts fill the image between them.
#[derive(Clone, Copy)]
pub struct Pane {
    pub clip_from_world: Mat4,
    pub(super) scissor: Rect,
    lens: Lens,
    pixels: Rect,
}

impl Lens {
    pub fn along(toward_eye: Vec3, per_m: f32) -> Self {
        let right = Vec3::Y.cross(toward_eye).normalize_or(Vec3::X);
        Self { right, up: toward_eye.cross(right), per_m }
    }

    pub fn ahead(self) -> Vec3 {
        Vec3::Y.cross(self.right)
    }

    #[inline]
    pub fn pixel(self, position: Vec3) -> Vec2 {
        Vec2::new(position.dot(self.right), -position.dot(self.up)) * self.per_m
    }

    pub fn position(self, pixel: Vec2, height_m: f32) -> Vec3 {
        let across_m = pixel / self.per_m;
        let ahead = self.ahead();
        self.right * across_m.x - ahead * ((across_m.y + height_m * self.up.y) / self.up.dot(ahead))
            + Vec3::Y * height_m
    }

    /// Moves a position over the ground to the nearest corner of a pixel, so that it keeps its shape as it goes.
    pub fn snapped(self, position: Vec3) -> Vec3 {
        self.position(self.pixel(position).round(), position.y)
    }

    /// Returns whether [`Self::covering`] would overlap `pixels`, without its rounding, which is slow.
    #[inline]
    pub fn may_touch(self, bounds: Bounds, pixels: Rect) -> bool {
        let (middle, reach) = self.middle_and_reach(bounds);
        (middle - reach).cmplt(pixels.max.as_vec2()).all() && (middle + reach + 1.0).cmpgt(pixels.min.as_vec2()).all()
    }

    #[inline]
    fn middle_and_reach(self, bounds: Bounds) -> (Vec2, Vec2) {
        let half = bounds.size() / 2.0;
        (self.pixel(bounds.centre()), Vec2::new(half.dot(self.right.abs()), half.dot(self.up.abs())) * self.per_m)
    }

    pub fn covering(self, bounds: Bounds) -> Rect {
        let (middle, reach) = self.middle_and_reach(bounds);
        Rect {
            min: (middle - reach).floor().as_ivec2(),
            max: (middle + reach).ceil().as_ivec2().saturating_add(IVec2::ONE),
        }
    }

    /// Returns the corners, as x and z, of what some pixels show at these heights.
    pub fn footprint(self, pixels: Rect, heights_m: [f32; 2]) -> impl Iterator<Item = Vec3> {
        let corners = [pixels.min, pixels.max, pixels.min.with_x(pixels.max.x), pixels.max.with_x(pixels.min.x)];
        heights_m.into_iter().flat_map(move |height_m| corners.map(|corner| self.position(corner.as_vec2(), height_m)))
    }

    /// Returns the squares of ground that hold all of that.
    pub fn squares_under(self, pixels: Rect, heights_m: [f32; 2], square_m: f32) -> Rect {
        let Bounds { min, max } = Bounds::around(self.footprint(pixels, heights_m));
        Rect { min: (min.xz() / square_m).floor().as_ivec2(), max: (max.xz() / square_m).ceil().as_ivec2() }
    }

    /// Lists those of some squares of ground whose columns may touch `pixels`, and a few more beside them. It tests a
    /// row at a time. `column` is that of square (0, 0).
    pub fn squares_near(
        self,
        squares: Rect,
        square_m: f32,
        column: Bounds,
        pixels: Rect,
    ) -> impl Iterator<Item = IVec2> {
        let (middle, reach) = self.middle_and_reach(column);
        let [least, most] = [pixels.min.as_vec2() - middle - reach - 2.0, pixels.max.as_vec2() - middle + reach + 2.0];
        let [east, south] = [Vec3::X, Vec3::Z].map(|way| self.pixel(way * square_m));
        // With no change along a row, the division puts both ends far off: on one side if the row is out of view.
        let east = Vec2::select(east.cmpeq(Vec2::ZERO), Vec2::splat(f32::EPSILON), east);
        (squares.min.y..squares.max.y).flat_map(move |z| {
            let [a, b] = [least, most].map(|limit| (limit - south * z as f32) / east);
            let first = (a.min(b).max_element() as i32).saturating_sub(1).max(squares.min.x);
            let end = (a.max(b).min_element() as i32).saturating_add(2).min(squares.max.x);
            (first..end).map(move |x| IVec2::new(x, z))
        })
    }

    /// Returns the parts of the panes that some pixels lie in. Those must fit in an image of this `size`.
    pub fn panes(self, pixels: Rect, size: IVec2) -> SmallVec<[Pane; 4]> {
        let first = pixels.min.div_euclid(size);
        let pane = |number: IVec2| {
            let whole = Rect { min: number * size, max: (number + 1) * size };
            let part = whole.within(pixels);
            let per_pixel = DVec2::splat(2.0) / size.as_dvec2();
            let zoom = (per_pixel * f64::from(self.per_m)).as_vec2();
            let shift = (-2 * number - 1).as_vec2();
            let depth = Vec4::new(0.0, 1.0, 0.0, firn_shaders::passes::DEEPEST_M as f32) / DEPTH_M;
            let rows = [(self.right * zoom.x).extend(shift.x), (-self.up * zoom.y).extend(shift.y), depth, Vec4::W];
            (!part.is_empty()).then(|| Pane {
                clip_from_world: Mat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose(),
                scissor: Rect { min: part.min - whole.min, max: part.max - whole.min },
                lens: self,
                pixels: part,
            })
        };
        Rect { min: first, max: first + 2 }.squares().filter_map(pane).collect()
    }
}

impl Pane {
    #[inline]
    pub fn may_show(&self, bounds: Bounds) -> bool {
        bounds.min.cmple(bounds.max).all() && self.lens.may_touch(bounds, self.pixels)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_squares_near_some_pixels_hold_all_that_touch_them_and_few_others() {
        let mut rng = fastrand::Rng::with_seed(22);
        for round in 0..200 {
            let target = Vec3::new(rng.f32() - 0.5, 0.0, rng.f32() - 0.5) * [100.0, 40_000.0][round % 2];
            let turns = if round % 4 < 2 { f32::from(rng.u8(..8)) / 8.0 } else { rng.f32() };
            let camera = PixelCamera { yaw: turns * std::f32::consts::TAU, ..PixelCamera::new(target) };
            let lens = camera.lens();
            let pixels = camera.picture(UVec2::new(640, 360));
            let column = |square: IVec2| {
                let min = Vec3::new(square.x as f32, 0.0, square.y as f32) * 1.6;
                Bounds { min, max: min + Vec3::new(1.6, 4.0, 1.6) }
            };
            let all = lens.squares_under(pixels, [0.0, 4.0], 1.6).grown(10);
            let touches = |square: &IVec2| lens.may_touch(column(*square), pixels);
            let near: Vec<_> = lens.squares_near(all, 1.6, column(IVec2::ZERO), pixels).collect();
            assert!(near.iter().copied().filter(touches).eq(all.squares().filter(touches)), "round {round}");
            assert!(near.len() < all.squares().filter(touches).count() * 3 / 2, "round {round}");
        }
    }
}
