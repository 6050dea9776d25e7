//! Answers questions about a recording.
