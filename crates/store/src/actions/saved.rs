//! The segments and reports of a survey.

use jiff::Timestamp;
use sea_orm::{
    ActiveModelTrait, ActiveValue::Set, ColumnTrait, ConnectionTrait, DatabaseTransaction,
    EntityTrait, ExprTrait, JoinType, QueryFilter, QueryOrder, QuerySelect, Select,
    sea_query::Expr,
};

use super::{
    ApprovalState,
    approvals::is_open,
    tables::{approval, plan, report, rewrite_count, segment},
};
use crate::{
    Account, Change, Result,
    tables::{link, moment, now, survey},
};

/// A saved filter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// Its name, which is unique in the survey.
    pub name: String,
    /// Its conditions, as JSON.
    pub filter: String,
}

/// What is known of a saved report without reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReportHead {
    /// The id that callers know it by.
    pub id: String,
    /// The id of its survey.
    pub survey: String,
    /// Its title.
    pub title: String,
    /// When it was saved.
    pub created_at: Timestamp,
}

/// Stored JSON that may hold something of a survey's answers.
#[derive(Clone, Copy, Debug)]
pub enum SavedText<'a> {
    /// A saved report.
    Report(&'a str),
    /// The plan of an approval.
    Plan(&'a str),
}

/// A change to what was saved about a survey.
pub trait Rewrite: Sync {
    /// What is saved about another survey is offered too, if it holds this.
    fn mark_elsewhere(&self) -> &str;

    /// The text to store instead, if any.
    fn rewritten(&self, text: SavedText<'_>) -> Option<String>;

    /// Why a proposal whose plan was rewritten can no longer be approved.
    fn cause(&self) -> String;
}

/// Counts an account's rewrites. A proposal that was prepared before one would escape it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rewrites(Option<i64>);

impl Account {
    /// The segments of the survey with this id, oldest first.
    pub async fn segments(&self, survey: &str) -> Result<Vec<Segment>> {
        let owner = link::<segment::Entity, survey::Entity>;
        let rows: Vec<(String, String)> = self
            .own_surveys()
            .filter(survey::Column::Name.eq(survey))
            .join_rev(JoinType::InnerJoin, owner(segment::Column::SurveyId, survey::Column::Id))
            .columns([segment::Column::Name, segment::Column::Filter])
            .order_by_asc(segment::Column::Id)
            .into_tuple()
            .all(self.readers())
            .await?;
        Ok(rows.into_iter().map(|(name, filter)| Segment { name, filter }).collect())
    }

    /// Every report, newest first.
    pub async fn reports(&self) -> Result<Vec<ReportHead>> {
        let rows: Vec<(String, String, String, i64)> = self
            .own_reports()
            .column_as(survey::Column::Name, "survey")
            .columns([report::Column::Name, report::Column::Title, report::Column::CreatedAt])
            .order_by_desc(report::Column::Id)
            .into_tuple()
            .all(self.readers())
            .await?;
        let head =
            |(survey, id, title, at)| ReportHead { id, survey, title, created_at: moment(at) };
        Ok(rows.into_iter().map(head).collect())
    }

    /// The id of the survey of the report with this id, and all of the report as JSON.
    pub async fn report(&self, id: &str) -> Result<Option<(String, String)>> {
        let named = self.own_reports().filter(report::Column::Name.eq(id));
        let row = named.column(survey::Column::Name).column(report::Column::Contents);
        Ok(row.into_tuple().one(self.readers()).await?)
    }

    /// The rewrites so far. Whatever is read through this handle afterwards is no older.
    pub async fn rewrites(&self) -> Result<Rewrites> {
        self.take_revision();
        self.rewrites_in(self.readers()).await
    }

    pub(super) async fn rewrites_in(&self, database: &impl ConnectionTrait) -> Result<Rewrites> {
        let row = rewrite_count::Entity::find_by_id(self.id()).one(database).await?;
        Ok(Rewrites(row.map(|row| row.rewrites)))
    }

    /// It goes through the whole account, as a report out of reach may compare with the survey.
    pub(crate) async fn rewrite_saved(
        &self,
        transaction: &DatabaseTransaction,
        survey: i64,
        rewrite: &dyn Rewrite,
    ) -> Result<()> {
        let count = rewrite_count::Column::Rewrites;
        rewrite_count::Entity::update_many()
            .col_expr(count, Expr::col(count).add(1))
            .filter(rewrite_count::Column::Id.eq(self.id()))
            .exec(transaction)
            .await?;
        let mark = rewrite.mark_elsewhere();
        let owner = link::<report::Entity, survey::Entity>;
        let reports = report::Entity::find()
            .join(JoinType::InnerJoin, owner(report::Column::SurveyId, survey::Column::Id))
            .filter(survey::Column::AccountId.eq(self.id()))
            .filter(survey::Column::Id.eq(survey).or(report::Column::Contents.contains(mark)));
        for row in reports.all(transaction).await? {
            let Some(text) = rewrite.rewritten(SavedText::Report(&row.contents)) else { continue };
            report::ActiveModel { contents: Set(text), ..row.into() }.update(transaction).await?;
        }
        let owner = link::<plan::Entity, approval::Entity>;
        let plans = plan::Entity::find()
            .join(JoinType::InnerJoin, owner(plan::Column::ApprovalId, approval::Column::Id))
            .filter(approval::Column::AccountId.eq(self.id()))
            .filter(approval::Column::SurveyId.eq(survey).or(plan::Column::Plan.contains(mark)));
        for row in plans.all(transaction).await? {
            let Some(text) = rewrite.rewritten(SavedText::Plan(&row.plan)) else { continue };
            approval::Entity::update_many()
                .col_expr(approval::Column::State, Expr::val(ApprovalState::Failed.to_string()))
                .col_expr(approval::Column::Outcome, Expr::val(rewrite.cause()))
                .filter(approval::Column::Id.eq(row.approval_id))
                .filter(is_open())
                .exec(transaction)
                .await?;
            plan::ActiveModel { plan: Set(text), ..row.into() }.update(transaction).await?;
        }
        Ok(())
    }

    fn own_reports(&self) -> Select<survey::Entity> {
        let owner = link::<report::Entity, survey::Entity>;
        self.own_surveys()
            .join_rev(JoinType::InnerJoin, owner(report::Column::SurveyId, survey::Column::Id))
    }
}

impl Change {
    /// Rewrites the reports and plans that may hold something of this survey.
    pub async fn rewrite_saved(&mut self, rewrite: &dyn Rewrite) -> Result<()> {
        self.account.rewrite_saved(&self.transaction, self.key(), rewrite).await
    }
}

pub(super) async fn add_segment(
    transaction: &DatabaseTransaction,
    survey: i64,
    new: &Segment,
) -> Result<()> {
    let row = segment::ActiveModel {
        survey_id: Set(survey),
        name: Set(new.name.clone()),
        filter: Set(new.filter.clone()),
        ..Default::default()
    };
    segment::Entity::insert(row).exec_without_returning(transaction).await?;
    Ok(())
}

pub(super) async fn add_report(
    transaction: &DatabaseTransaction,
    survey: i64,
    id: &str,
    title: String,
    contents: String,
) -> Result<()> {
    let row = report::ActiveModel {
        survey_id: Set(survey),
        name: Set(id.to_owned()),
        title: Set(title),
        created_at: Set(now()),
        contents: Set(contents),
        ..Default::default()
    };
    report::Entity::insert(row).exec_without_returning(transaction).await?;
    Ok(())
}
