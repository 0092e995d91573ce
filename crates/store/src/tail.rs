//! The responses that are not in chunks yet, one row each, and the keys that they came with.

use domain::{Questionnaire, Sheet};
use jiff::{SignedDuration, Timestamp};
use sea_orm::{
    ActiveValue::Set, ColumnTrait, ConnectionTrait, EntityTrait, PaginatorTrait, QueryFilter,
    QueryOrder, QuerySelect, QueryTrait, Select, sea_query::OnConflict,
};
use twox_hash::XxHash3_64;

use crate::{
    Account, Change, Error, Result, SurveyVersion, sheet,
    tables::{ROWS_PER_INSERT, insert_all, now, response_key, tail},
};

/// How long after its last change an unfinished response stays where it can be continued.
pub const RESUMABLE_FOR: SignedDuration = SignedDuration::from_hours(14 * 24);

/// Some responses of a tail in the order of their ids, as they are stored.
#[derive(Default)]
pub struct Tail(Vec<Row>);

/// A response's id, its checksum and its JSON.
type Row = (String, i64, String);

/// What is kept of an idempotency key or of a respondent's secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResponseKey {
    /// Its hash.
    pub hash: String,
    /// The id of the response that it made.
    pub response: Option<String>,
    /// The hash of what was sent with it.
    pub fingerprint: Option<String>,
}

/// Whether the order and the times of responses may be kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// They are, so that a reader can ask what is new.
    Noted,
    /// They are not, and the survey keeps the time of its last change.
    Unnoted,
}

impl Tail {
    /// Reads the responses. This computes.
    pub fn sheets(self, questionnaire: &Questionnaire) -> Result<Vec<Sheet>> {
        let read = |(id, stored, json): Row| {
            if stored != checksum(&id, &json) {
                // Only the log names it, so that it can be erased. No tool may learn an id.
                tracing::error!(response = id, "a response does not match its checksum");
                return Err(Error::damaged("response", "it does not match its checksum"));
            }
            sheet::decode(id, &json, questionnaire)
        };
        self.0.into_iter().map(read).collect()
    }

    /// Whether a response does not match its checksum.
    pub fn is_damaged(&self) -> bool {
        self.0.iter().any(|(id, stored, json)| *stored != checksum(id, json))
    }

    async fn of(rows: Select<tail::Entity>, database: &impl ConnectionTrait) -> Result<Self> {
        use tail::Column::{Checksum, Name, Sheet as Json};
        let rows = rows.select_only().columns([Name, Checksum, Json]);
        Ok(Self(rows.order_by_asc(Name).into_tuple().all(database).await?))
    }
}

impl Account {
    /// The tail of a survey, or the part of it that was written after `since`. It may be newer than
    /// `version`, and always belongs to the same chunks.
    pub async fn tail(&self, version: SurveyVersion, since: Option<SurveyVersion>) -> Result<Tail> {
        let newer = tail_of(version.key)
            .apply_if(since, |rows, since| rows.filter(tail::Column::Serial.gt(since.serial)));
        let tail = Tail::of(newer, self.readers()).await?;
        self.confirm(version).await.map(|()| tail)
    }

    /// One response of a survey's tail.
    pub async fn tail_response(&self, version: SurveyVersion, id: &str) -> Result<Tail> {
        let named = tail_of(version.key).filter(tail::Column::Name.eq(id));
        let tail = Tail::of(named, self.readers()).await?;
        self.confirm(version).await.map(|()| tail)
    }

    /// Those of these keys that a survey has seen.
    pub async fn response_keys(
        &self,
        version: SurveyVersion,
        hashes: Vec<String>,
    ) -> Result<Vec<ResponseKey>> {
        use response_key::{Column, Entity, Model};
        if hashes.is_empty() {
            return Ok(Vec::new());
        }
        let seen = Entity::find()
            .filter(Column::SurveyId.eq(version.key))
            .filter(Column::Hash.is_in(hashes));
        let rows = seen.all(self.readers()).await?;
        self.confirm(version).await?;
        let key =
            |Model { hash, response, fingerprint, .. }| ResponseKey { hash, response, fingerprint };
        Ok(rows.into_iter().map(key).collect())
    }
}

impl Change {
    /// Adds new responses to the tail.
    pub async fn add(
        &mut self,
        sheets: &[Sheet],
        questionnaire: &Questionnaire,
        arrival: Arrival,
    ) -> Result<()> {
        self.head.responses += sheets.len();
        self.update(sheets, questionnaire, arrival).await
    }

