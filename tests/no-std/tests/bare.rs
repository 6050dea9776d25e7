//! Links this crate as a whole program. That fails if anything in it uses `std`, whose panic handler
//! would clash with ours, or `alloc`, which would want an allocator.

use std::process::Command;

#[test]
fn a_machine_links_with_no_std_and_no_allocator() {
    // A build of its own, because in the workspace's other crates turn on `fsm-core`'s interpreter.
    let output = Command::new(env!("CARGO"))
        .args([
            "rustc",
            "--offline",
            "--package=fsm-no-std",
            "--features=bare",
            "--lib",
            "--crate-type=staticlib",
        ])
        .args(["--", "-Cpanic=abort"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn it_runs() {
    assert!(fsm_no_std::survives(99) && !fsm_no_std::survives(100));
    assert!(fsm_no_std::gets_home(true) && !fsm_no_std::gets_home(false));
}
