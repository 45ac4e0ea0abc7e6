//! Reports of results. Those to look at are each one HTML file that needs no network.
//!
//! Such a report is fed results one at a time. It counts them all and keeps a bounded number to show.

mod audit;
mod eval;
mod line;
mod overview;
mod page;
mod plot;
mod redteam;
mod scenario;
mod shelf;
mod timeline;

pub use audit::AuditReport;
pub use eval::EvalReport;
pub use line::AuditLine;
pub use overview::{Overview, span, time_of};
pub use page::{ReportError, count, day, grouped};
pub use redteam::{Episode, RedteamReport};
pub use scenario::{ScenarioReport, ScenarioRun};
