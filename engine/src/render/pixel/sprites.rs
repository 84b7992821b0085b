//! All that is in the air over the lit picture: spray, blowing snow and falling flakes.

use firn_shaders::passes::{
    BLOWING_SQUARE_M, BLOWN_M, BlowingSnow, DRAW_WORDS, FLAKE_HEIGHT_M, FLAKE_SQUARE_M, GALE_FLIGHT_M, GALE_HEIGHT_M,
    GALE_SQUARE_M, PackedLamp, Palette, Patch, PixelFall, PixelFlakes, PixelGale, PixelMotes, PixelSprite,
    PixelStreamers, PixelView, WISPS_PER_STREAMER,
};
use glam::{IVec2, UVec2, UVec4, Vec3};

use super::PixelScene;
use super::camera::Lens;
use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Draw, Frame, Image, Rgba8, Rgba16u, Target};
use crate::math::{Bounds, Rect};
use crate::render::snow::blowing;
use crate::snow::{Pools, SnowView};

/// This look draws this share of the smooth look's flakes, which are finer.
const FLAKE_SHARE: f32 = 0.055;
/// One square of ground has at most this many flakes. With more they would hide over a fiftieth of the picture.
const MAX_FLAKES: f32 = 130.0;
const USUAL_PIXELS_PER_M: f32 = 20.0;
const STREAMERS_PER_SQUARE: u32 = 12;
/// A full gale has this many streaks over one square of ground, in its gusts.
const MAX_STREAKS: f32 = 170.0;
/// A sprite may begin this far outside the picture, and still reach into it.
const MARGIN_PIXELS: i32 = 32;
/// Plumes are looked for on roofs up to this high.
const HIGHEST_PLUME_M: f32 = 16.0;

/// A blizzard at the usual zoom has fewer sprites than this.
const USUAL_COUNT: usize = 1 << 16;

/// Room for a frame's sprites, which grows if it must.
pub struct SpriteBuffers {
    sprites: Buffer<UVec4>,
    /// An indirect draw, and then the numbers of the sprites that it draws.
    shown: Buffer<u32>,
}

/// What the sprites are placed among and lit by.
pub struct Sprites<'a> {
    pub lens: Lens,
    pub pixels: Rect,
    pub view: &'a PixelView,
    pub gbuffer: &'a Image<Rgba16u>,
    pub patches: &'a Buffer<Patch>,
    pub peaks: &'a Buffer<f32>,
    pub lamps: &'a Buffer<PackedLamp>,
    pub bins: &'a Buffer<UVec2>,
    pub listed: &'a Buffer<u32>,
    pub palette: &'a Palette,
    pub noise: &'a Buffer<u32>,
}

/// The sprites of one kind, as many for each of some squares of ground.
#[derive(Default)]
struct Swarm {
    per_square: u32,
    squares: Vec<IVec2>,
}

pub fn load(frame: &mut Frame, picture: &mut Image<Rgba8>) -> Result<SpriteBuffers> {
    frame.load::<PixelMotes>()?;
    frame.load::<PixelStreamers>()?;
    frame.load::<PixelGale>()?;
    frame.load::<PixelFlakes>()?;
    frame.load_for::<PixelSprite>(&Target::colour(picture).with_depth())?;
    SpriteBuffers::new(frame, USUAL_COUNT)
}

impl SpriteBuffers {
    fn new(frame: &mut Frame, count: usize) -> Result<Self> {
        Ok(Self {
            sprites: frame.buffer("sprites", count)?,
            shown: frame.buffer("shown sprites", DRAW_WORDS as usize + count)?,
        })
    }
}

impl Swarm {
    fn threads(&self) -> UVec2 {
        UVec2::new(self.per_square, self.squares.len() as u32)
    }
}

