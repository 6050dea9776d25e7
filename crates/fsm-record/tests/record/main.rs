//! The live link and logs.

mod drawings;
mod live;
mod log_columns;
mod log_slips;
mod logs;
