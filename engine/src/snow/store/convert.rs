//! Between a field's parts and the stored field.

use glam::Vec2;

use super::field::{StoredCapTotals, StoredCarrier, StoredField, StoredHills, StoredLog, StoredSettings, StoredTotals};
use crate::error::{Result, require};
use crate::snow::edit::{CarrierState, Carriers};
use crate::snow::grid::SnowSettings;
use crate::snow::grid::amount::Amount;
use crate::snow::ledger::{CapTotals, Totals};
use crate::snow::weather::Weathering;
use crate::terrain::Terrain;

impl StoredField {
    pub fn new(
        settings: &SnowSettings,
        is_bounded: bool,
        totals: Totals,
        carriers: &Carriers,
        weathering: &Weathering,
    ) -> Self {
        let SnowSettings { size_m, cell_m, corner_m, mesh_stride, limit_m, drifting, drift_limit_m, lag_ticks, .. } =
            *settings;
        let bounds_m = is_bounded.then_some([corner_m.into(), size_m.into()]);
        let Totals { start, fallen, added, melted, lost, forgotten, blown_in, blown_out, .. } = totals;
        let carrier = |&CarrierState { load, capacity }| StoredCarrier { mass: load.mass, depth: load.depth, capacity };
        Self {
            settings: StoredSettings { bounds_m, cell_m, mesh_stride, limit_m, drifting, drift_limit_m, lag_ticks },
            totals: StoredTotals { start, fallen, added, melted, lost, forgotten, blown_in, blown_out },
            carriers: carriers.0.iter().map(carrier).collect(),
            even_melt: weathering.even_melt,
            clock: (&weathering.log.clock).into(),
            log: StoredLog::of(&weathering.log),
            cap_totals: StoredCapTotals {
                from_caps: totals.from_caps,
                onto_caps: totals.onto_caps,
                arrived: totals.caps.arrived,
                fallen: totals.caps.fallen,
                melted: totals.caps.melted,
                blown_off: totals.caps.blown_off,
                remainders: totals.caps.remainders,
            },
            hills: (!settings.terrain.is_level()).then(|| StoredHills::of(&weathering.log)),
        }
    }

    pub fn is_bounded(&self) -> bool {
        self.settings.bounds_m.is_some()
    }

    /// A world's settings have the size of one cell. Snow that was saved on terrain must be given some.
    pub fn settings(&self, terrain: &Terrain) -> Result<SnowSettings> {
        require!(
            self.hills.is_none() || !terrain.is_level(),
            "its snow lies on terrain, which must be given to load it"
        );
        let StoredSettings { bounds_m, cell_m, mesh_stride, limit_m, drifting, drift_limit_m, lag_ticks } =
            self.settings;
        let [corner_m, size_m] = bounds_m.unwrap_or([[0.0; 2], [cell_m; 2]]).map(Vec2::from);
        Ok(SnowSettings {
            terrain: terrain.clone(),
            corner_m,
            mesh_stride,
            limit_m,
            drifting,
            drift_limit_m,
            lag_ticks,
            ..SnowSettings::new(size_m, cell_m)
        })
    }

    /// `paged_out` is the mass of all the saved pages.
    pub fn totals(&self, paged_out: u128) -> Totals {
        let StoredCapTotals { from_caps, onto_caps, arrived, fallen, melted, blown_off, remainders } = self.cap_totals;
        let caps = CapTotals { arrived, fallen, melted, blown_off, remainders };
        let StoredTotals { start, fallen, added, melted, lost, forgotten, blown_in, blown_out } = self.totals;
        Totals {
            start,
            fallen,
            added,
            paged_out,
            melted,
            lost,
            forgotten,
            blown_in,
            blown_out,
            from_caps,
            onto_caps,
            caps,
        }
    }

    pub fn carriers(&self) -> Carriers {
        let state = |&StoredCarrier { mass, depth, capacity }| CarrierState { load: Amount { mass, depth }, capacity };
        Carriers(self.carriers.iter().map(state).collect())
    }

    pub fn restore_weather(&self, weathering: &mut Weathering) {
        weathering.log = self.log.restored((&self.clock).into(), &weathering.log);
        weathering.even_melt = self.even_melt;
        if let Some(hills) = &self.hills {
            hills.restore(&mut weathering.log);
        }
    }
}
