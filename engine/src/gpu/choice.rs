//! Picking among the machine's devices.

use crate::error::{Error, Result};

/// The kinds of device, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceKind {
    Software,
    Other,
    Integrated,
    Discrete,
}

#[derive(Debug)]
pub struct Candidate {
    pub name: String,
    pub kind: DeviceKind,
    pub memory_bytes: u64,
    /// The queue family to use, or what the device lacks.
    pub queue_family: Result<u32, &'static str>,
}

/// Returns the index and queue family of the best usable device among those that `wanted` names.
pub fn choose(candidates: &[Candidate], wanted: Option<&str>) -> Result<(usize, u32)> {
    let is_wanted = |index: usize| match wanted.map(|wanted| (wanted.parse::<usize>(), wanted)) {
        None => true,
        Some((Ok(number), _)) if number < candidates.len() => number == index,
        Some((_, part)) => candidates[index].name.to_lowercase().contains(&part.to_lowercase()),
    };
    let usable = (0..candidates.len()).filter(|&index| is_wanted(index));
    let usable = usable.filter_map(|index| Some((index, candidates[index].queue_family.ok()?)));
    usable.rev().max_by_key(|&(index, _)| (candidates[index].kind, candidates[index].memory_bytes)).ok_or_else(|| {
        let describe = |(index, candidate): (usize, &Candidate)| match candidate.queue_family {
            Ok(_) => format!("{index}: {}", candidate.name),
            Err(lack) => format!("{index}: {} (lacks {lack})", candidate.name),
        };
        let found = candidates.iter().enumerate().map(describe).collect::<Vec<_>>().join("; ");
        let matching = wanted.map(|wanted| format!(" matches \"{wanted}\"")).unwrap_or_default();
        Error::NoDevice(format!("no usable Vulkan device{matching}. Found {found}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_usable_device_wins_unless_another_is_named() {
        let candidates = [
            ("llvmpipe", DeviceKind::Software, 64, Ok(0)),
            ("Old 640", DeviceKind::Discrete, 32, Err("Vulkan 1.1")),
            ("Iris", DeviceKind::Integrated, 16, Ok(0)),
            ("Small", DeviceKind::Discrete, 4, Ok(0)),
            ("RTX 4070", DeviceKind::Discrete, 12, Ok(2)),
        ]
        .map(|(name, kind, memory_bytes, queue_family)| Candidate {
            name: name.into(),
            kind,
            memory_bytes,
            queue_family,
        });
        assert_eq!(choose(&candidates, None).unwrap(), (4, 2));
        for (wanted, index) in [("IRIS", 2), ("0", 0), ("4070", 4)] {
            assert_eq!(choose(&candidates, Some(wanted)).unwrap().0, index);
        }
        let refusal = choose(&candidates, Some("old")).unwrap_err().to_string();
        assert!(refusal.contains("1: Old 640 (lacks Vulkan 1.1); 2: Iris"), "{refusal}");
    }
}
