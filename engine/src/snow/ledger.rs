//! Where every milligram has come from and gone.

use crate::snow::grid::Grid;
use crate::snow::grid::amount::kilograms;

/// The snow on the whole field's ground, as of the last results from the GPU. Caps and rain are not counted.
///
/// start + fallen + added = lying + paged out + carried + airborne + melted + lost + forgotten.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ledger {
    /// What lay there when the field was made.
    pub start_kg: f64,
    /// The snow and sleet that have reached the ground. What the depth limit kept off is not counted.
    /// A world's page takes its share of the weather only while it is resident.
    pub fallen_kg: f64,
    /// What the brush has put down, and what the wind has brought in.
    pub added_kg: f64,
    /// What lies on the resident pages now, summed from their cells.
    pub lying_kg: f64,
    /// What lies on the pages that a world has spilled.
    pub paged_out_kg: f64,
    /// What the carriers hold.
    pub carried_kg: f64,
    /// What has been thrown or pushed aside, and is not yet down.
    pub airborne_kg: f64,
    /// What has thawed, or melted as it landed.
    pub melted_kg: f64,
    /// What the brush has taken, or was thrown, pushed or blown beyond the resident pages.
    pub lost_kg: f64,
    /// What lay on the pages that a world has dropped, because the weather alone can make them again.
    pub forgotten_kg: f64,
    /// The part of `added_kg` that the wind has carried across the border, or the rim of the resident pages.
    pub blown_in_kg: f64,
    /// The part of `lost_kg` that it has carried out.
    pub blown_out_kg: f64,
    /// Whether the two sides are equal in the integers behind them.
    pub balanced: bool,
}

/// The ledger's running terms. Each is a sum of cells' masses, in mg/m².
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub start: u128,
    pub fallen: u128,
    pub added: u128,
    pub paged_out: u128,
    pub melted: u128,
    pub lost: u128,
    pub forgotten: u128,
    /// These two are parts of `added` and `lost`.
    pub blown_in: u128,
    pub blown_out: u128,
}

impl Totals {
    /// Sets the totals beside the snow that can be counted now.
    pub fn ledger(self, grid: Grid, lying: u128, carried: u128, airborne: u128) -> Ledger {
        let Self { start, fallen, added, paged_out, melted, lost, forgotten, blown_in, blown_out } = self;
        let kg = |mass| kilograms(mass, grid);
        Ledger {
            start_kg: kg(start),
            fallen_kg: kg(fallen),
            added_kg: kg(added),
            lying_kg: kg(lying),
            paged_out_kg: kg(paged_out),
            carried_kg: kg(carried),
            airborne_kg: kg(airborne),
            melted_kg: kg(melted),
            lost_kg: kg(lost),
            forgotten_kg: kg(forgotten),
            blown_in_kg: kg(blown_in),
            blown_out_kg: kg(blown_out),
            balanced: start + fallen + added == lying + paged_out + carried + airborne + melted + lost + forgotten,
        }
    }

    pub fn blow(&mut self, blown_in: u128, blown_out: u128) {
        self.added += blown_in;
        self.blown_in += blown_in;
        self.lost += blown_out;
        self.blown_out += blown_out;
    }

    /// Books the snow of a page that is paged out and will not be loaded again.
    pub fn forget(&mut self, mass: u128) {
        self.paged_out -= mass;
        self.forgotten += mass;
    }

    /// Books the snow of a page that is paged out and has certainly melted.
    pub fn melt_paged_out(&mut self, mass: u128) {
        self.paged_out -= mass;
        self.melted += mass;
    }
}
