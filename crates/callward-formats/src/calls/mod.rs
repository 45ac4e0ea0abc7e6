//! Files of calls, with or without labels.
