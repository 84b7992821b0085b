use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Usage::*;
use super::*;

const BUFFER: ResourceShape = ResourceShape::Buffer { bytes: 64 };
const IMAGE: ResourceShape = ResourceShape::Image(ImageShape {
    size: UVec2::ONE,
    format: TexelFormat::Rgba8,
    layers: 1,
    mips: 1,
    samples: 1,
    foveated: false,
});

fn resource(id: u64, shape: ResourceShape, transient: bool) -> Resource {
    Resource { id: ResourceId(id), shape, transient }
}

fn pass(uses: &[(Resource, Usage, bool)]) -> Pass {
    let mut pass = Pass::default();
    for &(resource, usage, overwrites) in uses {
        pass.add(resource, usage.into(), overwrites);
    }
    pass
}

/// Runs of frames over four lasting resources and six transients. Few, so that they collide.
fn any_frames() -> impl Strategy<Value = Vec<Vec<Pass>>> {
    let any_use = (0..10u64, prop::sample::select(&Usage::ALL[..]), any::<bool>()).prop_map(|(id, usage, whole)| {
        (resource(id, if id % 2 == 0 { BUFFER } else { IMAGE }, id >= 4), usage, whole && usage.writes())
    });
    let any_pass = (prop::collection::vec(any_use, 1..4), prop::bool::weighted(0.2))
        .prop_map(|(uses, exported)| Pass { exported, ..pass(&uses) });
    prop::collection::vec(prop::collection::vec(any_pass, 0..12), 1..4)
}

/// Returns every access that runs, in order, across all the frames.
fn timeline(frames: &[Vec<Pass>]) -> Vec<(Use, Access)> {
    let mut history = ResourceHistory::default();
    let mut timeline = Vec::new();
    for passes in frames {
        let plan = Plan::new(passes, &mut history);
        let uses = plan.steps.iter().flat_map(|step| passes[step.pass].uses.clone());
        timeline.extend(uses.zip(plan.accesses.clone()));
    }
    timeline
}

/// A barrier that changes an image's layout writes to it.
fn rearranges((used, access): &(Use, Access)) -> bool {
    used.resource.shape == IMAGE && access.barrier.is_some_and(|barrier| barrier.from != access.layout)
}

