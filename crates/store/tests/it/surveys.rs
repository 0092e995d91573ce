use domain::{
    Answer, Column, Dataset, Field, Progress, Questionnaire, Responses, RowSet, Sheet, Times,
};
use serde_json::json;
use store::{
    Account, Arrival, Details, Error, PackedSurvey, Proposal, Recipients, Rewrite, SavedText,
    StoredColumns, SurveyVersion, Workspace,
};
use tokio::task::spawn_blocking;

use crate::Site;

/// A column of every shape and width.
pub(crate) fn dataset(rows: usize) -> Dataset {
    let towns: Vec<_> = (0..300).map(|town| format!("Town {town}")).collect();
    let definition = json!({ "title": "Lunch", "questions": [
        { "code": "nps", "kind": "nps" },
        { "code": "slider", "kind": "scale", "min": 0, "max": 100 },
        { "code": "town", "kind": "single", "options": towns },
        { "code": "sides", "kind": "multi", "options": ["Bread", "Salad"] },
        { "code": "order", "kind": "ranking", "options": ["Taste", "Price"] },
        { "code": "spent", "kind": "number", "options": [{ "label": "Unsure", "missing": true }] },
        { "code": "day", "kind": "date" },
        { "code": "why", "kind": "text" },
    ] });
    let questionnaire = Questionnaire::from_json(&definition.to_string()).unwrap();
    let mut random = fastrand::Rng::with_seed(rows as u64);
    let mut answers: Vec<_> = questionnaire.questions().iter().map(Column::for_question).collect();
    for _ in 0..rows {
        let given = [
            Answer::Choice(random.usize(..11)),
            Answer::Choice(random.usize(..101)),
            Answer::Choice(random.usize(..300)),
            Answer::Ticks(vec![random.usize(..2)]),
            Answer::Ranks(vec![2, 1]),
            if random.bool() { Answer::Number(random.f64()) } else { Answer::Choice(0) },
            Answer::Date(jiff::civil::date(2026, 3, random.i8(1..29))),
            Answer::Text("é".repeat(random.usize(..4))),
        ];
        for (column, answer) in answers.iter_mut().zip(&given) {
            column.push(if random.u8(..5) == 0 { &Answer::Blank } else { answer });
        }
    }
    let responses = Responses {
        answers,
        ids: Some((0..rows).map(|row| format!("R{row}")).collect()),
        submitted_at: Some(Times::from_seconds((0..rows as i64).collect())),
        weights: Some((0..rows).map(|_| 0.5 + random.f64()).collect()),
        progress: Some(Progress {
            unfinished: RowSet::from_fn(rows, |_| random.bool()),
            last_seen: None,
        }),
        ..Responses::default()
    };
    Dataset::new(questionnaire, responses).unwrap()
}

pub(crate) async fn save(
    account: &Account,
    rows: usize,
    old: Option<SurveyVersion>,
) -> store::Result<()> {
    account.save_survey("lunch", "canteen", PackedSurvey::new(&dataset(rows))?, old).await
}

pub(crate) async fn version(account: &Account) -> SurveyVersion {
    account.survey("lunch").await.unwrap().unwrap().version
}

pub(crate) async fn open(account: &Account) -> StoredColumns {
    account.open_survey(version(account).await).await.unwrap()
}

