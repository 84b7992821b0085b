//! Thrown snow, as clods that fly without drag and share the load between them.

use std::f32::consts::TAU;

use firn_shaders::passes::{BLOCKED, SHELTERED};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::batch::Purpose;
use super::cell::Amount;
use super::{Carrier, Role, Snow};
use crate::error::{Result, require};
use crate::geometry::Hit;

const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
/// A load flies as clods of about this size, up to this many.
const CLOD_M3: f64 = 0.002;
const MOST_CLODS: usize = 12;
/// How far the clods fan out, as a share of the throw's speed.
const SCATTER: f32 = 0.1;
const MOST_SPEED: f32 = 100.0;
/// A clod that is wedged among solids comes down beside them after this many.
const MOST_KNOCKS: u32 = 8;

/// The clods set off at once; the exact load joins them when the cuts that made it are booked.
#[derive(Default)]
pub struct Flight {
    pub cargo: Option<Amount>,
    clods: Vec<Clod>,
    /// Of each, as it was reckoned at the throw.
    clod_m3: f32,
}

/// A lump of thrown snow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lump {
    /// Its middle.
    pub position: Vec3,
    /// Its volume.
    pub m3: f32,
}

#[derive(Clone, Copy)]
enum Clod {
    Flying {
        position: Vec3,
        velocity: Vec3,
        knocks: u32,
    },
    /// It heaps up on the nearest ground that has none of the `shunned` traits.
    Down {
        at: Vec2,
        shunned: u32,
    },
}

impl Snow {
    /// Throws all that the carrier holds. It drops at a wall, slides off a roof, and lands as a
    /// loose pile. What lands outside the field is lost.
    pub fn throw(&mut self, carrier: Carrier, from: Vec3, velocity: Vec3) -> Result<()> {
        self.spill(carrier, 1.0, from, velocity)
    }

    /// As [`Self::throw`], with only a `share` of the load, from 0 to 1.
    pub fn spill(&mut self, carrier: Carrier, share: f32, from: Vec3, velocity: Vec3) -> Result<()> {
        require!((0.0..=1.0).contains(&share), "share is {share}, but must be 0 to 1");
        self.grid.check_points(&[from])?;
        require!(velocity.length() <= MOST_SPEED, "velocity is {velocity}, but must be at most {MOST_SPEED} m/s");
        let clods = ((self.load_of(carrier).m3 * f64::from(share) / CLOD_M3).ceil() as usize).clamp(1, MOST_CLODS);
        let clod = |nth: usize| {
            let fan = Vec2::from_angle(nth as f32 * TAU / clods as f32)
                * [1.0, 0.5][nth % 2]
                * f32::from(clods > 1)
                * velocity.length()
                * SCATTER;
            Clod::Flying { position: from, velocity: velocity + Vec3::new(fan.x, 0.0, fan.y), knocks: 0 }
        };
        self.release(carrier, share, (0..clods).map(clod).collect())
    }

    /// Sets down all that the carrier holds, as a loose pile.
    pub fn deposit(&mut self, carrier: Carrier, at: Vec2) -> Result<()> {
        self.grid.check_spots(&[at])?;
        self.release(carrier, 1.0, vec![Clod::Down { at, shunned: BLOCKED }])
    }

    /// What is in the air, to be drawn.
    pub fn lumps(&self) -> impl Iterator<Item = Lump> {
        self.flights.values().flat_map(|flight| {
            flight.clods.iter().filter_map(|clod| match *clod {
                Clod::Flying { position, .. } => Some(Lump { position, m3: flight.clod_m3 }),
                Clod::Down { .. } => None,
            })
        })
    }

    /// What came down in the last tick, in the field or beyond it.
    pub fn landed(&self) -> &[Lump] {
        &self.landed
    }

    fn release(&mut self, carrier: Carrier, share: f32, clods: Vec<Clod>) -> Result<()> {
        self.check_carrier(carrier)?;
        self.flights_begun += 1;
        let clod_m3 = self.load_of(carrier).m3 as f32 * share / clods.len() as f32;
        self.flights.insert(self.flights_begun, Flight { cargo: None, clods, clod_m3 });
        self.batch.push(Purpose::Release { carrier, share, flight: self.flights_begun }, []);
        Ok(())
    }

    pub(super) fn fly(&mut self, seconds: f32) {
        let mut flights = std::mem::take(&mut self.flights);
        self.landed.clear();
        flights.retain(|_, Flight { cargo, clods, clod_m3 }| {
            for clod in clods.iter_mut() {
                let before = std::mem::replace(clod, self.advance(*clod, seconds));
                if let (Clod::Flying { position, .. }, Clod::Down { .. }) = (before, *clod) {
                    self.landed.push(Lump { position, m3: *clod_m3 });
                }
            }
            let Some(cargo) = cargo else { return true };
            let mut sharers = clods.len() as u64;
            clods.retain(|&clod| {
                let Clod::Down { at, shunned } = clod else { return true };
                let share = cargo.split_off(cargo.depth / sharers);
                sharers -= 1;
                if self.grid.covers(at) {
                    self.heap(share, at, shunned);
                } else {
                    self.books.lost += u128::from(share.mass);
                }
                false
            });
            !clods.is_empty()
        });
        self.flights = flights;
    }

    fn advance(&self, clod: Clod, seconds: f32) -> Clod {
        let Clod::Flying { position, velocity, knocks } = clod else { return clod };
        let next = position + velocity * seconds + GRAVITY * (seconds * seconds / 2.0);
        let velocity = velocity + GRAVITY * seconds;

        let above_snow = |point: Vec3| point.y - self.height_at(point.xz()).unwrap_or(0.0);
        let (was_above, is_above) = (above_snow(position), above_snow(next));
        // One that starts inside the snow is let rise out of it.
        let lands = is_above <= 0.0 && (was_above > 0.0 || velocity.y <= 0.0);
        let next = if lands {
            position.lerp(next, was_above.max(0.0) / (was_above.max(0.0) - is_above).max(1e-6))
        } else {
            next
        };

        match self.first_solid(position, next) {
            Some(hit) if hit.normal.y > 0.5 || knocks == MOST_KNOCKS => {
                Clod::Down { at: hit.position.xz(), shunned: SHELTERED }
            }
            // Far enough back that the nearest cell is on this side of the wall.
            Some(hit) => Clod::Flying {
                position: hit.position + hit.normal * self.grid.cell_m as f32 * 0.75,
                velocity: Vec3::Y * velocity.y.min(0.0),
                knocks: knocks + 1,
            },
            None if lands => Clod::Down { at: next.xz(), shunned: BLOCKED },
            None => Clod::Flying { position: next, velocity, knocks },
        }
    }

    fn first_solid(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let solids =
            self.overhead.fixtures.iter().flatten().filter(|standing| standing.role() == Role::Solid && !standing.low);
        let hits = solids.filter_map(|standing| standing.fixture.shape.collider.cast_ray(from, to));
        hits.min_by(|a, b| a.distance_m.total_cmp(&b.distance_m))
    }
}