impl Sprites<'_> {
    /// Places and lights each sprite once. One draw then lays those that are seen on the picture.
    pub fn draw(
        &self,
        frame: &mut Frame,
        scene: &PixelScene,
        buffers: &mut SpriteBuffers,
        picture: &mut Image<Rgba8>,
    ) -> Result<()> {
        let Self { view, gbuffer, patches, peaks, lamps, bins, listed, palette, noise, .. } = *self;
        let streamers: Vec<_> = scene.fields.iter().filter_map(|field| self.streamers(field.view())).collect();
        let (flakes, fall) = &self.flakes(scene);
        let gale = &self.gale();
        let swarms = streamers.iter().map(|(swarm, ..)| swarm).chain([flakes, gale]);
        let count = scene.motes.len() + swarms.map(|swarm| swarm.threads().element_product() as usize).sum::<usize>();
        if count == 0 {
            return Ok(());
        }
        if buffers.sprites.len() < count {
            *buffers = SpriteBuffers::new(frame, count.next_power_of_two())?;
        }
        let SpriteBuffers { sprites, shown } = buffers;
        frame.upload(shown, 0, &[0, 1, 0, 0]);
        let mut placed = 0;
        let mut take = |threads: UVec2| {
            placed += threads.element_product();
            (threads, placed - threads.element_product())
        };

        let (threads, first_sprite) = take(UVec2::new(scene.motes.len() as u32, 1));
        let motes = &frame.stage(&scene.motes);
        let pass = PixelMotes { view, lamps, bins, listed, palette, motes, sprites, shown, threads, first_sprite };
        frame.compute(Dispatch::covering(threads), pass);

        for (swarm, blowing, pools) in &streamers {
            let (threads, first_sprite) = take(swarm.threads());
            let Pools { cells, grounds, covers, wakes, page_table, .. } = pools;
            let pass = PixelStreamers {
                view,
                lamps,
                bins,
                listed,
                palette,
                squares: &frame.stage(&swarm.squares),
                cells,
                grounds,
                covers,
                wakes,
                page_table,
                blowing,
                sprites,
                shown,
                threads,
                first_sprite,
            };
            frame.compute(Dispatch::covering(threads), pass);
        }

        let (threads, first_sprite) = take(flakes.threads());
        let pass = PixelFlakes {
            view,
            gbuffer,
            patches,
            peaks,
            lamps,
            bins,
            listed,
            palette,
            squares: &frame.stage(&flakes.squares),
            fall,
            sprites,
            shown,
            threads,
            first_sprite,
        };
        frame.compute(Dispatch::covering(threads), pass);

        let (threads, first_sprite) = take(gale.threads());
        let squares = &frame.stage(&gale.squares);
        let pass =
            PixelGale { view, noise, lamps, bins, listed, palette, squares, sprites, shown, threads, first_sprite };
        frame.compute(Dispatch::covering(threads), pass);

        let mut pass = frame.raster("sprites", Target::colour(picture).with_depth());
        pass.draw(Draw::vertices(0).indirect(shown), PixelSprite { view, gbuffer, sprites, shown });
        Ok(())
    }

    fn gale(&self) -> Swarm {
        let way = Vec3::new(self.view.heading.x, 0.0, self.view.heading.y) * (GALE_FLIGHT_M + 1) as f32;
        let per_square = (self.view.gale * MAX_STREAKS * self.thinning()) as u32;
        self.swarm(per_square, GALE_SQUARE_M as f32, GALE_HEIGHT_M as f32, way)
    }

    fn streamers<'a>(&self, snow: SnowView<'a>) -> Option<(Swarm, BlowingSnow, &'a Pools)> {
        let blowing = blowing::block(snow, self.view.seconds)?;
        let way = Vec3::new(blowing.heading.x, 0.0, blowing.heading.y) * BLOWN_M as f32;
        let per_square = STREAMERS_PER_SQUARE * WISPS_PER_STREAMER;
        Some((self.swarm(per_square, BLOWING_SQUARE_M as f32, HIGHEST_PLUME_M, way), blowing, snow.pools))
    }

    fn flakes(&self, scene: &PixelScene) -> (Swarm, PixelFall) {
        let falling = scene.flurry.0.falling(scene.flurry.1);
        let fall = PixelFall { slant: falling.slant, fallen_m: falling.fallen_m, fluffiness: falling.fluffiness };
        let count = (falling.per_m3 * FLAKE_SHARE * (FLAKE_SQUARE_M.pow(2) * FLAKE_HEIGHT_M) as f32).min(MAX_FLAKES);
        // A flake belongs to the square that it lands on, so its way is counted backward.
        let way = Vec3::new(-fall.slant.x, 1.0, -fall.slant.y) * FLAKE_HEIGHT_M as f32;
        (self.swarm((count * self.thinning()) as u32, FLAKE_SQUARE_M as f32, 1.0, way), fall)
    }

    /// Returns the share of flakes to draw. Each keeps its size in pixels, so from far off they would hide the picture.
    fn thinning(&self) -> f32 {
        (self.lens.per_m / USUAL_PIXELS_PER_M).min(1.0).powi(2)
    }

    /// Finds the squares of ground from which something may cross the picture, if it starts up to `height_m`
    /// above them and goes this `way`.
    fn swarm(&self, per_square: u32, square_m: f32, height_m: f32, way: Vec3) -> Swarm {
        if per_square == 0 {
            return Swarm::default();
        }
        let Self { lens, pixels, .. } = *self;
        let back = -lens.pixel(way).as_ivec2();
        let starts = pixels.with(Rect { min: pixels.min + back, max: pixels.max + back }).grown(MARGIN_PIXELS);
        let column = Bounds { min: Vec3::ZERO, max: Vec3::new(square_m, height_m, square_m) };
        let under = lens.squares_under(starts, [0.0, height_m], square_m);
        Swarm { per_square, squares: lens.squares_near(under, square_m, column, starts).collect() }
    }
}