async fn first_column(stored: StoredColumns) -> store::Result<Column> {
    spawn_blocking(move || stored.read(Field::Answer(0))).await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn every_shape_comes_back_as_it_was_saved() {
    let site = Site::new().await;
    for rows in [0, 1, 65, 65_536 + 131] {
        let account = site.store.account_or_new(&format!("of-{rows}")).await.unwrap();
        save(&account, rows, None).await.unwrap();
        let stored = open(&account).await;
        let loaded = spawn_blocking(move || Dataset::load(stored.outline().clone(), &stored));
        assert!(loaded.await.unwrap().unwrap() == dataset(rows), "{rows} rows");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_account_reaches_nothing_of_another() {
    let site = Site::new().await;
    let own = site.store.account_or_new("own").await.unwrap();
    let other = site.store.account_or_new("other").await.unwrap();
    save(&own, 10, None).await.unwrap();
    let theirs = version(&own).await;

    assert_eq!(own.workspaces().await.unwrap(), [Workspace { name: "canteen".into(), surveys: 1 }]);
    assert_eq!(other.workspaces().await.unwrap(), []);
    assert_eq!(other.surveys().await.unwrap(), []);
    assert!(matches!(other.open_survey(theirs).await, Err(Error::Superseded)));
    assert!(matches!(save(&other, 3, Some(theirs)).await, Err(Error::Superseded)));
    assert_eq!(own.surveys().await.unwrap()[0].responses, 10);
}

#[tokio::test(flavor = "multi_thread")]
async fn two_versions_are_never_mixed() {
    let site = Site::new().await;
    let account = site.store.account_or_new("own").await.unwrap();
    save(&account, 10, None).await.unwrap();
    let (old, reader) = (version(&account).await, open(&account).await);
    save(&account, 20, Some(old)).await.unwrap();

    assert!(matches!(first_column(reader).await, Err(Error::Superseded)));
    for stale in [Some(old), None] {
        assert!(matches!(save(&account, 30, stale).await, Err(Error::Superseded)));
    }
    assert_eq!(first_column(open(&account).await).await.unwrap().rows(), 20);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_damaged_or_missing_chunk_is_reported() {
    for (sql, cause) in [
        ("UPDATE chunks SET data = substr(data, 1, 20)", "a chunk does not match its checksum"),
        ("DELETE FROM chunks", "a chunk is missing"),
    ] {
        let site = Site::new().await;
        let account = site.store.account_or_new("own").await.unwrap();
        save(&account, 100, None).await.unwrap();
        site.database.tamper(sql);
        let error = first_column(open(&account).await).await.unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("the stored column \"answer:nps\" is damaged: {cause}")
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_damaged_response_in_the_tail_is_reported_and_can_be_erased() {
    for damage in ["sheet = replace(sheet, 'warm', 'worm')", "name = 'b'"] {
        let site = Site::new().await;
        let account = site.store.account_or_new("own").await.unwrap();
        save(&account, 0, None).await.unwrap();
        let questionnaire = dataset(0).outline().questionnaire.clone();
        let mut sheet = Sheet { id: "a".to_owned(), ..Sheet::default() };
        sheet.set(7, Answer::Text("warm".to_owned()));
        sheet.weight = Some(1.0);
        let mut change = account.change_survey("lunch").await.unwrap().unwrap();
        change.add(&[sheet.clone()], &questionnaire, Arrival::Noted).await.unwrap();
        change.commit().await.unwrap();
        let read = async || {
            let stored = open(&account).await;
            let tail = spawn_blocking(move || stored.read_tail()).await.unwrap()?;
            Ok::<_, Error>(Vec::from_iter((0..tail.rows()).map(|row| tail.sheet(row).answers)))
        };
        assert_eq!(read().await.unwrap(), [sheet.answers]);

        site.database.tamper(&format!("UPDATE tail SET {damage}"));
        let error = read().await.unwrap_err().to_string();
        assert_eq!(error, "the stored response is damaged: it does not match its checksum");
        let mut change = account.change_survey("lunch").await.unwrap().unwrap();
        assert!(change.remove("a").await.unwrap() || change.remove("b").await.unwrap());
        change.commit().await.unwrap();
        assert!(read().await.unwrap().is_empty());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_proposal_that_was_prepared_before_a_rewrite_is_refused() {
    struct Untouched;
    impl Rewrite for Untouched {
        fn rewritten(&self, _: SavedText<'_>) -> store::Rewritten {
            store::Rewritten::Unchanged
        }
        fn cause(&self) -> String {
            String::new()
        }
    }
    let site = Site::new().await;
    let account = site.store.account_or_new("own").await.unwrap();
    save(&account, 0, None).await.unwrap();
    let proposal = |rewrites| Proposal {
        id: "a".into(),
        fingerprint: "f".into(),
        tool: "create_report".into(),
        proposer: "token:1".into(),
        identity: "{}".into(),
        workspace: "default".into(),
        survey: None,
        intent: "Save a report.".into(),
        expires_at: jiff::Timestamp::MAX,
        details: Details { arguments: "{}".into(), plan: "{}".into() },
        sources: [].into(),
        recipients: Recipients::default(),
        rewrites,
    };
    let early = proposal(account.rewrites().await.unwrap());
    let mut change = account.change_survey("lunch").await.unwrap().unwrap();
    change.rewrite_saved(&Untouched).await.unwrap();
    change.commit().await.unwrap();
    assert!(matches!(account.propose(early, None).await, Err(Error::Superseded)));
    account.propose(proposal(account.rewrites().await.unwrap()), None).await.unwrap();
}
