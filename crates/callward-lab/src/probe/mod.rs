//! Finds holes in a policy by re-spelling the calls that it stops.
