//! The line rule: what is hidden along a line must not follow from the line's total.

/// While the hidden members of `line` are exactly one, or hold 1 to `min_group - 1` people, hides
/// the smallest shown member too. Empty members are no cover. Returns whether anything was hidden.
pub(in crate::engine) fn hide_along(
    line: &[usize],
    sizes: &[u64],
    hidden: &mut [bool],
    min_group: u64,
) -> bool {
    let already = line.iter().filter(|&&member| hidden[member]);
    let (before, mut people) =
        already.fold((0, 0), |(members, people), &member| (members + 1, people + sizes[member]));
    let mut members = before;
    while members == 1 || (1..min_group).contains(&people) {
        let shown = line.iter().filter(|&&member| !hidden[member] && sizes[member] > 0);
        let Some(&smallest) = shown.min_by_key(|&&member| sizes[member]) else { break };
        hidden[smallest] = true;
        (members, people) = (members + 1, people + sizes[smallest]);
    }
    members > before
}