    /// Replaces responses that are in the tail.
    pub async fn update(
        &mut self,
        sheets: &[Sheet],
        questionnaire: &Questionnaire,
        arrival: Arrival,
    ) -> Result<()> {
        use tail::Column::{Checksum, Name, Serial, SettlesAt, Sheet as Json, SurveyId};
        let is_noted = arrival == Arrival::Noted;
        self.head.version.serial += 1;
        if !is_noted {
            self.head.updated_at = self.found().updated_at;
        }
        let resumable_until = (Timestamp::now() + RESUMABLE_FOR).as_millisecond();
        let row = |sheet: &Sheet| {
            let json = sheet::encode(sheet, questionnaire)?;
            Ok(tail::ActiveModel {
                id: Set(random_key()?),
                survey_id: Set(self.key()),
                name: Set(sheet.id.clone()),
                serial: Set(if is_noted { self.head.version.serial } else { 0 }),
                settles_at: Set(if is_noted && sheet.left_at.is_some() {
                    resumable_until
                } else {
                    0
                }),
                checksum: Set(checksum(&sheet.id, &json)),
                sheet: Set(json),
            })
        };
        for batch in sheets.chunks(ROWS_PER_INSERT) {
            let replace = OnConflict::columns([SurveyId, Name])
                .update_columns([Serial, SettlesAt, Checksum, Json])
                .to_owned();
            let rows = batch.iter().map(row).collect::<Result<Vec<_>>>()?;
            tail::Entity::insert_many(rows)
                .on_conflict(replace)
                .exec_without_returning(&self.transaction)
                .await?;
        }
        Ok(())
    }

    /// Remembers keys that the survey has not seen.
    pub async fn add_keys(&mut self, keys: &[ResponseKey]) -> Result<()> {
        let row = |key: &ResponseKey| {
            Ok(response_key::ActiveModel {
                id: Set(random_key()?),
                survey_id: Set(self.key()),
                hash: Set(key.hash.clone()),
                response: Set(key.response.clone()),
                fingerprint: Set(key.fingerprint.clone()),
            })
        };
        let rows = keys.iter().map(row).collect::<Result<_>>()?;
        insert_all(&self.transaction, rows).await
    }

    /// Takes the whole tail out, to be put in chunks or dropped.
    pub async fn take_tail(&mut self) -> Result<Tail> {
        self.take(tail::Column::SettlesAt.lte(i64::MAX)).await
    }

    /// Takes out the responses that are finished, or can no longer be continued.
    pub async fn take_settled(&mut self) -> Result<Tail> {
        self.take(tail::Column::SettlesAt.lte(now())).await
    }

    /// Removes a response's keys, and the response if it is in the tail. Says whether it was.
    pub async fn remove(&mut self, id: &str) -> Result<bool> {
        self.remove_keys(Some(id)).await?;
        Ok(!self.take(tail::Column::Name.eq(id)).await?.0.is_empty())
    }

    /// Forgets the keys of one response, or of all.
    pub async fn remove_keys(&mut self, response: Option<&str>) -> Result<()> {
        use response_key::{Column, Entity};
        let keys = Entity::delete_many()
            .filter(Column::SurveyId.eq(self.key()))
            .apply_if(response, |keys, id| keys.filter(Column::Response.eq(id)));
        keys.exec(&self.transaction).await?;
        Ok(())
    }

    pub(crate) async fn tail_length(&self) -> Result<usize> {
        Ok(tail_of(self.key()).count(&self.transaction).await? as usize)
    }

    async fn take(&mut self, chosen: sea_orm::sea_query::Expr) -> Result<Tail> {
        let taken = Tail::of(tail_of(self.key()).filter(chosen.clone()), &self.transaction).await?;
        let rows = tail::Entity::delete_many().filter(tail::Column::SurveyId.eq(self.key()));
        rows.filter(chosen).exec(&self.transaction).await?;
        self.head.responses = self.head.responses.saturating_sub(taken.0.len());
        self.supersede();
        Ok(taken)
    }
}

fn tail_of(survey: i64) -> Select<tail::Entity> {
    tail::Entity::find().filter(tail::Column::SurveyId.eq(survey))
}

/// The id is part of the sum, so sound answers under another id are noticed too.
fn checksum(id: &str, json: &str) -> i64 {
    XxHash3_64::oneshot_with_seed(XxHash3_64::oneshot(id.as_bytes()), json.as_bytes()).cast_signed()
}

/// Well short of the largest key, which a database's own counter must be able to pass.
fn random_key() -> Result<i64> {
    Ok((getrandom::u64().map_err(Error::NoRandomness)? >> 2) as i64)
}
