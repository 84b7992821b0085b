//! What a building looks like: as its tags say, and otherwise as is usual for its kind, its size and its part of the world.

use fastrand::Rng;

use super::elements::Tags;
use super::heights;
use crate::build::polygon::area_m2;
use crate::plan::{Building, BuildingKind, Material, Roof, RoofShape};

/// A house is no larger than this, and a building with a sloping roof no taller than that.
const HOUSE_M2: f64 = 260.0;
const TALLEST_SLOPED_M: f32 = 28.0;
const LOWEST_EAVE_M: f32 = 2.2;
const LIMESTONES: [u32; 4] = [0xdcc9a0, 0xe6dcc0, 0xcbb48c, 0xd8cfc0];
const TIN_ROOFS: [u32; 4] = [0x9aa4a8, 0xa04a3c, 0xb8bcb8, 0x5c7868];
const SHEET_ROOFS: [u32; 4] = [0x3c4048, 0x8c4034, 0x5d9484, 0x5c6470];

/// How a part of the world mostly builds.
#[derive(Clone, Copy, PartialEq)]
pub enum Tradition {
    /// Britain, Ireland, the Low Countries and eastern North America build in brick.
    Brick,
    /// The north of Europe has plaster under sheet metal.
    Nordic,
    /// Australia and New Zealand have pale stone and brick under corrugated iron.
    Colonial,
    /// Most other places have plaster under tiles.
    Plaster,
}

impl Tradition {
    pub fn at([latitude, longitude]: [f64; 2]) -> Self {
        let is_in = |south: f64, north: f64, west: f64, east: f64| {
            (south..north).contains(&latitude) && (west..east).contains(&longitude)
        };
        if is_in(50.0, 59.0, -11.0, 7.0) || is_in(30.0, 50.0, -100.0, -60.0) {
            Self::Brick
        } else if is_in(57.0, 72.0, 4.0, 60.0) {
            Self::Nordic
        } else if is_in(-48.0, -10.0, 112.0, 179.0) {
            Self::Colonial
        } else {
            Self::Plaster
        }
    }
}

/// Gives a building its material, its colours and its roof.
pub fn dress(building: &mut Building, tags: &Tags, tradition: Tradition) {
    let mut rng = Rng::with_seed(building.seed ^ 1);
    let brick_share = match tradition {
        Tradition::Brick => 0.85,
        Tradition::Colonial => 0.35,
        _ if building.kind == BuildingKind::Warehouse => 0.5,
        _ => 0.14,
    };
    let is_office = tags.is("building", &["office", "commercial", "hotel"]) || building.height_m > 40.0;
    let tagged = tags.get("building:material").or(tags.get("building:facade:material")).map(str::to_lowercase);
    let (material, colour) = match tagged.as_deref() {
        Some("brick") => (Material::Brick, None),
        Some("glass" | "mirror") => (Material::Glass, None),
        Some("stone" | "granite" | "marble") => (Material::Plaster, Some(0xb4aea4)),
        Some("sandstone" | "limestone") => (Material::Plaster, Some(LIMESTONES[0])),
        Some("concrete" | "metal" | "steel") => (Material::Plaster, Some(0xa8aaac)),
        Some("wood" | "timber_framing") => (Material::Plaster, Some(0x96644c)),
        Some(_) => (Material::Plaster, None),
        None if is_office && building.height_m > 20.0 && rng.f32() < 0.4 => (Material::Glass, None),
        None if rng.f32() < brick_share => (Material::Brick, None),
        None => (Material::Plaster, (tradition == Tradition::Colonial).then(|| LIMESTONES[rng.usize(..4)])),
    };
    building.material = material;
    building.colour = colour_of(tags, "building:colour").or(colour);
    building.roof = roof(building, tags, tradition, &mut rng);

    let of_material = match tags.get("roof:material") {
        Some("roof_tiles" | "tile" | "tiles") => Some(0xa4523a),
        Some("slate") => Some(0x4d5566),
        Some("copper") => Some(0x5d9484),
        Some("metal" | "metal_sheet" | "tin") => Some(TIN_ROOFS[0]),
        Some("glass") => Some(0x8fb0c8),
        Some("grass") => Some(0x62703f),
        _ if building.roof.is_none() => None,
        _ if tradition == Tradition::Nordic => Some(SHEET_ROOFS[rng.usize(..4)]),
        _ => (tradition == Tradition::Colonial).then(|| TIN_ROOFS[rng.usize(..4)]),
    };
    building.roof_colour = colour_of(tags, "roof:colour").or(of_material);
}

/// A mapper's `red` or `white` means the paint or the brick of that name, so it is toned down.
fn colour_of(tags: &Tags, key: &str) -> Option<u32> {
    let text = tags.get(key).or(tags.get(&key.replace("colour", "color")))?;
    let [red, green, blue, _] = csscolorparser::parse(&text.replace([' ', '_'], "")).ok()?.to_rgba8().map(f32::from);
    let grey = (red + green + blue) / 3.0;
    let strength = if text.starts_with('#') { 0.9 } else { 0.55 };
    let [red, green, blue] = [red, green, blue].map(|part| (48.0 + (grey + (part - grey) * strength) * 0.73) as u8);
    Some(u32::from_be_bytes([0, red, green, blue]))
}

fn roof(building: &Building, tags: &Tags, tradition: Tradition, rng: &mut Rng) -> Option<Roof> {
    let gabled = if tags.is("roof:orientation", &["across"]) { RoofShape::GabledAcross } else { RoofShape::Gabled };
    let is_house = area_m2(&building.rings) < HOUSE_M2 && building.height_m < 11.0;
    let has_flat_trade =
        tags.is("building", &["retail", "supermarket", "office", "garage", "garages", "parking", "kiosk", "service"]);
    let sloped_share = if tradition == Tradition::Brick && !is_house { 0.15 } else { 0.75 };
    let shape = match tags.get("roof:shape").or(tags.get("building:roof:shape")) {
        Some("flat") => return None,
        Some("gabled" | "saltbox" | "round" | "gambrel") => gabled,
        Some("mansard") => RoofShape::Mansard,
        Some("skillion" | "lean_to") => RoofShape::Skillion,
        Some("pyramidal" | "cone") => RoofShape::Pyramidal,
        Some("dome" | "onion") => RoofShape::Dome,
        Some(_) => RoofShape::Hipped,
        None if building.kind == BuildingKind::Hall => gabled,
        None if building.kind == BuildingKind::Tower => RoofShape::Pyramidal,
        None if has_flat_trade || building.material == Material::Glass || building.height_m > TALLEST_SLOPED_M => {
            return None;
        }
        None if building.clearance_m > 0.0 || tags.has("building:part") || rng.f32() > sloped_share => return None,
        None if is_house && rng.bool() => gabled,
        None if !is_house && tradition != Tradition::Colonial && rng.f32() < 0.35 => RoofShape::Mansard,
        None => RoofShape::Hipped,
    };
    // A height that is given includes the roof, and one that is worked out from levels does if the roof's is given.
    let usual_rise_m =
        (tags.has("height") || tags.has("building:height")).then_some((building.height_m * 0.25).min(4.0));
    let rise_m = heights::roof_m(tags).filter(|&rise_m| rise_m > 0.0).or(usual_rise_m);
    let eave_m = (building.height_m - rise_m.unwrap_or(0.0)).max(LOWEST_EAVE_M.min(building.height_m));
    Some(Roof { shape, eave_m, rise_m: rise_m.map(|_| (building.height_m - eave_m).max(0.3)) })
}
