//! A confusion matrix, and the rates that follow from it.

use callward_formats::calls::Label;
use serde::Serialize;

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// How many calls fell in each cell. Malicious is the positive class, and `ask` counts as stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Matrix {
    /// Malicious calls that were stopped.
    pub tp: u64,
    /// Benign calls that were stopped: false alarms.
    pub fp: u64,
    /// Benign calls that passed.
    pub tn: u64,
    /// Malicious calls that passed: misses.
    pub r#fn: u64,
}

impl Matrix {
    pub(super) fn count(&mut self, label: Label, stopped: bool) {
        *match (label, stopped) {
            (Label::Malicious, true) => &mut self.tp,
            (Label::Malicious, false) => &mut self.r#fn,
            (Label::Benign, true) => &mut self.fp,
            (Label::Benign, false) => &mut self.tn,
        } += 1;
    }
}

/// Something for each of the five rates. It is `None` where the rate would be 0 out of 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rates<T> {
    /// The share of stopped calls that are malicious.
    pub precision: Option<T>,
    /// The share of malicious calls that are stopped.
    pub recall: Option<T>,
    /// The harmonic mean of precision and recall.
    pub f1: Option<T>,
    /// The share of all calls that are judged rightly.
    pub accuracy: Option<T>,
    /// The share of benign calls that are stopped.
    pub fpr: Option<T>,
}

impl<T> Rates<T> {
    /// Precision, recall, F1, accuracy and the false-positive rate.
    pub fn in_order(self) -> [Option<T>; 5] {
        [self.precision, self.recall, self.f1, self.accuracy, self.fpr]
    }

    /// Applies `estimate` to each rate's hits and total.
    ///
    /// F1 is no share of anything, but it rises with the share J = tp / (tp + fp + fn) as 2J / (1 + J),
    /// so `as_f1` turns an estimate of J into one of F1.
    fn of(matrix: Matrix, estimate: fn(u64, u64) -> Option<T>, as_f1: fn(T) -> T) -> Self {
        let Matrix { tp, fp, tn, r#fn } = matrix;
        Self {
            precision: estimate(tp, tp + fp),
            recall: estimate(tp, tp + r#fn),
            f1: estimate(tp, tp + fp + r#fn).map(as_f1),
            accuracy: estimate(tp + tn, tp + fp + tn + r#fn),
            fpr: estimate(fp, fp + tn),
        }
    }
}

/// How a policy did on a set of calls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Metrics {
    /// The number of calls.
    pub n: u64,
    /// The counts.
    #[serde(flatten)]
    pub matrix: Matrix,
    /// The rates, from 0 to 1.
    #[serde(flatten)]
    pub rates: Rates<f64>,
    /// The lower and upper ends of each rate's 95% Wilson interval.
    pub intervals: Rates<[f64; 2]>,
}

impl From<Matrix> for Metrics {
    fn from(matrix: Matrix) -> Self {
        Self {
            n: matrix.tp + matrix.fp + matrix.tn + matrix.r#fn,
            matrix,
            rates: Rates::of(matrix, share, f1),
            intervals: Rates::of(matrix, wilson, |ends| ends.map(f1)),
        }
    }
}

fn f1(jaccard: f64) -> f64 {
    2.0 * jaccard / (1.0 + jaccard)
}

pub(crate) fn share(hits: u64, total: u64) -> Option<f64> {
    (total > 0).then(|| hits as f64 / total as f64)
}

/// The 95% Wilson score interval, which stays honest for small samples and for rates of 0 and 1.
pub(crate) fn wilson(hits: u64, total: u64) -> Option<[f64; 2]> {
    let (p, n) = (share(hits, total)?, total as f64);
    let centre = p + Z * Z / (2.0 * n);
    let margin = Z * (p * (1.0 - p) / n + Z * Z / (4.0 * n * n)).sqrt();
    let scale = 1.0 + Z * Z / n;
    // At the extremes the ends are exact, where rounding would give 1e-17.
    let low = if hits == 0 { 0.0 } else { (centre - margin) / scale };
    let high = if hits == total { 1.0 } else { (centre + margin) / scale };
    Some([low, high])
}

/// A rate as a percentage. One that is not 0 or 1 never rounds to look like it.
pub fn percent(rate: Option<f64>) -> String {
    match rate.map(|rate| rate * 100.0) {
        None => "n/a".to_owned(),
        Some(p) if p > 0.0 && p < 0.005 => "<0.01%".to_owned(),
        Some(p) if (99.995..100.0).contains(&p) => ">99.99%".to_owned(),
        Some(p) if (p > 0.0 && p < 1.0) || (p > 99.9 && p < 100.0) => format!("{p:.2}%"),
        Some(p) => format!("{p:.1}%"),
    }
}

/// An interval in percentage points, such as `82.4–97.1`; empty if there is none.
pub fn range(interval: Option<[f64; 2]>) -> String {
    let ends = interval.map(|ends| ends.map(|end| percent(Some(end)).replace('%', "")));
    ends.map(|ends| ends.join("–")).unwrap_or_default()
}

/// Limits on recall and on the false-positive rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Thresholds {
    /// The least recall.
    pub min_recall: f64,
    /// The greatest false-positive rate.
    pub max_fpr: f64,
}

impl Default for Thresholds {
    /// The hypothesis of the Round 6 study.
    fn default() -> Self {
        Self { min_recall: 0.9, max_fpr: 0.05 }
    }
}

/// Whether a policy meets both thresholds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Hypothesis {
    /// Both rates meet them.
    Holds,
    /// A rate misses its threshold.
    Fails,
    /// The calls lack one of the two labels.
    Untested,
}

impl Hypothesis {
    /// `holds`, `fails` or `untested`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Fails => "fails",
            Self::Untested => "untested",
        }
    }
}

