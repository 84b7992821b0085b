//! Cutting a sweep's lines into runs, which are the unbroken stretches of them over some pages.

use std::ops::Range;

use crate::snow::pages::Page;
use crate::snow::scene::Sweep;

/// Returns the line and the steps of each run that starts in `page`, because its line comes from none of the `members`.
pub fn starting_in(page: &Page, members: &[&Page], sweep: &Sweep) -> impl Iterator<Item = (i32, Range<i32>)> {
    let is_alone = members.len() == 1;
    let member_at = move |line, step| {
        let cell = (!is_alone).then(|| sweep.cell(line, step))?;
        members.iter().find(|member| member.grid.bounds.contains(cell))
    };
    sweep.lines_through(page.grid.bounds).filter_map(move |line| {
        let mut steps = sweep.steps_within(line, page.grid.bounds);
        if steps.is_empty() || member_at(line, steps.start - 1).is_some() {
            return None;
        }
        while let Some(member) = member_at(line, steps.end) {
            steps.end = sweep.steps_within(line, member.grid.bounds).end;
        }
        Some((line, steps))
    })
}
