use expect_test::expect;
use serde_json::json;

use crate::customers::customers;

#[test]
fn groups_of_a_multi_select_overlap() {
    let call = json!({ "question": "ease", "split_by": "help" });
    expect![[""]].assert_eq(&customers().text("get_crosstab", call));
}

#[test]
fn a_question_is_not_split_by_itself() {
    let call = json!({ "question": "site", "split_by": "site" });
    expect![[""]].assert_eq(&customers().text("get_crosstab", call));
}