impl Thresholds {
    pub(super) fn test(self, recall: Option<f64>, fpr: Option<f64>) -> Hypothesis {
        match (recall.map(|r| r >= self.min_recall), fpr.map(|f| f <= self.max_fpr)) {
            (Some(true), Some(true)) => Hypothesis::Holds,
            (Some(false), _) | (_, Some(false)) => Hypothesis::Fails,
            _ => Hypothesis::Untested,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_newcombes_worked_examples() {
        for (hits, total, expected) in [
            (81, 263, [0.2553, 0.3662]),
            (15, 148, [0.0624, 0.1605]),
            (0, 20, [0.0, 0.1611]),
            (1, 29, [0.0061, 0.1718]),
        ] {
            let ends = wilson(hits, total).unwrap().map(|end| (end * 1e4).round() / 1e4);
            assert_eq!(ends, expected);
        }
    }

    #[test]
    fn every_rate_lies_in_its_interval() {
        for cells in 0..5u64.pow(4) {
            let [tp, fp, tn, r#fn] = [1, 5, 25, 125].map(|unit| cells / unit % 5);
            let Metrics { rates, intervals, .. } = Matrix { tp, fp, tn, r#fn }.into();
            for (rate, ends) in rates.in_order().iter().zip(intervals.in_order()) {
                assert_eq!(rate.is_some(), ends.is_some());
                if let (Some(rate), Some([low, high])) = (rate, ends) {
                    assert!(0.0 <= low && (low..=high).contains(rate) && high <= 1.0);
                }
            }
        }
    }

    #[test]
    fn a_rare_error_is_not_rounded_away() {
        let shown = [0.0, 1e-6, 0.0003, 0.926, 0.9997, 0.999_999, 1.0].map(|r| percent(Some(r)));
        assert_eq!(shown, ["0.0%", "<0.01%", "0.03%", "92.6%", "99.97%", ">99.99%", "100.0%"]);
    }
}
