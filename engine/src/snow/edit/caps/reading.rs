//! A cap's snow before and after an edit, so that an undo can give back what it lost.

use bytemuck::Zeroable;
use firn_shaders::passes::{CapEdit, CapSnow, ICE_DENSITY, MAX_DEPTH, Parcel};
use glam::Vec3;

use super::{CapEditor, CapKey, cap_at, caps_meeting};
use crate::error::Result;
use crate::graph::{Frame, Readback};
use crate::math::Bounds;
use crate::snow::pages::Pages;

pub struct CapReading {
    key: CapKey,
    /// These tell it from another fixture that has since taken its index.
    bounds: Bounds,
    is_included: Vec<bool>,
    before: Readback<Vec<CapSnow>>,
    after: Option<Readback<Vec<CapSnow>>>,
}

impl CapReading {
    /// Includes the tops within a sphere, and reads each cap that is not among the readings yet.
    pub fn add_within(readings: &mut Vec<Self>, frame: &mut Frame, pages: &Pages, at: Vec3, radius_m: f32) {
        for (key, _, fixture) in caps_meeting(pages, Bounds { min: at - radius_m, max: at + radius_m }) {
            let tops = &fixture.cap().tops.points;
            if readings.iter().all(|reading| reading.key != key) {
                let Some(before) = read(frame, pages, key) else { continue };
                let is_included = vec![false; tops.len()];
                readings.push(Self { key, bounds: fixture.bounds(), is_included, before, after: None });
            }
            let Some(reading) = readings.iter_mut().find(|reading| reading.key == key) else { continue };
            for (is_included, point) in reading.is_included.iter_mut().zip(tops) {
                *is_included |= point.distance(at) <= radius_m;
            }
        }
    }

    pub fn end(&mut self, frame: &mut Frame, pages: &Pages) {
        self.after = self.is_standing(pages).then(|| read(frame, pages, self.key)).flatten();
    }

    /// Gives each point what it lost, and returns the mass of that in the caps' units, for the caller to book.
    pub fn give_back(self, frame: &mut Frame, pages: &Pages, editor: &mut CapEditor) -> Result<i128> {
        let standing = cap_at(pages, self.key).filter(|_| self.is_standing(pages));
        let Some(((cap, _), after)) = standing.zip(self.after) else { return Ok(0) };
        let [before, after] = [frame.arrived(self.before)?, frame.arrived(after)?];
        let mut given_mass = 0;
        for (point, (before, after)) in before.iter().zip(&after).enumerate() {
            let mass = before.cell.mass.saturating_sub(after.cell.mass);
            if mass > 0 && self.is_included.get(point) == Some(&true) {
                let depth = before.cell.depth.saturating_sub(after.cell.depth).max(mass.div_ceil(ICE_DENSITY));
                let given = Parcel { mass, depth };
                editor.slide(
                    self.key,
                    cap,
                    CapEdit { point: point as u32, keep: MAX_DEPTH, given, ..CapEdit::zeroed() },
                );
                given_mass += i128::from(mass) * i128::from(cap.areas_mm2[point]);
            }
        }
        Ok(given_mass)
    }

    fn is_standing(&self, pages: &Pages) -> bool {
        cap_at(pages, self.key).is_some_and(|(cap, fixture)| {
            fixture.bounds() == self.bounds && cap.areas_mm2.len() >= self.is_included.len()
        })
    }
}

fn read(frame: &mut Frame, pages: &Pages, (key, index): CapKey) -> Option<Readback<Vec<CapSnow>>> {
    let caps = &pages.get(key.into())?.caps;
    Some(frame.read_back(&caps.snows, caps.stretch(index)).then(<[CapSnow]>::to_vec))
}
