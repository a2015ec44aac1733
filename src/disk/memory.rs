//! How much memory this process may take.

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// The least of what the machine, the process's own control group and `ulimit` leave.
pub(super) fn free() -> Option<u64> {
    let Ok(mut system) = System::new() else {
        return of_resource_limits();
    };
    system.refresh_memory();
    // macOS keeps next to nothing available, and compresses what is idle when more is wanted.
    let min = if cfg!(target_os = "macos") {
        system.total_memory() / 2
    } else {
        0
    };
    let of_machine = Some(system.available_memory().max(min)).filter(|&bytes| bytes > 0);
    [
        of_machine,
        of_control_group(&mut system),
        of_resource_limits(),
    ]
    .into_iter()
    .flatten()
    .min()
}

/// Measures another process.
pub(super) struct Gauge {
    system: Option<System>,
    pid: Pid,
}

impl Gauge {
    pub fn of(pid: u32) -> Self {
        Self {
            system: System::new().ok(),
            pid: Pid::from_u32(pid),
        }
    }

    /// The bytes that the process uses now, if that is known.
    pub fn bytes(&mut self) -> Option<u64> {
        let system = self.system.as_mut()?;
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[self.pid]), false, memory);
        Some(system.process(self.pid)?.memory())
    }
}

fn of_control_group(system: &mut System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
    let limits = system.process(pid)?.cgroup_limits()?;
    // Cached files count as used, but give way.
    Some(limits.total_memory.saturating_sub(limits.rss))
}

#[cfg(unix)]
fn of_resource_limits() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let limits = [Resource::As, Resource::Data]
        .into_iter()
        .filter_map(|resource| getrlimit(resource).current);
    // These count address space, of which stacks and growing lists reserve far more than they use.
    limits.min().map(|bytes| bytes / 3 * 2)
}

#[cfg(not(unix))]
fn of_resource_limits() -> Option<u64> {
    None
}
