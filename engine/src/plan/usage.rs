//! The ways in which a pass can touch a resource.

use std::ops::{BitOr, BitOrAssign};

/// A pipeline stage together with a kind of access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    ComputeRead,
    ComputeSample,
    /// It may read too.
    ComputeWrite,
    Indirect,
    Index,
    VertexRead,
    VertexSample,
    FragmentRead,
    FragmentSample,
    ColourTarget,
    DepthTarget,
    CopyFrom,
    CopyTo,
    Present,
}

/// How an image's memory is arranged. Buffers are always `General`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    Undefined,
    General,
    Sampled,
    ColourTarget,
    DepthTarget,
    CopyFrom,
    CopyTo,
    Present,
}

impl Usage {
    pub const ALL: [Self; 14] = [
        Self::ComputeRead,
        Self::ComputeSample,
        Self::ComputeWrite,
        Self::Indirect,
        Self::Index,
        Self::VertexRead,
        Self::VertexSample,
        Self::FragmentRead,
        Self::FragmentSample,
        Self::ColourTarget,
        Self::DepthTarget,
        Self::CopyFrom,
        Self::CopyTo,
        Self::Present,
    ];

    pub fn writes(self) -> bool {
        Usages::from(self).writes()
    }

    fn layout(self) -> Layout {
        match self {
            Self::ComputeSample | Self::VertexSample | Self::FragmentSample => Layout::Sampled,
            Self::ColourTarget => Layout::ColourTarget,
            Self::DepthTarget => Layout::DepthTarget,
            Self::CopyFrom => Layout::CopyFrom,
            Self::CopyTo => Layout::CopyTo,
            Self::Present => Layout::Present,
            _ => Layout::General,
        }
    }
}

/// A set of [`Usage`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usages(u16);

impl Usages {
    const WRITES: u16 = 1 << Usage::ComputeWrite as u16
        | 1 << Usage::ColourTarget as u16
        | 1 << Usage::DepthTarget as u16
        | 1 << Usage::CopyTo as u16;

    pub fn iter(self) -> impl Iterator<Item = Usage> {
        let left = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        left.map_while(|bits| Usage::ALL.get(bits.trailing_zeros() as usize).copied())
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn writes(self) -> bool {
        !self.only_writes().is_empty()
    }

    pub fn only_writes(self) -> Self {
        Self(self.0 & Self::WRITES)
    }

    /// Returns the one image layout that serves them all.
    pub fn layout(self) -> Layout {
        let shared = |a, b| if a == b { a } else { Layout::General };
        self.iter().map(Usage::layout).reduce(shared).unwrap_or_default()
    }
}

impl From<Usage> for Usages {
    fn from(usage: Usage) -> Self {
        Self(1 << usage as u16)
    }
}

impl BitOr for Usages {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Usages {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