/// Returns what each exported pass saw and each lasting resource ends with, as digests of how it was made. A `None`
/// access runs a use as written; otherwise it goes through the slot, load and store given.
fn outcome<'a>(steps: impl Iterator<Item = (usize, &'a Pass, Vec<Option<Access>>)>) -> Vec<(String, u64)> {
    const GARBAGE: u64 = 99;
    let mut memory = HashMap::<ResourceSlot, u64>::new();
    let mut seen = Vec::new();
    for (index, pass, accesses) in steps {
        let slot = |at: usize| accesses[at].map_or(ResourceSlot::Own(pass.uses[at].resource.id), |access| access.slot);
        let mut digest = index as u64;
        for (at, used) in pass.uses.iter().enumerate().filter(|(_, used)| !used.overwrites) {
            let initial = if used.resource.transient { GARBAGE } else { used.resource.id.0 };
            if accesses[at].is_some_and(|access| !access.load) {
                memory.insert(slot(at), GARBAGE);
            }
            digest = digest.wrapping_mul(0x9e37_79b9).wrapping_add(*memory.entry(slot(at)).or_insert(initial));
        }
        for (at, _) in pass.uses.iter().enumerate().filter(|(_, used)| used.usages.writes()) {
            memory.insert(slot(at), if accesses[at].is_none_or(|access| access.store) { digest } else { GARBAGE });
        }
        seen.extend(pass.exported.then(|| (format!("pass {index}"), digest)));
    }
    let lasting =
        |id| (format!("resource {id}"), memory.get(&ResourceSlot::Own(ResourceId(id))).copied().unwrap_or(id));
    seen.into_iter().chain((0..4).map(lasting)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_two_conflicting_accesses_have_a_barrier_between_them(frames in any_frames()) {
        let timeline = timeline(&frames);
        for (index, earlier) in timeline.iter().enumerate() {
            // Follow chains of barriers from the earlier access, as Vulkan does.
            let mut ordered_after = Usages::default();
            let earlier_writes = earlier.0.usages.writes() || rearranges(earlier);
            if !earlier.0.usages.writes() && rearranges(earlier) {
                ordered_after = earlier.0.usages;
            }
            for later in timeline[index + 1..].iter().filter(|later| later.1.slot == earlier.1.slot) {
                let joins = |barrier: &Barrier| {
                    barrier.after.contains(earlier.0.usages)
                        || barrier.after.iter().any(|usage| ordered_after.contains(usage.into()))
                };
                let barrier = later.1.barrier.filter(joins);
                ordered_after |= barrier.map_or(Usages::default(), |barrier| barrier.before);
                if later.0.usages.writes() || rearranges(later) {
                    prop_assert!(barrier.is_some(), "{earlier:?} races with {later:?}");
                }
                if earlier_writes || later.0.usages.writes() {
                    prop_assert!(ordered_after.contains(later.0.usages), "{earlier:?} races with {later:?}");
                }
            }
        }
    }

    #[test]
    fn images_are_in_the_layout_that_each_use_needs(frames in any_frames()) {
        let mut layouts = HashMap::new();
        for (used, access) in timeline(&frames).iter().filter(|(used, _)| used.resource.shape == IMAGE) {
            let current = layouts.insert(access.slot, access.layout).unwrap_or_default();
            let from = access.barrier.map_or(access.layout, |barrier| barrier.from);
            prop_assert_eq!(access.layout, used.usages.layout());
            prop_assert!(from == current || (from == Layout::Undefined && !access.load));
        }
    }

    #[test]
    fn culling_pooling_and_discarding_change_no_result(frames in any_frames()) {
        let passes = &frames[0];
        let naive = passes.iter().enumerate().map(|(index, pass)| (index, pass, vec![None; pass.uses.len()]));
        let plan = Plan::new(passes, &mut ResourceHistory::default());
        let accesses = |step| plan.accesses_of(step).iter().copied().map(Some).collect();
        let planned = plan.steps.iter().map(|step| (step.pass, &passes[step.pass], accesses(step)));
        prop_assert_eq!(outcome(planned), outcome(naive));
    }

    #[test]
    fn steps_that_share_a_barrier_share_only_memory_that_they_read_alike(frames in any_frames()) {
        let passes = &frames[0];
        let plan = Plan::new(passes, &mut ResourceHistory::default());
        for first in 0..plan.steps.len() {
            let count = plan.independent_count(&plan.steps[first..]);
            prop_assert!(count > 0);
            let uses = |step: &Step| passes[step.pass].uses.iter().zip(plan.accesses_of(step));
            for later in first..first + count {
                for (a, b) in plan.steps[first..later].iter().flat_map(uses).flat_map(|a| uses(&plan.steps[later]).map(move |b| (a, b))) {
                    let is_alike = !a.0.usages.writes() && !b.0.usages.writes() && a.1.layout == b.1.layout;
                    prop_assert!(a.1.slot != b.1.slot || is_alike, "{a:?} races with {b:?}");
                }
            }
        }
    }
}

#[test]
fn a_chain_that_nobody_reads_is_culled() {
    let first = resource(1, IMAGE, true);
    let second = resource(2, IMAGE, true);
    let kept = resource(3, BUFFER, false);
    let passes = [
        pass(&[(first, ColourTarget, true)]),
        pass(&[(first, ComputeSample, false), (second, ComputeWrite, false)]),
        pass(&[(kept, ComputeWrite, false)]),
        pass(&[(kept, CopyTo, true)]),
    ];
    let steps = Plan::new(&passes, &mut ResourceHistory::default()).steps;
    assert_eq!(steps.iter().map(|step| step.pass).collect::<Vec<_>>(), [3]);
}

#[test]
fn transients_take_turns_in_one_slot_and_are_never_stored() {
    let screen = resource(0, IMAGE, false);
    let draw = |depth| pass(&[(screen, ColourTarget, false), (resource(depth, IMAGE, true), DepthTarget, true)]);
    let plan = Plan::new(&[draw(1), draw(2)], &mut ResourceHistory::default());
    assert_eq!(plan.accesses[1].slot, plan.accesses[3].slot);
    for step in &plan.steps {
        assert_eq!(
            plan.accesses_of(step).iter().map(|access| (access.load, access.store)).collect::<Vec<_>>(),
            [(true, true), (false, false)]
        );
    }
}

#[test]
fn writes_to_different_buffers_share_a_barrier_until_one_is_read() {
    let [map, first, second] = [0, 1, 2].map(|id| resource(id, BUFFER, false));
    let from = |source, to| pass(&[(source, ComputeRead, false), (to, ComputeWrite, false)]);
    let plan = Plan::new(&[from(map, first), from(map, second), from(first, map)], &mut ResourceHistory::default());
    assert_eq!(plan.independent_count(&plan.steps), 2);
}

#[test]
fn a_second_read_needs_no_barrier() {
    let map = resource(0, IMAGE, false);
    let read = Pass { exported: true, ..pass(&[(map, FragmentSample, false)]) };
    let frames = [vec![pass(&[(map, ComputeWrite, false)]), read.clone()], vec![read]];
    let barriers: Vec<_> = timeline(&frames).iter().map(|(_, access)| access.barrier.is_some()).collect();
    assert_eq!(barriers, [true, true, false]);
}
