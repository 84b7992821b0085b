//! Cutting a sweep's lines into runs, which are the unbroken stretches of them over some pages.

use crate::snow::pages::Page;
use crate::snow::scene::Sweep;

/// Returns, for each line, the step at which it enters `page` from none of the `members`, if it does.
pub fn first_steps(page: &Page, members: &[&Page], sweep: Sweep) -> Vec<Option<i32>> {
    let mut starts = vec![None; sweep.lines as usize];
    for line in sweep.lines_through(page.grid.bounds) {
        let steps = sweep.steps_within(line, page.grid.bounds);
        if !steps.is_empty() && member_at(members, sweep, line, steps.start - 1).is_none() {
            starts[line as usize] = Some(steps.start);
        }
    }
    starts
}

/// Returns the first step, from `step` on, at which a line is over none of the `members`.
pub fn end_step(members: &[&Page], sweep: Sweep, line: i32, mut step: i32) -> i32 {
    while let Some(member) = member_at(members, sweep, line, step) {
        step = sweep.steps_within(line, member.grid.bounds).end;
    }
    step
}

fn member_at<'a>(members: &[&'a Page], sweep: Sweep, line: i32, step: i32) -> Option<&'a Page> {
    members.iter().copied().find(|member| member.grid.bounds.contains(sweep.cell(line, step)))
}
