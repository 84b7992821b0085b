//! Recording, submitting and retiring a chain of dependent compute passes.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use firn_engine::graph::{Frame, GpuSettings};
use firn_engine::jobs::Jobs;
use firn_peers::{WARM_UP_ROUNDS, chain, median, print_heading, print_row};

const PASSES: usize = 100;
const ROUNDS: usize = 400;
const WORDS: usize = 4096;
const ADD_ONE: &str = "
    @group(0) @binding(0) var<storage, read> before: array<u32>;
    @group(0) @binding(1) var<storage, read_write> after: array<u32>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) at: vec3<u32>) { after[at.x] = before[at.x] + 1; }";

struct Wgpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
    /// They are made once, which spares wgpu work that Firn does for every pass.
    groups: [wgpu::BindGroup; 2],
    first: wgpu::Buffer,
}

pub fn compare() -> Result<()> {
    let mut frame = Frame::open(&GpuSettings::default(), &Jobs::new(0))?;
    let mut buffers = [frame.buffer("even", WORDS)?, frame.buffer("odd", WORDS)?];
    let mut peer = Wgpu::open(&frame.gpu().name)?;
    let [mut firn_ms, mut apart_ms, mut together_ms] = [const { Vec::new() }; 3];
    for _ in 0..WARM_UP_ROUNDS + ROUNDS {
        firn_ms.push(cpu_ms(
            &mut frame,
            |frame| {
                chain(frame, &mut buffers, PASSES);
                Ok(frame.submit()?)
            },
            |frame| Ok(frame.poll().map(|()| frame.is_idle())?),
        )?);
        for (times, dispatches_in_pass) in [(&mut apart_ms, 1), (&mut together_ms, PASSES)] {
            let submit = |peer: &mut Wgpu| {
                peer.chain(dispatches_in_pass);
                Ok(())
            };
            times.push(cpu_ms(&mut peer, submit, |peer| Ok(peer.device.poll(wgpu::PollType::Poll)?.is_queue_empty()))?);
        }
    }
    let sum = frame.read_back(&buffers[0], 0..1).then(|words| words[0]);
    let wanted = ((WARM_UP_ROUNDS + ROUNDS) * PASSES) as u32;
    ensure!(frame.wait_for(sum)? == wanted && peer.first_word()? == wanted * 2, "a side skipped or reordered passes");
    let [firn_ms, apart_ms, together_ms] =
        [firn_ms, apart_ms, together_ms].map(|mut times| median(times.split_off(WARM_UP_ROUNDS)));
    print_heading(&frame.gpu().name);
    print_row("100 dependent compute passes, beside wgpu", firn_ms, apart_ms);
    print_row("The same, with wgpu's dispatches all in one pass", firn_ms, together_ms);
    Ok(())
}

/// Times `submit`, and the one call of `poll` that finds the GPU done. Firn frees a frame's commands as it begins another,
/// and wgpu as it polls, so the two sides are alike only if both count.
fn cpu_ms<T>(
    side: &mut T,
    submit: impl FnOnce(&mut T) -> Result<()>,
    poll: impl Fn(&mut T) -> Result<bool>,
) -> Result<f64> {
    let started = Instant::now();
    submit(side)?;
    let submitting = started.elapsed();
    loop {
        let started = Instant::now();
        if poll(side)? {
            return Ok((submitting + started.elapsed()).as_secs_f64() * 1e3);
        }
        std::thread::yield_now();
    }
}

impl Wgpu {
    fn open(name: &str) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN));
        let adapter =
            adapters.into_iter().find(|adapter| adapter.get_info().name == name).context("wgpu lacks Firn's GPU")?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(ADD_ONE.into()),
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let buffers = [(); 2].map(|()| buffer(&device, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC));
        let groups = [[0, 1], [1, 0]].map(|order: [usize; 2]| {
            let entries = [0, 1].map(|binding| wgpu::BindGroupEntry {
                binding,
                resource: buffers[order[binding as usize]].as_entire_binding(),
            });
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &entries,
            })
        });
        Ok(Self { first: buffers[0].clone(), device, queue, pipeline, groups })
    }

    fn chain(&self, dispatches_in_pass: usize) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for first in (0..PASSES).step_by(dispatches_in_pass) {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            for index in first..first + dispatches_in_pass {
                pass.set_bind_group(0, &self.groups[index % 2], &[]);
                pass.dispatch_workgroups(WORDS as u32 / 64, 1, 1);
            }
        }
        self.queue.submit([encoder.finish()]);
    }

    fn first_word(&self) -> Result<u32> {
        let copy = buffer(&self.device, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.first, 0, &copy, 0, None);
        self.queue.submit([encoder.finish()]);
        copy.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(u32::from_le_bytes(copy.get_mapped_range(..)?[..4].try_into()?))
    }
}

fn buffer(device: &wgpu::Device, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: WORDS as u64 * 4,
        usage,
        mapped_at_creation: false,
    })
}
