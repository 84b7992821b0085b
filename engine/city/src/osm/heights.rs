//! How tall a building is.

use super::elements::Tags;

const LEVEL_M: f32 = 3.2;
const MAX_HEIGHT_M: f32 = 1000.0;
const FOOT_M: f32 = 0.3048;
const CANOPY_THICKNESS_M: f32 = 0.3;
/// These have one level unless they say otherwise, and any other building has two.
const LOW_BUILDINGS: &str = "shed garage garages carport roof canopy hut cabin bungalow kiosk greenhouse service \
    toilets container guardhouse gatehouse boathouse stable cowshed sty shelter static_caravan allotment_house";

/// How far a building reaches above the ground.
pub struct Heights {
    pub top_m: f32,
    /// The open space under it, which is 0 if it stands on the ground.
    pub clearance_m: f32,
    /// Names the tags that were not understood.
    pub warning: Option<String>,
}

pub fn of(tags: &Tags) -> Heights {
    let mut doubts = Vec::new();
    let mut read = |key: &'static str, parse: fn(&str) -> Option<f32>| {
        let text = tags.get(key)?;
        let value = parse(text);
        doubts.extend(value.is_none().then(|| format!("{key} {text:?}")));
        Some((value?, key))
    };
    let (top_m, used) = match read("height", metres).or_else(|| read("building:height", metres)) {
        Some((top_m, key)) => (top_m, key.to_owned()),
        None => {
            let is_low = LOW_BUILDINGS.split_whitespace().any(|kind| tags.is("building", &[kind]));
            let usual = if is_low { 1.0 } else { 2.0 };
            let walls = read("building:levels", levels).map_or(usual, |(levels, _)| levels);
            // The levels in a roof are not among the building's. One with no level at all is still a level tall.
            let roof = read("roof:levels", levels).map(|(levels, _)| levels);
            let roof = tags.get("roof:height").and_then(metres).map(|roof_m| roof_m / LEVEL_M).or(roof);
            let all = Some(walls + roof.unwrap_or(0.0)).filter(|&all| all > 0.0).unwrap_or(1.0);
            ((all * LEVEL_M).min(MAX_HEIGHT_M), format!("{all} levels"))
        }
    };
    let raised_m = tags.get("min_height").and_then(metres);
    let raised_m = raised_m.or_else(|| Some(tags.get("building:min_level").and_then(levels)? * LEVEL_M));
    let is_canopy = tags.is("building", &["roof", "canopy", "carport"]) || tags.is("wall", &["no"]);
    let usual_clearance_m = if is_canopy { (top_m - CANOPY_THICKNESS_M).max(0.0) } else { 0.0 };
    Heights {
        top_m,
        clearance_m: raised_m.filter(|&raised_m| raised_m > 0.0 && raised_m < top_m).unwrap_or(usual_clearance_m),
        warning: (!doubts.is_empty()).then(|| format!("{} not understood; used {used}", doubts.join(" and "))),
    }
}

/// Returns the height of a building's roof, if its tags give one.
pub fn roof_m(tags: &Tags) -> Option<f32> {
    tags.get("roof:height").and_then(metres).or_else(|| Some(levels(tags.get("roof:levels")?)? * LEVEL_M))
}

/// Reads a length such as `12 m` or `12'6"`, which must be above 0 and at most 1 km.
pub fn metres(text: &str) -> Option<f32> {
    length_m(text).filter(|&length_m| length_m > 0.0 && length_m <= MAX_HEIGHT_M)
}

fn levels(text: &str) -> Option<f32> {
    number(text).filter(|levels| (0.0..=MAX_HEIGHT_M / LEVEL_M).contains(levels))
}

fn number(text: &str) -> Option<f32> {
    text.trim().replace(',', ".").parse().ok()
}

fn length_m(text: &str) -> Option<f32> {
    let text = text.to_lowercase().replace(['′', '’'], "'").replace(['″', '”'], "\"");
    if let Some((feet, inches)) = text.split_once('\'') {
        let inches = Some(inches.trim().trim_end_matches(['"', '\'']))
            .filter(|inches| !inches.is_empty())
            .map_or(Some(0.0), number)?;
        return Some((number(feet)? + inches / 12.0) * FOOT_M);
    }
    let digits = text.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '.');
    match text[digits.len()..].trim_matches('.') {
        "" | "m" | "metre" | "metres" | "meter" | "meters" => number(digits),
        "ft" | "foot" | "feet" => number(digits).map(|feet| feet * FOOT_M),
        _ => None,
    }
}
