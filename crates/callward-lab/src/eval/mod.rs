//! Precision and recall of a policy on labelled calls.
