//! Explanations, searches, replays and the doctor, of scripted runs and of seeded random charts.

mod doctor;
mod random;
mod replay;
mod runs;
mod search;
mod why;
