//! Where every milligram has come from and gone.

use super::Snow;
use super::batch::Purpose;
use super::cell::{Amount, kilograms};

/// The field's mass as of the last snapshot: start + fallen + added = lying + carried + airborne + melted + lost.
/// Caps are not counted, nor is rain.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ledger {
    /// Lying when the field was made.
    pub start_kg: f64,
    /// Snow and sleet that reached the ground. What the depth limit kept off is not counted.
    pub fallen_kg: f64,
    /// Put down by the brush.
    pub added_kg: f64,
    /// On the ground now, summed from the map.
    pub lying_kg: f64,
    /// Held by carriers.
    pub carried_kg: f64,
    /// Thrown or pushed aside, and not yet down.
    pub airborne_kg: f64,
    /// Thawed, or melted as it landed.
    pub melted_kg: f64,
    /// Taken by the brush, or thrown out of the field.
    pub lost_kg: f64,
    /// Whether the two sides are equal in the integers behind them.
    pub balanced: bool,
}

/// In mg/m² summed over cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Books {
    pub start: u128,
    pub fallen: u128,
    pub added: u128,
    pub melted: u128,
    pub lost: u128,
}

impl Snow {
    /// Sums the whole map, so it is not for every frame.
    pub fn ledger(&self) -> Ledger {
        let Books { start, fallen, added, melted, lost } = self.books;
        let lying = self.lying_mass();
        let carried = self.carried_mass();
        let airborne = self.airborne_mass();
        let kg = |mass| kilograms(mass, self.grid);
        Ledger {
            start_kg: kg(start),
            fallen_kg: kg(fallen),
            added_kg: kg(added),
            lying_kg: kg(lying),
            carried_kg: kg(carried),
            airborne_kg: kg(airborne),
            melted_kg: kg(melted),
            lost_kg: kg(lost),
            balanced: start + fallen + added == lying + carried + airborne + melted + lost,
        }
    }

    pub(super) fn lying_mass(&self) -> u128 {
        let tiles = self.confirmed.tiles().iter();
        tiles.map(|tile| u128::from(tile.iter().map(|cell| u64::from(cell.mass)).sum::<u64>())).sum()
    }

    pub(super) fn carried_mass(&self) -> u128 {
        self.carriers.iter().map(|hold| u128::from(hold.load.mass)).sum()
    }

    pub(super) fn airborne_mass(&self) -> u128 {
        let landing =
            self.unbooked().filter_map(|purpose| if let Purpose::Land(amount) = purpose { Some(amount) } else { None });
        let flying = self.flights.values().filter_map(|flight| flight.cargo);
        landing.chain(flying).map(|amount| u128::from(amount.mass)).sum()
    }

    /// Enters the snow that the GPU says an action moved.
    pub(super) fn book(&mut self, purpose: Purpose, moved: Amount) {
        match purpose {
            Purpose::Reshape => {}
            Purpose::Add => self.books.added += u128::from(moved.mass),
            Purpose::Remove => self.books.lost += u128::from(moved.mass),
            // A cell that is as full as its integers allow turns snow away.
            Purpose::Land(sent) => self.books.lost += u128::from(sent.mass - moved.mass),
            Purpose::Carry { carrier, overflow, .. } => {
                let excess = self.carriers[carrier.index()].add(moved);
                self.heap_aside(excess, overflow);
            }
            Purpose::PushAside(verges) => self.heap_aside(moved, verges),
            Purpose::Release { carrier, share, flight } => {
                let load = self.carriers[carrier.index()].load.split_off_share(share);
                self.flights.entry(flight).or_default().cargo = Some(load);
            }
        }
    }
}
