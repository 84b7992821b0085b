//! Where every milligram has come from and gone.

use crate::snow::grid::Grid;
use crate::snow::grid::amount::{Amount, CapAmount, cap_kilograms, kilograms};

/// The snow on the whole field's ground, as of the last results from the GPU. Rain is not counted.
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
    /// What the brush has put down, and what the wind has brought in or has come down from caps.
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
    /// What the brush or a plough has taken, has landed on caps, or was thrown, pushed or blown beyond the resident pages.
    pub lost_kg: f64,
    /// What lay on the pages that a world has dropped, because the weather alone can make them again.
    pub forgotten_kg: f64,
    /// The part of `added_kg` that the wind has carried across the border, or the rim of the resident pages.
    pub blown_in_kg: f64,
    /// The part of `lost_kg` that it has carried out.
    pub blown_out_kg: f64,
    /// The part of `added_kg` that has come down from caps.
    pub from_caps_kg: f64,
    /// The part of `lost_kg` that has landed on them.
    pub onto_caps_kg: f64,
    /// The account of all that is not on the ground.
    pub caps: CapLedger,
    /// Whether the two sides of both accounts are equal in the integers behind them.
    pub balanced: bool,
}

/// The snow on fixtures, their walls included, and on vehicles.
///
/// arrived + fallen + onto caps = lying + on vehicles + melted + blown off + from caps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CapLedger {
    /// What came with the field, a page, a vehicle or an undo, less what left with a page or a vehicle.
    pub arrived_kg: f64,
    /// The snow and sleet that have reached them.
    pub fallen_kg: f64,
    /// What lies on the resident fixtures now, summed from their points.
    pub lying_kg: f64,
    /// What lies on the [coats](crate::snow::Coats).
    pub on_vehicles_kg: f64,
    /// What has thawed, or melted as it landed.
    pub melted_kg: f64,
    /// What a gale or a vehicle's speed has scattered.
    pub blown_off_kg: f64,
}

/// The caps' running terms. Each is a sum of mg/m² times mm².
#[derive(Clone, Copy, Debug, Default)]
pub struct CapTotals {
    pub arrived: i128,
    pub fallen: u128,
    pub melted: u128,
    pub blown_off: u128,
    /// What was too little to share out among points or cells. It counts as lying.
    pub remainders: u128,
}

/// The snow that can be counted now. The last two are in the caps' units.
pub struct Stocks {
    pub lying: u128,
    pub carried: u128,
    pub airborne: u128,
    pub on_caps: u128,
    pub on_vehicles: u128,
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
    /// Each of these pairs is a part of `added` and a part of `lost`.
    pub blown_in: u128,
    pub blown_out: u128,
    pub from_caps: u128,
    pub onto_caps: u128,
    pub caps: CapTotals,
}

impl Totals {
    /// Sets the totals beside the snow that can be counted now.
    pub fn ledger(self, grid: Grid, Stocks { lying, carried, airborne, on_caps, on_vehicles }: Stocks) -> Ledger {
        let Self { start, fallen, added, paged_out, melted, lost, forgotten, blown_in, blown_out, .. } = self;
        let Self { from_caps, onto_caps, caps, .. } = self;
        let kg = |mass| kilograms(mass, grid);
        let cap_kg = |mass: u128| cap_kilograms(mass as i128, grid);
        let on_caps = on_caps + caps.remainders;
        let cap_gains = caps.fallen + onto_caps * grid.cell_area_mm2();
        let cap_uses = on_caps + on_vehicles + caps.melted + caps.blown_off + from_caps * grid.cell_area_mm2();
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
            from_caps_kg: kg(from_caps),
            onto_caps_kg: kg(onto_caps),
            caps: CapLedger {
                arrived_kg: cap_kilograms(caps.arrived, grid),
                fallen_kg: cap_kg(caps.fallen),
                lying_kg: cap_kg(on_caps),
                on_vehicles_kg: cap_kg(on_vehicles),
                melted_kg: cap_kg(caps.melted),
                blown_off_kg: cap_kg(caps.blown_off),
            },
            balanced: start + fallen + added == lying + paged_out + carried + airborne + melted + lost + forgotten
                && cap_gains.checked_add_signed(caps.arrived) == Some(cap_uses),
        }
    }

    /// Books snow that has left the caps, and returns it in the cells' units.
    pub fn take_from_caps(&mut self, snow: CapAmount, grid: Grid) -> Amount {
        let taken = snow.on_cells(grid);
        self.added += u128::from(taken.mass);
        self.from_caps += u128::from(taken.mass);
        self.caps.remainders += snow.mass - u128::from(taken.mass) * grid.cell_area_mm2();
        taken
    }

    /// Books a mass that has landed on a cap, of which its points were given `shared_out`.
    pub fn put_on_caps(&mut self, mass: u64, shared_out: u128, grid: Grid) {
        self.lost += u128::from(mass);
        self.onto_caps += u128::from(mass);
        self.caps.remainders += u128::from(mass) * grid.cell_area_mm2() - shared_out;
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
