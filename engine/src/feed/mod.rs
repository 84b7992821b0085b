//! The snow for another engine to draw: only the tiles and caps that have changed, as plain data.
//!
//! It needs no renderer and no window. `docs/own-engine.md` has a whole loop.

mod caps;
mod tiles;

use std::sync::{Arc, Weak};

use caps::CapFeed;
pub use caps::{CapKey, SnowCap};
use firn_shaders::passes::{ExportCaps, ExportTiles};
use glam::IVec2;
use tiles::TileFeed;
pub use tiles::{SnowPoint, SnowTile};

use crate::error::Result;
use crate::graph::Frame;
use crate::snow::Snow;

/// Remembers what another engine has been given of a field, and fetches what has changed since.
pub struct SnowFeed {
    field_id: Weak<()>,
    tiles: TileFeed,
    caps: CapFeed,
}

/// What has changed. A tile or a cap takes the place of the earlier one with its key.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SnowChanges {
    /// The tiles that are new, or differ from when they were last handed over.
    pub tiles: Vec<SnowTile>,
    /// The same for caps.
    pub caps: Vec<SnowCap>,
    /// The keys of the tiles that have left a world.
    pub removed_tiles: Vec<IVec2>,
    /// The keys of the caps that have melted, or whose fixtures have gone.
    pub removed_caps: Vec<CapKey>,
}

impl SnowChanges {
    /// Returns whether nothing has changed.
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty() && self.caps.is_empty() && self.removed_tiles.is_empty() && self.removed_caps.is_empty()
    }
}

impl SnowFeed {
    /// Makes a feed that has handed nothing over, so its first changes are the whole field.
    pub fn new(frame: &mut Frame) -> Result<Self> {
        frame.load::<ExportTiles>()?;
        frame.load::<ExportCaps>()?;
        Ok(Self { field_id: Weak::new(), tiles: TileFeed::default(), caps: CapFeed::default() })
    }

    /// Returns the changes that have come back from the GPU, and asks for those since. It never blocks, so they trail
    /// by a frame or more. Call it after [`Snow::tick`] and before [`Frame::submit`].
    ///
    /// Given another field, such as one that has just been loaded, it hands over what differs from the last.
    pub fn changes(&mut self, frame: &mut Frame, snow: &Snow) -> Result<SnowChanges> {
        frame.poll()?;
        let view = snow.view();
        let field_id = Arc::downgrade(&view.stamps.field_id);
        if !self.field_id.ptr_eq(&field_id) {
            self.field_id = field_id;
            self.tiles.doubt_all();
            self.caps.doubt_all();
        }
        let mut changes = SnowChanges::default();
        self.tiles.update(frame, snow, &mut changes)?;
        self.caps.update(frame, view, &mut changes)?;
        Ok(changes)
    }

    /// Returns whether the last call of [`Self::changes`] left nothing on its way.
    pub fn is_up_to_date(&self) -> bool {
        self.tiles.is_up_to_date() && self.caps.is_up_to_date()
    }
}
