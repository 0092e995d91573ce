//! The line rule: what is hidden along a line must not follow from the line's total.

/// While the hidden members of `line` are exactly one, or hold 1 to `min_group - 1` people, hides
/// the smallest shown member too. Returns whether anything was hidden.
pub(in crate::engine) fn hide_along(
    line: &[usize],
    sizes: &[u64],
    hidden: &mut [bool],
    min_group: u64,
) -> bool {
    let mut has_hidden_more = false;
    loop {
        let already = line.iter().filter(|&&member| hidden[member]);
        let (members, people) =
            already.fold((0, 0), |(members, people), &m| (members + 1, people + sizes[m]));
        let is_exposed = members == 1 || (1..min_group).contains(&people);
        match smallest_shown(line.iter().copied(), sizes, hidden) {
            Some(smallest) if is_exposed => hidden[smallest] = true,
            _ => return has_hidden_more,
        }
        has_hidden_more = true;
    }
}

/// Empty members take no part, and the first of equals is taken.
pub(super) fn smallest_shown(
    members: impl Iterator<Item = usize>,
    sizes: &[u64],
    hidden: &[bool],
) -> Option<usize> {
    members
        .filter(|&member| !hidden[member] && sizes[member] > 0)
        .min_by_key(|&member| (sizes[member], member))
}
