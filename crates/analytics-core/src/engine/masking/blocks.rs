//! Splits people into blocks of at least K with the same masked background.

use std::collections::BTreeMap;

use super::background::Background;

/// Splits `rows` on each question in turn, and adds to each question who is pooled on it.
pub(super) fn split(
    rows: Vec<usize>,
    questions: &mut [Background],
    min_group: u64,
) -> Vec<Vec<usize>> {
    questions.iter_mut().fold(vec![rows], |blocks, question| {
        blocks
            .into_iter()
            .flat_map(|block| split_block(block, question, min_group as usize))
            .collect()
    })
}

fn split_block(block: Vec<usize>, question: &mut Background, min_group: usize) -> Vec<Vec<usize>> {
    let (mut pool, mut by_answer) = (Vec::new(), BTreeMap::<_, Vec<usize>>::new());
    for row in block {
        match question.pooled.contains(row) {
            true => pool.push(row),
            false => by_answer.entry(question.key(row)).or_default().push(row),
        }
    }
    let mut groups: Vec<Vec<usize>> = by_answer.into_values().collect();
    groups.sort_by_key(Vec::len);
    let mut blocks = Vec::new();
    for group in groups {
        match group.len() < min_group || (1..min_group).contains(&pool.len()) {
            true => pool.extend(group),
            false => blocks.push(group),
        }
    }
    pool.iter().for_each(|&row| question.pooled.insert(row));
    blocks.extend((!pool.is_empty()).then_some(pool));
    blocks
}
