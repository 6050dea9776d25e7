//! Tests that cross crates. They are one program, so that they are linked once.

mod allocations;
mod branches;
mod dependencies;
mod exports;
mod files;
mod hot_reload;
mod interpreted;
mod invariants;
mod layout;
mod links;
mod migration;
mod names;
mod recorder;
mod recordings;
mod restepping;
mod roster;
mod saves;
mod time;
mod typestates;
mod villager;
