//! Recorded conversations, in every format that callward reads.
