//! CPU time: the frame graph beside wgpu, and the job system beside rayon.

mod jobs;
mod passes;

fn main() -> anyhow::Result<()> {
    passes::compare()?;
    [2, 16].into_iter().try_for_each(jobs::compare)
}
