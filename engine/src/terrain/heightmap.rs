//! Heights on a regular grid, and the surfaces through them.

use glam::{FloatExt, IVec2, Vec2};

use crate::math::Rect;

pub struct Heightmap {
    pub samples: Rect,
    /// These run row by row from the north.
    pub heights_m: Vec<f32>,
    /// The position of the north-west sample.
    pub first_m: Vec2,
    pub spacing_m: Vec2,
}

impl Heightmap {
    pub fn from_fn(size: IVec2, first_m: Vec2, spacing_m: Vec2, height_m: impl Fn(Vec2) -> f32) -> Self {
        let samples = Rect::of_size(size);
        let heights_m = samples.squares().map(|sample| height_m(first_m + sample.as_vec2() * spacing_m)).collect();
        Self { samples, heights_m, first_m, spacing_m }
    }

    pub fn position(&self, sample: IVec2) -> Vec2 {
        self.first_m + sample.as_vec2() * self.spacing_m
    }

    /// Returns the height of a sample, or of the nearest one if it lies beyond the border.
    #[inline]
    pub fn at(&self, sample: IVec2) -> f32 {
        let sample = sample.clamp(IVec2::ZERO, self.samples.max - 1);
        self.heights_m[(sample.y * self.samples.max.x + sample.x) as usize]
    }

    /// Returns the rise over run at a sample, from its neighbours.
    pub fn slope(&self, sample: IVec2) -> Vec2 {
        let along = |axis: IVec2| {
            let [before, after] = [sample - axis, sample + axis].map(|at| at.clamp(IVec2::ZERO, self.samples.max - 1));
            (self.at(after) - self.at(before)) / (after - before).element_sum() as f32
        };
        Vec2::from(IVec2::AXES.map(along)) / self.spacing_m
    }

    #[inline]
    pub fn linear(&self, at: Vec2) -> f32 {
        let (corner, along) = self.locate(at);
        let row =
            |south: i32| self.at(corner + IVec2::new(0, south)).lerp(self.at(corner + IVec2::new(1, south)), along.x);
        row(0).lerp(row(1), along.y)
    }

    /// Interpolates by monotone cubics, so a cliff gets no ditch at its foot. `terrain/surface.glsl` has the same rule.
    pub fn smooth(&self, at: Vec2) -> f32 {
        let (corner, along) = self.locate(at);
        let last = self.samples.max - 2;
        let row = |south: i32| {
            let heights = [-1, 0, 1, 2].map(|east| self.at(corner + IVec2::new(east, south)));
            monotone_cubic(heights, along.x, [corner.x == 0, corner.x == last.x])
        };
        monotone_cubic([-1, 0, 1, 2].map(row), along.y, [corner.y == 0, corner.y == last.y])
    }

    /// Returns the samples at the corners of every quad that a box in metres touches.
    pub fn samples_around(&self, min_m: Vec2, max_m: Vec2) -> Rect {
        Rect { min: self.locate(min_m).0, max: self.locate(max_m).0 + 2 }
    }

    /// Returns the north-west sample of the nearest quad, and the shares of the way across it.
    #[inline]
    pub fn locate(&self, at: Vec2) -> (IVec2, Vec2) {
        let located = ((at - self.first_m) / self.spacing_m).max(Vec2::ZERO).min((self.samples.max - 1).as_vec2());
        let corner = located.as_ivec2().min(self.samples.max - 2);
        (corner, located - corner.as_vec2())
    }
}

/// Interpolates between the middle two heights. At an end that is `at_border`, the slope is that of the quad itself.
fn monotone_cubic([before, from, to, after]: [f32; 4], along: f32, at_border: [bool; 2]) -> f32 {
    let rise = to - from;
    let tangent = |beside: f32, is_at_border: bool| {
        let beside = if is_at_border { rise } else { beside };
        if beside * rise > 0.0 { 2.0 * beside * rise / (beside + rise) } else { 0.0 }
    };
    let start = tangent(from - before, at_border[0]);
    let end = tangent(after - to, at_border[1]);
    from + along * (rise + (1.0 - along) * ((start - rise) * (1.0 - along) - (end - rise) * along))
}
