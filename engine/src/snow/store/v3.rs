//! Version 3, which is only read. It lacks the caps' account, and shares its other types with version 5.

use serde::Deserialize;

use super::field::{StoredCapTotals, StoredCarrier, StoredClock, StoredField, StoredLog, StoredSettings, StoredTotals};
use super::page::{CapShape, Columns, StoredPage};

#[derive(Deserialize)]
pub struct V3Field {
    settings: StoredSettings,
    totals: StoredTotals,
    carriers: Vec<StoredCarrier>,
    even_melt: bool,
    clock: StoredClock,
    log: StoredLog,
}

#[derive(Deserialize)]
pub struct V3Page {
    cells: Columns,
    cap_points: Columns,
    cap_shapes: Vec<CapShape>,
}

impl V3Field {
    pub fn migrated(self) -> StoredField {
        let Self { settings, totals, carriers, even_melt, clock, log } = self;
        StoredField {
            settings,
            totals,
            carriers,
            even_melt,
            clock,
            log,
            cap_totals: StoredCapTotals::default(),
            hills: None,
        }
    }
}

impl V3Page {
    pub fn migrated(self) -> StoredPage {
        let Self { cells, cap_points, cap_shapes } = self;
        StoredPage { cells, cap_points, cap_shapes, cap_loads: None }
    }
}
