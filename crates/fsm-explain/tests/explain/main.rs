//! Explanations, searches, replays and the doctor, of scripted runs and of seeded random charts.

mod changes;
mod doctor;
mod findings;
mod game;
mod random;
mod replay;
mod runs;
mod search;
mod why;
