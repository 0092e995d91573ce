//! Divides the memory that this process may use.

use service::Settings;

/// For the program itself, its connections and the analyses under way.
const RESERVE: usize = 256 << 20;

/// The bytes for loaded surveys, and the bytes for each of two files that are processed at once.
/// `budget_mib` overrides the first.
pub(super) fn shares(budget_mib: Option<usize>) -> (usize, usize) {
    shares_of(ceiling().and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX), budget_mib)
}

fn shares_of(ceiling: usize, budget_mib: Option<usize>) -> (usize, usize) {
    let usual = (Settings::MEMORY_BUDGET_MIB << 20).min(ceiling / 4);
    let budget = budget_mib.map_or(usual, |mib| mib.saturating_mul(1 << 20));
    let spare = ceiling.saturating_sub(budget).saturating_sub(RESERVE);
    (budget, (spare / 2).max(ceiling / 8))
}

/// The smallest of the machine's memory, the process's limits and its control groups' limits.
#[cfg(target_os = "linux")]
fn ceiling() -> Option<u64> {
    use std::{fs::read_to_string, path::Path};

    use rustix::process::{Resource, getrlimit};

    let machine = rustix::system::sysinfo();
    let machine = u128::from(machine.totalram) * u128::from(machine.mem_unit);
    let own = [Resource::Data, Resource::As].map(|resource| getrlimit(resource).current);
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    // The last file is where cgroup v1 keeps a container's limit.
    let files = Path::new(group).ancestors().map(|group| group.join("memory.max"));
    let of_groups = files.chain(["memory/memory.limit_in_bytes".into()]).map(|file| {
        read_to_string(Path::new("/sys/fs/cgroup").join(file)).ok()?.trim().parse().ok()
    });
    of_groups.chain(own).chain([machine.try_into().ok()]).flatten().min()
}

#[cfg(not(target_os = "linux"))]
fn ceiling() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surveys_two_files_and_the_reserve_fit_under_the_ceiling() {
        let in_mib = |ceiling: usize, budget| {
            let (surveys, file) = shares_of(ceiling << 20, budget);
            (surveys >> 20, file >> 20)
        };
        assert_eq!(in_mib(1024, None), (256, 256));
        assert_eq!(in_mib(8192, None), (1024, 3456));
        assert_eq!(in_mib(8192, Some(4096)), (4096, 1920));
    }
}
