//! Version 4, which is only read. It knows no terrain, and shares its other types with version 5.

use serde::Deserialize;

use super::field::{StoredCapTotals, StoredField};
use super::v3::V3Field;

/// The format has no framing, so this reads version 3's fields and then the one that was added.
#[derive(Deserialize)]
pub struct V4Field(V3Field, StoredCapTotals);

impl V4Field {
    pub fn migrated(self) -> StoredField {
        StoredField { cap_totals: self.1, ..self.0.migrated() }
    }
}
