//! The colours and shop names that give a city its character.

/// What a city is painted with. Colours are sRGB, as `0xRRGGBB`. Repeat one to have less variety.
///
/// Street furniture and trees have fixed colours. A game that wants others places its own
/// [models](crate::plan::Thing::Model).
#[derive(Clone, Debug, Hash)]
#[non_exhaustive]
pub struct Palette {
    /// The walls, chosen by each building's [`style`](crate::plan::Building::style).
    pub bricks: [u32; 8],
    /// The walls that are not brick, chosen in the same way.
    pub plasters: [u32; 8],
    /// The walls of halls and towers.
    pub stone: u32,
    /// Cornices and window frames.
    pub trims: [u32; 4],
    /// Doors, shutters and shop fronts.
    pub doors: [u32; 6],
    /// Flat roofs and canopies.
    pub roofs: [u32; 3],
    /// Sloping roofs.
    pub tiles: [u32; 3],
    /// The stripes of awnings.
    pub awnings: [u32; 4],
    /// The words over shops that have no name of their own.
    pub shop_signs: [&'static str; 12],
    /// The roadway.
    pub asphalt: u32,
    /// The pavement's slabs.
    pub paving: u32,
    /// The pavement's edge.
    pub kerbs: u32,
    /// Lawns and parks.
    pub grass: u32,
    /// The paths across lawns.
    pub gravel: u32,
    /// Open water.
    pub water: u32,
    /// The ripples on water, from the commonest to the rarest.
    pub ripples: [u32; 3],
    /// Every vehicle but the plough.
    pub cars: [u32; 8],
    /// The plough's body.
    pub plough: u32,
    /// The coats of passers-by.
    pub coats: [u32; 8],
    /// Their scarves, hats and gloves.
    pub scarves: [u32; 6],
}

impl Default for Palette {
    /// Returns the colours of a red-brick town.
    fn default() -> Self {
        Self {
            bricks: [0xa8503c, 0x86463c, 0xbd8055, 0x9a5a4c, 0x7a5558, 0xb86a48, 0xc9b08a, 0x667688],
            plasters: [0xe2c98f, 0xe6ddc8, 0xd9a98c, 0xb9c4b0, 0xcfc3ae, 0xd8b56c, 0xaebccb, 0xc99a94],
            stone: 0xa59a8c,
            trims: [0xe0d5bd, 0xcbbfa8, 0xe8e2d2, 0x3d4a48],
            doors: [0x2c5a4a, 0x2b406b, 0x922a30, 0xc29a34, 0x2a3038, 0x5a3560],
            roofs: [0x55535e, 0x6a6468, 0x4b4d58],
            tiles: [0xa4523a, 0x4d5566, 0x7c4a3c],
            awnings: [0xc23a36, 0x2f7a5c, 0x31568f, 0xc9862e],
            shop_signs: [
                "BAKERY", "BOOKS", "DELI", "CAFE", "GROCER", "TOYS", "TAILOR", "FLOWERS", "DINER", "TEA", "HATS",
                "RECORDS",
            ],
            asphalt: 0x4a4b55,
            paving: 0x8f8985,
            kerbs: 0xb0aba6,
            grass: 0x62703f,
            gravel: 0xa4937a,
            water: 0x27587e,
            ripples: [0x1f4869, 0x3b7399, 0x6fa3c2],
            cars: [0xb8383a, 0x3c6c9c, 0xd8cfb8, 0x3f7a5e, 0xd8a838, 0x50545f, 0x8a4a78, 0x70a0b0],
            plough: 0xe8782c,
            coats: [0x5a4234, 0x463a5c, 0x34485a, 0x3c5044, 0x6a3038, 0x3a3a44, 0x7a6448, 0x2c3450],
            scarves: [0xe9c46a, 0x7fc8a9, 0xe8e2d4, 0xe08a4a, 0x8ab4e8, 0xd878a0],
        }
    }
}
