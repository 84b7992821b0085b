//! What a city and its weather are made from. A save and a replay each hold it.

use std::path::PathBuf;

use firn_city::osm::Map;
use firn_city::plan::Plan;
use firn_city::sandbox::OwnModel;
use firn_engine::Result;
use firn_engine::files::Attachment;
use serde::{Deserialize, Serialize};

use crate::{props, town};

/// A city that needs no map.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
pub enum CityName {
    /// One that is invented from the seed
    #[default]
    Invented,
    /// Centre City, from river to river
    Philadelphia,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CitySetup {
    #[serde(default)]
    pub city: CityName,
    pub seed: u64,
    pub map: Option<Attachment>,
    /// The latitude and longitude that the map was first laid out around. An edited map keeps them, so its snow lines up.
    pub origin: Option<[f64; 2]>,
    /// The folder is only named, since it may hold files that the player would not want to pass on.
    pub props: Option<PathBuf>,
    pub weather: Option<Attachment>,
    /// The player's own models. It has them only while it is in a save.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<OwnModel>,
}

impl CitySetup {
    /// Makes the plan, as yet without the props, and notes a map's origin.
    pub fn bare_plan(&mut self) -> Result<Plan> {
        let Some(map) = &self.map else {
            return Ok(match self.city {
                CityName::Invented => town::plan(self.seed),
                CityName::Philadelphia => Plan::philadelphia(),
            });
        };
        let Map { plan, report } =
            map.open(|path| self.origin.map_or_else(|| Map::read(path), |origin| Map::read_around(path, origin)))?;
        report.warn();
        self.origin = Some(plan.origin());
        Ok(plan)
    }

    pub fn place_props(&self, plan: &mut Plan) -> Result<()> {
        self.props.as_ref().map_or(Ok(()), |folder| props::place(plan, folder))
    }

    pub fn is_same_city(&self, other: &Self) -> bool {
        (self.city, self.seed, &self.map, self.origin, &self.props)
            == (other.city, other.seed, &other.map, other.origin, &other.props)
    }
}
