//! Conversation state and the decision log, on disk.
