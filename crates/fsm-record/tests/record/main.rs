//! The live link and logs.

mod live;
mod log_slips;
mod logs;
