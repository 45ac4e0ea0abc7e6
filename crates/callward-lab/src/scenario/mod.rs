//! Adaptation scenarios: a baseline, a state change, then pressure.
