//! Surfaces that the pixel-art look treats in a way of their own.

/// What a face is made of. The smooth look draws them all plain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// It has one colour.
    #[default]
    Plain,
    /// It has courses three pixels high, with odd bricks.
    Brick,
    /// It is paving, with joints.
    Slabs,
    /// It is dark glass. If it glows, it does so only while the lights are on.
    Pane,
    /// It takes each copy's first colour.
    Dyed,
    /// It takes each copy's second colour.
    Trimmed,
    /// A copy's coat of snow. It is not drawn while the copy is bare. Its level faces, and the
    /// last two corners of its other quads, rise with the depth.
    Coat,
    /// A quad, from its lower left corner on, that has each copy's frost and wipers.
    Windscreen,
}
