//! How tall a building is.

use super::elements::Tags;

const LEVEL_M: f32 = 3.2;
const USUAL_LEVELS: f32 = 2.0;
const TALLEST_M: f32 = 1000.0;
const FOOT_M: f32 = 0.3048;

/// With a warning, if a tag was not understood.
pub fn of(tags: &Tags) -> (f32, Option<String>) {
    let (mut doubts, mut found) = (Vec::new(), None);
    for key in ["height", "building:height", "building:levels"] {
        let Some(text) = tags.get(key) else { continue };
        let levels = number(text).filter(|_| key == "building:levels");
        let height_m = if key == "building:levels" { levels.map(|levels| levels * LEVEL_M) } else { metres(text) };
        match height_m.filter(|&height_m| height_m > 0.0 && height_m <= TALLEST_M) {
            Some(height_m) => {
                found = Some((height_m, levels.map_or(key.to_owned(), |levels| format!("{levels} levels"))));
                break;
            }
            None => doubts.push(format!("{key} {text:?}")),
        }
    }
    let (height_m, used) = found.unwrap_or((USUAL_LEVELS * LEVEL_M, format!("{USUAL_LEVELS} levels")));
    (height_m, (!doubts.is_empty()).then(|| format!("{} not understood; used {used}", doubts.join(" and "))))
}

fn number(text: &str) -> Option<f32> {
    text.trim().replace(',', ".").parse().ok()
}

fn metres(text: &str) -> Option<f32> {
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
