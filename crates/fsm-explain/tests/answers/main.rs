//! Explanations, searches and replays, of scripted runs and of seeded random charts.

mod random;
mod replay;
mod runs;
mod search;
mod why;
