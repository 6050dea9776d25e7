//! Room on the stack for the deepest charts.
//!
//! Unoptimised, parsing and checking one takes 1.5 MB, and a main thread on Windows has 1 MB.

use std::{panic, thread};

use crate::syntax::{Token, TokenKind};

/// Up to this many open brackets take less than 512 KB.
const SHALLOW: usize = 20;
const STACK_BYTES: usize = 8 << 20;

pub fn is_deep(text: &str, tokens: &[Token]) -> bool {
    let mut braces = 0_usize;
    let mut parentheses = 0_usize;
    tokens.iter().filter(|token| token.kind == TokenKind::Symbol).any(|token| {
        match text.as_bytes()[token.span.range().start] {
            b'{' => braces += 1,
            b'}' => braces = braces.saturating_sub(1),
            b'(' => parentheses += 1,
            b')' => parentheses = parentheses.saturating_sub(1),
            _ => {}
        }
        braces + parentheses > SHALLOW
    })
}

/// Does `work`, on a thread of its own if the text is deep and the platform has threads.
pub fn with_room<T: Send>(is_deep: bool, work: impl FnOnce() -> T + Send) -> T {
    if is_deep { with_stack(STACK_BYTES, work) } else { work() }
}

/// Does `work` on a thread with so many bytes of stack, or here if the platform gives none.
pub fn with_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    let mut work = Some(work);
    let mut once = || work.take().expect("the work is done once")();
    let elsewhere = thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(bytes);
        let outcome = worker.spawn_scoped(scope, &mut once).ok()?.join();
        Some(outcome.unwrap_or_else(|cause| panic::resume_unwind(cause)))
    });
    elsewhere.unwrap_or_else(once)
}
