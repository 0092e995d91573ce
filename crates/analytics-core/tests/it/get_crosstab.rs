use expect_test::expect;
use serde_json::json;

use crate::customers::customers;

#[test]
fn groups_of_a_multi_select_overlap() {
    let call = json!({ "question": "ease", "split_by": "help" });
    expect![[r#"
        The mean of ease is highest for Chat (3.32) and lowest for Mail (2.65). Only a test can tell whether that is real.

        help  People  1 (%)  2 (%)  3 (%)  4 (%)  5 (%)  Mean
        Chat  30      6.8    24.7   24.0   19.2   25.3   3.32
        Mail  48      23.8   22.9   27.3   16.0   10.0   2.65

        base: n = 60, weighted (effective n = 52)
        note: People could tick several, so one person can be in several groups.
    "#]].assert_eq(&customers().text("get_crosstab", call));
}

#[test]
fn a_question_is_not_split_by_itself() {
    let call = json!({ "question": "site", "split_by": "site" });
    expect![[r#"
        InvalidArgument: split_by: A question cannot be split by itself. Nearest valid values: "plan".
    "#]].assert_eq(&customers().text("get_crosstab", call));
}
