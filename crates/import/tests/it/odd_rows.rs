//! Rows that are no responses, and responses that only look odd.

use import::Imported;

use crate::support::*;

/// Forty responses, each with its id if there is a column for that.
fn responses(has_ids: bool) -> String {
    let row = |id: usize| {
        let key = if has_ids { format!("{id},") } else { String::new() };
        format!("{key}{},{},{},{}\n", ["Soup", "Rice"][id % 2], id % 5 + 1, id % 4 + 2, id % 3 + 3)
    };
    (1..=40).map(row).collect()
}

fn count(imported: &Imported) -> usize {
    imported.dataset.outline().rows
}

#[test]
fn means_under_the_data_are_left_out() {
    for (header, has_ids, summary) in [
        ("id,Lunch,a1,a2,a3", true, ",,3.05,,"),
        ("Lunch,a1,a2,a3", false, "Mean,3.05,3.5,3.98\nCount,40,40,40"),
    ] {
        let imported = read(&format!("{header}\n{}{summary}", responses(has_ids)));
        assert_eq!(count(&imported), 40, "{summary}");
        assert_eq!(imported.report.rows_left_out[0].reason, "a summary under the responses");
    }
}

#[test]
fn the_last_of_several_header_rows_names_the_questions() {
    let header = "Case,Part 1,,,\n,1.1,1.2,1.3,1.4\nid,Lunch,Taste,Price,Speed";
    let imported = read(&format!("{header}\n{}", responses(true)));
    assert_eq!(count(&imported), 40);
    assert_eq!(describe(&imported.dataset)[0], "Lunch single: Rice=20, Soup=20");
}

#[test]
fn a_response_without_an_id_or_with_rare_answers_is_kept() {
    for last in [",Soup,1,2,3", "41,Potage,7,8,9"] {
        let imported = read(&format!("id,Lunch,a1,a2,a3\n{}{last}", responses(true)));
        assert_eq!(count(&imported), 41, "{last}");
    }
}

#[test]
fn two_people_with_one_number_are_both_kept() {
    let others = String::from_iter((1..=40).map(|id| format!("{id},a,a,a,a,a,a,a,a\n")));
    for (last, expected) in [("7,b,b,b,b,b,b,a,a", 41), ("7,b,b,a,a,a,a,a,a", 40)] {
        let imported = read(&format!("id,q1,q2,q3,q4,q5,q6,q7,q8\n{others}{last}"));
        assert_eq!(count(&imported), expected, "{last}");
    }
}

#[test]
fn the_only_person_who_gave_low_ratings_is_kept() {
    let imported = read("a1,a2,a3,a4\n20 * 3,4,5,4\n20 * 5,5,4,3\n1,1,1,1");
    assert_eq!(count(&imported), 41);
}

#[test]
fn a_placeholder_is_no_repeated_id() {
    assert_eq!(count(&read("_id,Lunch\n1,Soup\nNA,Rice\nNA,Soup")), 3);
}

#[test]
fn a_file_that_starts_with_a_response_is_refused() {
    let text =
        "2026-03-01 10:00:00,Soup,Yes\n2026-03-01 10:05:00,Soup,No\n2026-03-01 10:09:00,Rice,Yes";
    assert!(refusal(text, None).starts_with("the first row holds answers"));
}
