//! Where the snow still lies on a map, seen from above, with a legend.

use firn_city::City;
use firn_city::plan::Plan;
use firn_engine::Picture;
use firn_engine::lettering::Pen;
use firn_engine::snow::Snow;
use glam::{UVec2, Vec2, Vec4};

/// The longer side of the map, in pixels.
const MAP_PIXELS: f32 = 1200.0;
const LEGEND_PIXELS: u32 = 250;
const LINE_PIXELS: u32 = 24;
const CREDIT_PIXELS: f32 = 15.0;
/// The share of a line that lies above its baseline.
const ASCENT: f32 = 0.8;
/// Each band's least depth in metres, its colour and its name.
const BANDS: [(f32, u32, &str); 5] = [
    (0.2, 0x24348c, "20 cm or more"),
    (0.1, 0x3468c0, "10 to 20 cm"),
    (0.05, 0x58a0e0, "5 to 10 cm"),
    (0.02, 0x9cd0f4, "2 to 5 cm"),
    (0.002, 0xe2f4ff, "Under 2 cm"),
];
const BARE: [(u32, &str); 4] =
    [(0xb4a88c, "Bare ground"), (0x8a8272, "Bare street"), (0x6a4640, "Building"), (0x123a4a, "Water")];
const PAPER: u32 = 0xfaf8f2;
const INK: u32 = 0x22222c;

struct ChartCanvas {
    size: UVec2,
    pixels: Vec<u32>,
}

/// Draws the chart. The field's origin is the plan's north-west corner.
pub fn draw(city: &City, snow: &Snow, cell_m: f32) -> Picture {
    let cells = snow.cells();
    let depths = snow.depth_map();
    let plan = city.plan();
    let pixel_m = cells.max_element() as f32 * cell_m / MAP_PIXELS;
    let map = (cells.as_vec2() * cell_m / pixel_m).as_uvec2().max(UVec2::ONE);
    let size = UVec2::new(map.x + LEGEND_PIXELS, map.y.max(LINE_PIXELS * 18));
    let mut canvas = ChartCanvas { size, pixels: vec![PAPER; size.element_product() as usize] };
    canvas.fill(UVec2::ZERO, map, |at| {
        let in_field = (at.as_vec2() + 0.5) * pixel_m;
        let spot = plan.bounds[0] + in_field;
        let cell = (in_field / cell_m).as_uvec2().min(cells - 1);
        match BANDS.iter().find(|band| depths[(cell.y * cells.x + cell.x) as usize] >= band.0) {
            _ if city.building_at(spot).is_some() => BARE[2].0,
            _ if city.is_water(spot) => BARE[3].0,
            Some(band) => band.1,
            None => BARE[usize::from(city.is_roadway(spot))].0,
        }
    });

    let line = |index: usize| UVec2::new(map.x + 16, 14 + index as u32 * LINE_PIXELS);
    canvas.write(line(0), 18.0, "Where the snow still lies");
    for (index, (colour, name)) in BANDS.iter().map(|band| (band.1, band.2)).chain(BARE).enumerate() {
        canvas.fill(line(index + 2) - 1, UVec2::new(26, 20), |_| INK);
        canvas.fill(line(index + 2), UVec2::new(24, 18), |_| colour);
        canvas.write(line(index + 2) + UVec2::X * 34, 16.0, name);
    }
    let bar_m = 10f32.powf((pixel_m * 200.0).log10().floor());
    canvas.fill(line(13) - UVec2::Y * 7, UVec2::new((bar_m / pixel_m) as u32, 4), |_| INK);
    canvas.write(line(13), 16.0, &format!("{bar_m} m. North is up."));
    canvas.write(line(15), 13.0, "A model, not a snow load.");
    canvas.write(line(16), 13.0, plan.credit.unwrap_or_default());
    canvas.picture()
}

/// Returns a picture of a map with the map's credit in its lower left corner.
pub fn with_credit(picture: &Picture, plan: &Plan) -> Picture {
    let pixels = picture.pixels().iter().map(|&pixel| u32::from_be_bytes(pixel) >> 8).collect();
    let mut canvas = ChartCanvas { size: picture.size(), pixels };
    if let Some(credit) = plan.credit {
        let pen = Pen::new(CREDIT_PIXELS);
        let width = credit.chars().map(|letter| pen.advance(letter)).sum::<f32>() as u32;
        let corner = UVec2::new(0, canvas.size.y.saturating_sub(LINE_PIXELS));
        canvas.fill(corner, UVec2::new(width + 12, LINE_PIXELS).min(canvas.size), |_| PAPER);
        canvas.write(corner + UVec2::new(6, 5), CREDIT_PIXELS, credit);
    }
    canvas.picture()
}

impl ChartCanvas {
    fn picture(&self) -> Picture {
        Picture::from_fn(self.size, |at| (self.pixels[(at.y * self.size.x + at.x) as usize] << 8 | 0xff).to_be_bytes())
    }

    fn fill(&mut self, corner: UVec2, size: UVec2, colour: impl Fn(UVec2) -> u32) {
        for at in (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))) {
            self.pixels[((corner.y + at.y) * self.size.x + corner.x + at.x) as usize] = colour(at);
        }
    }

    fn write(&mut self, corner: UVec2, pixels: f32, text: &str) {
        Pen::new(pixels).write(text, corner.as_vec2() + Vec2::Y * pixels * ASCENT, |at, opacity| {
            let at = at.min(self.size - 1);
            let pixel = &mut self.pixels[(at.y * self.size.x + at.x) as usize];
            let [under, ink] = [*pixel, INK].map(|colour| Vec4::from(colour.to_be_bytes().map(f32::from)));
            *pixel = u32::from_be_bytes(under.lerp(ink, opacity).to_array().map(|level| level as u8));
        });
    }
}
