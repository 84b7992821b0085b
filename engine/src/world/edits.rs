//! Edits and queries, each passed to the fields that it concerns.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::resident::Resident;
use super::{World, chunk};
use crate::error::{Result, require};
use crate::geometry::{Contact, Hit};
use crate::math::{Bounds, Rect};
use crate::snow::{Carrier, Load, Snow, Trodden};

/// No edit spreads further than this beyond its points, a wide tyre aside.
const SPREAD_M: f32 = 0.4;

/// Something that holds any amount of a world's snow, from whichever chunks it passes over.
/// Its load trails its cuts by a quarter of a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Scoop(usize);

impl World {
    /// The field under a spot, for its queries.
    pub fn snow_at(&self, at: Vec2) -> Option<&Snow> {
        self.resident_at(at).map(|resident| &resident.snow)
    }

    /// How a sphere of up to a metre's radius overlaps the land's obstacles.
    pub fn contact(&self, centre: Vec3, radius_m: f32) -> Option<Contact> {
        self.resident_at(centre.xz())?.obstacles.contact(centre, radius_m)
    }

    /// The first obstacle on the way from `from` to `to`.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let hits = self.residents.values().filter_map(|resident| resident.obstacles.cast_ray(from, to));
        hits.min_by(|a, b| a.distance_m.total_cmp(&b.distance_m))
    }

    /// An empty one.
    pub fn add_scoop(&mut self) -> Scoop {
        self.scoops.push(Default::default());
        Scoop(self.scoops.len() - 1)
    }

    /// As [`Snow::sweep`].
    pub fn sweep(&mut self, scoop: Scoop, from: [Vec3; 2], to: [Vec3; 2]) -> Result<()> {
        let corners = [from, to].map(|edge| edge.map(|end| end.xz()));
        self.carry(scoop, corners.as_flattened(), SPREAD_M, |snow, carrier| snow.sweep(carrier, from, to))
    }

    /// As [`Snow::roll`], for a ball that has this radius now.
    pub fn roll(&mut self, scoop: Scoop, from: Vec2, to: Vec2, radius_m: f32) -> Result<()> {
        self.carry(scoop, &[from, to], radius_m, |snow, carrier| snow.roll(carrier, from, to, radius_m).map(drop))
    }

    /// What it holds.
    pub fn load_of(&self, scoop: Scoop) -> Load {
        let any = self.residents.values().next().zip(self.scoops.get(scoop.0));
        any.map_or_else(Load::default, |(resident, &snow)| resident.snow.measure(snow))
    }

    /// Sets down a `share` of its load, from 0 to 1, as a loose pile. Where no chunk is, it keeps it.
    pub fn pour(&mut self, scoop: Scoop, share: f32, at: Vec2) -> Result<()> {
        require!((0.0..=1.0).contains(&share) && at.is_finite(), "cannot pour a share of {share} at {at}");
        self.check_scoop(scoop)?;
        if let Some(resident) = self.residents.get_mut(&chunk::under(at).to_array()).filter(|own| own.leaving.is_none())
        {
            resident.is_touched = true;
            resident.is_dug = true;
            resident.snow.receive(self.scoops[scoop.0].split_off_share(share), at);
        }
        Ok(())
    }

    fn resident_at(&self, at: Vec2) -> Option<&Resident> {
        self.residents.get(&chunk::under(at).to_array())
    }

    fn check_scoop(&self, scoop: Scoop) -> Result<()> {
        require!(scoop.0 < self.scoops.len(), "the scoop belongs to another world");
        Ok(())
    }

    fn carry(
        &mut self,
        scoop: Scoop,
        spots: &[Vec2],
        reach_m: f32,
        edit: impl Fn(&mut Snow, Carrier) -> Result<()>,
    ) -> Result<()> {
        self.check_scoop(scoop)?;
        self.edit(spots, reach_m, |resident| {
            resident.is_dug = true;
            while resident.carriers.len() <= scoop.0 {
                resident.carriers.push(resident.snow.add_carrier(f32::INFINITY)?);
            }
            edit(&mut resident.snow, resident.carriers[scoop.0])
        })
    }

    fn edit(&mut self, spots: &[Vec2], reach_m: f32, mut edit: impl FnMut(&mut Resident) -> Result<()>) -> Result<()> {
        require!(spots.iter().all(|spot| spot.is_finite()), "an edit at {spots:?} is not finite");
        let Bounds { min, max } = Bounds::around(spots.iter().map(|spot| Vec3::new(spot.x, 0.0, spot.y)));
        let over = Rect {
            min: chunk::under(min.xz() - reach_m),
            max: chunk::under(max.xz() + reach_m).saturating_add(glam::IVec2::ONE),
        };
        for (_, resident) in
            self.residents.iter_mut().filter(|(key, own)| over.contains((**key).into()) && own.leaving.is_none())
        {
            resident.is_touched = true;
            edit(resident)?;
        }
        Ok(())
    }
}

impl Trodden for World {
    fn boot(&mut self, at: Vec2, heading: Vec2, running: bool) -> Result<()> {
        self.edit(&[at], SPREAD_M, |resident| resident.snow.boot(at, heading, running))
    }

    fn tyre(&mut self, from: Vec2, to: Vec2, width_m: f32) -> Result<()> {
        self.edit(&[from, to], SPREAD_M + width_m / 2.0, |resident| resident.snow.tyre(from, to, width_m))
    }

    fn underbody(&mut self, from: [Vec3; 2], to: [Vec3; 2]) -> Result<()> {
        let corners = [from, to].map(|edge| edge.map(|end| end.xz()));
        self.edit(corners.as_flattened(), 0.0, |resident| resident.snow.underbody(from, to))
    }

    fn depth_at(&self, at: Vec2) -> Option<f32> {
        self.snow_at(at)?.depth_at(at)
    }

    fn ground_at(&self, at: Vec2) -> Option<f32> {
        self.snow_at(at)?.ground_at(at)
    }
}
