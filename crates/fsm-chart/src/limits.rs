//! How large a chart may be. Past a limit it is refused by name.

pub const TEXT_BYTES: usize = 16 << 20;

/// States, not counting the machine.
pub const STATES: usize = 10_000;

/// Levels of states in states, of blocks in blocks, and of expressions in expressions.
pub const NESTING: usize = 64;

/// Characters in a name. One is repeated in every path that goes through it.
pub const NAME_LENGTH: usize = 1000;

/// The largest `#[capacity(…)]`. A compiled machine's queues live on the stack.
pub const CAPACITY: usize = 4096;

/// Errors reported for one text. Past this many it is unlikely to be a chart at all.
pub const ERRORS: usize = 500;

/// Libraries that one chart uses.
pub const LIBRARIES: usize = 1000;

pub const PRESETS: usize = 250;

/// Operations in a chart's code, where each call of one of its functions counts that function's.
pub const OPERATIONS: usize = 2_000_000;
