//! What a field needs in order to be one of many: to be put away and brought back, to have its
//! lees baked elsewhere, and to trade snow with its neighbours.

use std::io::{Read, Write};
use std::sync::Arc;

use firn_shaders::passes::{BLOCKED, CapSnow, Cell, Skin, TILE_CELLS};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use glam::Vec2;

use super::cell::{Amount, kilograms};
use super::ledger::Books;
use super::overhead::{Baked, Overhead};
use super::tile_map::TileMap;
use super::winter::Shown;
use super::{Carrier, Load, Shelf, Site, Snow};
use crate::error::Result;
use crate::graph::{Frame, Readback};
use crate::jobs::Jobs;

const MOST_CAP_BYTES: u64 = 256 << 20;
const _: () = assert!(size_of::<Cell>() == 16 && size_of::<Skin>() == 16 && size_of::<CapSnow>() == 36);

/// A field's state in main memory. A saved world holds what `packed` gives, so that is a stored format.
pub struct Keepsake {
    cells: TileMap<Cell>,
    skins: Vec<Skin>,
    caps: Vec<CapSnow>,
    books: Books,
}

/// A field's maps for another wind.
pub struct Turned(Overhead, Baked);

impl Snow {
    /// Asks the GPU for the parts of a keepsake that only it has. The field must be at rest.
    pub(crate) fn ask_for_keepsake(&self, frame: &mut Frame) -> (Readback<Vec<Skin>>, Readback<Vec<CapSnow>>) {
        let (skins, caps) = (&self.passes.skins, &self.caps.snows);
        (
            frame.read_back(skins, 0..skins.len()).then(<[_]>::to_vec),
            frame.read_back(caps, 0..caps.len()).then(<[_]>::to_vec),
        )
    }

    pub(crate) fn keepsake(&self, skins: Vec<Skin>, caps: Vec<CapSnow>) -> Keepsake {
        Keepsake { cells: self.confirmed.clone(), skins, caps, books: self.books }
    }

    pub(crate) fn revived(
        frame: &mut Frame,
        site: Site,
        keepsake: Option<Keepsake>,
        snapshots: &Shelf<Cell>,
    ) -> Result<Self> {
        let mut snow = Self::on(frame, site)?;
        snow.passes.spare_snapshots.shelf = snapshots.clone();
        if let Some(Keepsake { skins, caps, books, .. }) = keepsake {
            frame.upload(&mut snow.passes.skins, 0, &skins);
            frame.upload(&mut snow.caps.snows, 0, &caps);
            (snow.books, snow.passes.any_tracks) = (books, true);
            snow.winter.happened = Shown { wet: true, frosted: true, plastered: true, icy: true, ..Shown::default() };
        }
        Ok(snow)
    }

    /// The work of turning the wind, for a worker. No fixture may change until it is adopted.
    pub(crate) fn turning(&self, heading: Vec2) -> impl FnOnce(&Jobs) -> Turned + Send + use<> {
        let (mut overhead, grounds) = (self.overhead.clone(), self.lattice.grounds.clone());
        move |jobs| {
            let baked = overhead.turn_wind(jobs, &grounds, heading);
            Turned(overhead, baked)
        }
    }

    pub(crate) fn adopt(&mut self, frame: &mut Frame, Turned(overhead, baked): Turned) {
        self.winter.upload_overhead(frame, &overhead, &baked);
        self.overhead = overhead;
    }

    /// Takes a carrier's booked load out of the field.
    pub(crate) fn hand_over(&mut self, carrier: Carrier) -> Amount {
        let load = std::mem::take(&mut self.carriers[carrier.index()].load);
        self.books.lost += u128::from(load.mass);
        load
    }

    /// Heaps up snow that another field has handed over.
    pub(crate) fn receive(&mut self, snow: Amount, at: Vec2) {
        self.books.added += u128::from(snow.mass);
        self.heap(snow, at, BLOCKED);
    }

    pub(crate) fn measure(&self, snow: Amount) -> Load {
        Load { kg: kilograms(snow.mass.into(), self.grid), m3: snow.m3(self.grid) }
    }

    /// In mg/m², at most.
    pub(crate) fn heaviest_cell(&self) -> u32 {
        self.confirmed.tiles().iter().flat_map(|tile| tile.iter()).map(|cell| cell.mass).max().unwrap_or(0)
    }
}

impl Keepsake {
    pub fn packed(&self) -> Vec<u8> {
        let Books { start, fallen, added, melted, lost } = self.books;
        let (totals, mut packer) =
            ([start, fallen, added, melted, lost], GzEncoder::new(Vec::new(), Compression::fast()));
        let tiles = self.cells.tiles().iter().map(|tile| bytemuck::cast_slice(&tile[..]));
        let rest = [bytemuck::cast_slice(&self.skins), bytemuck::cast_slice(&self.caps)];
        let written = [bytemuck::bytes_of(&totals)]
            .into_iter()
            .chain(tiles)
            .chain(rest)
            .try_for_each(|part| packer.write_all(part));
        written.and_then(|()| packer.finish()).expect("writing to memory cannot fail")
    }

    /// Also lays its snow on the site.
    pub fn unpacked(from: &[u8], site: Site) -> std::io::Result<(Site, Self)> {
        fn take<T: bytemuck::Pod>(from: &mut impl Read, len: usize) -> std::io::Result<Vec<T>> {
            let mut items = bytemuck::zeroed_vec(len);
            from.read_exact(bytemuck::cast_slice_mut(&mut items)).map(|()| items)
        }
        let (mut from, tiles) = (GzDecoder::new(from), site.lattice.grid.tiles());
        let mut totals = [0u128; 5];
        from.read_exact(bytemuck::bytes_of_mut(&mut totals))?;
        let ([start, fallen, added, melted, lost], mut cells) = (totals, TileMap::zeroed(tiles));
        for (number, tile) in (0..).zip(take(&mut from, tiles.area())?) {
            *cells.tile_mut(number) = Arc::new(tile);
        }
        let skins = take(&mut from, tiles.area() * TILE_CELLS as usize)?;
        let mut rest = Vec::new();
        from.take(MOST_CAP_BYTES).read_to_end(&mut rest)?;
        // If the land has been rebuilt with other caps since, they start bare.
        let points = site.caps.iter().map(|cap| cap.points.len()).sum();
        let caps = if rest.len() == points * size_of::<CapSnow>() {
            take(&mut &rest[..], points)?
        } else {
            bytemuck::zeroed_vec(points)
        };
        let books = Books { start, fallen, added, melted, lost };
        Ok((site.under(cells.clone()), Self { cells, skins, caps, books }))
    }
}
