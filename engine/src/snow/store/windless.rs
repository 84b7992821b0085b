//! Migrating the weather of versions 1 and 2, in which wind moved no lying snow.

use firn_shaders::passes::ONE;

use super::SaveContents;
use super::field::StoredOpenGround;
use super::page::{StoredPage, StoredSpot};
use crate::snow::grid::amount::micrometres;
use crate::snow::weather::OpenGround;

/// A gale kept this share of the fall from open ground.
const GALE_LOSS: f64 = 0.35;

/// The contents must have been validated.
pub fn migrate(contents: &mut SaveContents<Vec<u8>>) -> Result<(), String> {
    // A page that is made from the log must get as little snow as the saved ones around it did.
    for step in &mut contents.field.log.steps {
        let kept = 1.0 - GALE_LOSS * f64::from(step.windiness) / f64::from(ONE);
        [step.laid_um, step.snow_um] = [step.laid_um, step.snow_um].map(|fall| (f64::from(fall) * kept).round() as u32);
    }
    contents.field.log.open_ground = open_ground(contents)?;
    Ok(())
}

/// A world's log has all that fell there. In a bounded field, the cell of median depth stands for it.
fn open_ground(contents: &SaveContents<Vec<u8>>) -> Result<StoredOpenGround, String> {
    if let (true, Some((_, packed))) = (contents.field.is_bounded(), contents.pages.first()) {
        let mut spots = StoredPage::unpacked(packed)?.cells.spots();
        spots.sort_unstable_by_key(|spot| (spot.depth_um, spot.mass_mg_per_m2));
        let StoredSpot { mass_mg_per_m2, crust_mg_per_m2, depth_um, warmth, .. } =
            spots.get(spots.len() / 2).copied().unwrap_or_default();
        return Ok(StoredOpenGround { mass_mg_per_m2, crust_mg_per_m2, depth_um, warmth });
    }
    let mut open_ground = OpenGround::default();
    for step in &contents.field.log.steps {
        open_ground.weather(&step.restored().forcing, micrometres(contents.field.settings.limit_m));
    }
    Ok(open_ground.into())
}
