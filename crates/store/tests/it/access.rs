use std::time::Duration;

use jiff::Timestamp;
use store::{AuditEntry, NewToken};

use crate::Site;

#[tokio::test]
async fn a_token_is_found_by_its_hash_and_revoked_only_by_its_account() {
    let site = Site::new().await;
    let own = site.store.account_or_new("own").await.unwrap();
    let other = site.store.account_or_new("other").await.unwrap();
    let scopes = vec!["results".to_owned(), "verbatims".to_owned()];
    let new = NewToken { name: "laptop".into(), hash: "abc".into(), scopes, ..NewToken::default() };
    let token = own.add_token(new).await.unwrap();

    assert!(!other.revoke_token(token.id).await.unwrap());
    assert_eq!(other.tokens().await.unwrap(), []);
    let (found, account) = site.store.token("abc").await.unwrap().unwrap();
    assert_eq!((&found, account.name()), (&token, "own"));
    assert!(site.store.token("abd").await.unwrap().is_none());

    assert!(own.revoke_token(token.id).await.unwrap());
    assert!(own.tokens().await.unwrap()[0].revoked_at.is_some());
}

#[tokio::test]
async fn a_revision_changes_with_a_write_and_is_given_once() {
    let site = Site::new().await;
    let fresh = async || site.store.account_or_new("own").await.unwrap();
    let kept = fresh().await;
    let before = kept.take_revision();
    assert_eq!(kept.take_revision(), None);
    assert_eq!(fresh().await.take_revision(), before);

    let writer = fresh().await;
    writer.revoke_token(1).await.unwrap();
    assert_eq!(writer.take_revision(), None);
    assert_ne!(fresh().await.take_revision(), before);
}

#[tokio::test]
async fn the_trail_pages_in_order_and_keeps_accounts_apart() {
    let site = Site::new().await;
    let own = site.store.account_or_new("own").await.unwrap();
    let entry = |tool: &str| AuditEntry {
        level: None,
        at: Timestamp::from_millisecond(1_800_000_000_123).unwrap(),
        actor: "token:1".into(),
        channel: "mcp".into(),
        tool: tool.into(),
        arguments: "{}".into(),
        outcome: "ok".into(),
        duration: Duration::from_micros(250),
    };
    for (account, tool) in [(Some(&own), "first"), (None, "stranger"), (Some(&own), "last")] {
        site.store.record(account, entry(tool)).await.unwrap();
    }
    let first = site.store.trail(Some(&own), 0, 1).await.unwrap().remove(0);
    assert_eq!((first.account.as_deref(), &first.entry), (Some("own"), &entry("first")));
    let rest = site.store.trail(Some(&own), first.id, 10).await.unwrap();
    assert_eq!(rest.iter().map(|record| &record.entry).collect::<Vec<_>>(), [&entry("last")]);
    assert_eq!(site.store.trail(None, 0, 10).await.unwrap()[1].account, None);
}
