//! Faults that no public call can cause. The graph's other tests are in the `tests` crate.

use ash::vk;

use super::readback::Delivery;
use super::{Arrival, Frame, GpuSettings};
use crate::error::{Error, Result};
use crate::gpu::{Doing, Transition};
use crate::jobs::Jobs;

#[derive(Default)]
pub struct Faults {
    /// If it is set, it delays, reorders and drops readbacks.
    pub unreliable_readback: Option<fastrand::Rng>,
    pub dropped_readbacks: usize,
    held_back: Vec<Delivery>,
    failing_submit: Option<vk::Result>,
    no_barriers: bool,
}

impl Faults {
    pub(super) fn disturb(&mut self, deliveries: Vec<Delivery>) -> Vec<Delivery> {
        let Some(rng) = &mut self.unreliable_readback else { return deliveries };
        for delivery in deliveries {
            match rng.u8(..5) {
                0 => self.dropped_readbacks += 1,
                _ => self.held_back.push(delivery),
            }
        }
        rng.shuffle(&mut self.held_back);
        self.held_back.split_off(rng.usize(..=self.held_back.len()))
    }

    pub(super) fn submission(&mut self) -> Result<()> {
        self.failing_submit.take().map_or(Ok(()), Err).doing("submitting a frame")
    }

    pub(super) fn disturb_barriers(&self, planned: &mut Vec<Transition>) {
        if self.no_barriers {
            planned.clear();
        }
    }
}

pub fn validated(workers: usize) -> Frame {
    Frame::open(&GpuSettings { validation: true, ..GpuSettings::default() }, &Jobs::new(workers)).unwrap()
}

#[test]
fn validation_catches_a_missing_barrier() {
    let mut frame = validated(0);
    frame.faults.no_barriers = true;
    let buffer = frame.buffer_from("raced", &[1u32]).unwrap();
    let _ = frame.read_back(&buffer, 0..1);
    let error = frame.finish().unwrap_err().to_string();
    assert!(error.contains("SYNC-HAZARD-READ-AFTER-WRITE"), "{error}");
}

#[test]
fn a_failing_device_is_an_error_and_loses_its_readbacks() {
    let lost: fn(&Error) -> bool = |error| matches!(error, Error::DeviceLost);
    let full: fn(&Error) -> bool = |error| matches!(error, Error::OutOfMemory(_));
    for (code, is_expected) in [(vk::Result::ERROR_DEVICE_LOST, lost), (vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, full)] {
        let mut frame = validated(1);
        let buffer = frame.buffer_from("doomed", &[1u32]).unwrap();
        let mut first = frame.read_back(&buffer, 0..1).then(|words| words[0]);
        frame.faults.failing_submit = Some(code);
        assert!(is_expected(&frame.submit().unwrap_err()));
        assert_eq!(first.poll(), Arrival::Lost);
        assert!(frame.submit().unwrap_err().to_string().contains("an earlier frame failed"));
    }
}
