//! Where each policy falls on the plot of recall against false alarms.

use serde_json::{Value, json};

use crate::eval::{Evaluation, Rates, Thresholds};

/// The ends of the axes, in the units of the template's `viewBox`.
const LEFT: f64 = 58.0;
const RIGHT: f64 = 462.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 276.0;

/// The height of a label.
const LINE: f64 = 16.0;

/// The scale is the square root, which spreads out the low rates that matter.
fn x(fpr: f64) -> f64 {
    (LEFT + fpr.sqrt() * (RIGHT - LEFT)).round()
}

fn y(recall: f64) -> f64 {
    (BOTTOM - recall * (BOTTOM - TOP)).round()
}

/// The coordinates of the axes, the target and each policy that has both rates.
pub(super) fn draw(policies: &[Evaluation], thresholds: Thresholds) -> Value {
    let mut labels: Vec<([f64; 2], f64)> = Vec::new();
    let mut points = Vec::new();
    for policy in policies {
        let (rates, intervals) = (policy.metrics.rates, policy.metrics.intervals);
        let Rates { recall: Some(recall), fpr: Some(fpr), .. } = rates else { continue };
        let (x_at, y_at) = (x(fpr), y(recall));
        let width = 7.5 * policy.name.chars().count() as f64;
        let is_flipped = x_at + 10.0 + width > RIGHT;
        let span = if is_flipped {
            [x_at - 10.0 - width, x_at - 10.0]
        } else {
            [x_at + 10.0, x_at + 10.0 + width]
        };
        // A label steps towards the middle until it is clear of the earlier ones.
        let step = if recall > 0.2 { LINE } else { -LINE };
        let mut height = y_at + step + 3.0;
        while labels.iter().any(|([from, to], other)| {
            *from < span[1] && span[0] < *to && (other - height).abs() < LINE
        }) {
            height += step;
        }
        labels.push((span, height));
        points.push(json!({
            "name": policy.name, "recall": recall, "fpr": fpr, "hypothesis": policy.hypothesis,
            "x": x_at, "y": y_at,
            "across": intervals.fpr.map(|ends| ends.map(x)),
            "up": intervals.recall.map(|ends| ends.map(y)),
            "label": [span[usize::from(is_flipped)], height],
            "anchor": if is_flipped { "end" } else { "start" },
        }));
    }
    let ticks = |percents: &[u8], place: fn(f64) -> f64| -> Vec<_> {
        percents.iter().map(|percent| (*percent, place(f64::from(*percent) / 100.0))).collect()
    };
    json!({
        "left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM,
        "x_ticks": ticks(&[0, 1, 5, 10, 25, 50, 100], x),
        "y_ticks": ticks(&[0, 25, 50, 75, 100], y),
        "target": [x(thresholds.max_fpr) - LEFT, y(thresholds.min_recall) - TOP],
        "points": points,
    })
}
