//! Refuses a job that cannot fit in memory, since running out ends the program with nothing saved.

use glam::UVec2;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::world::limits::{Invalid, require};

/// Smaller jobs go ahead without asking the system, so that brushes and previews stay quick.
pub const LARGE_JOB_BYTES: u64 = 64 << 20;

/// [`check_fits`] for a job that takes `bytes_each` for each sample or pixel of a grid of `size`.
pub fn check_grid_fits(job: &str, size: UVec2, bytes_each: u64) -> Result<(), Invalid> {
    check_fits(job, size.as_u64vec2().element_product().saturating_mul(bytes_each))
}

/// Refuses `job`, such as "erosion", if it needs more `bytes` than the process can still get.
pub fn check_fits(job: &str, bytes: u64) -> Result<(), Invalid> {
    if bytes < LARGE_JOB_BYTES {
        return Ok(());
    }
    let Some(free) = free_bytes() else { return Ok(()) };
    require(bytes <= free, || {
        format!(
            "{job} needs about {:.2} GB of memory, and {:.2} GB is free; work at a smaller size, or free some memory",
            bytes as f64 / 1e9,
            free as f64 / 1e9
        )
    })
}

/// The least that the machine, the process's control group and its own limits leave. `None` if the system does not say.
fn free_bytes() -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    let process = system.process(pid)?;

    let mut free = system.available_memory() + system.free_swap();
    if let Some(group) = process.cgroup_limits() {
        // The group's own figure for free memory counts cached files as used, though they make way.
        free = free.min(group.total_memory.saturating_sub(group.rss) + group.free_swap);
    }
    #[cfg(unix)]
    if let Ok((limit, _)) = rlimit::Resource::AS.get() {
        free = free.min(usable_address_space(limit).saturating_sub(process.memory()));
    }
    Some(free)
}

/// How much data fits under a limit on address space. The process's virtual size is no guide to this, because the
/// allocator reserves space long before it uses it, and keeps it afterwards.
#[cfg(unix)]
fn usable_address_space(limit: u64) -> u64 {
    /// Code, libraries and the stacks of threads.
    const PROGRAM_BYTES: u64 = 256 << 20;
    /// Gaps between large blocks take up to one part in this many.
    const GAP_DIVISOR: u64 = 4;
    (limit - limit / GAP_DIVISOR).saturating_sub(PROGRAM_BYTES)
}
