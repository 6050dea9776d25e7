//! A chart with nesting, history, timers and queues, compiled with no `std` and no prelude.
#![no_std]
#![no_implicit_prelude]

::fsm_core::machine!("../charts/guard.fsm");
::fsm_core::machine!("../charts/queues.fsm");

struct Blind;

impl guard::Host for Blind {
    fn sees(&mut self) -> bool {
        false
    }

    fn in_reach(&mut self) -> bool {
        false
    }

    fn strike(&mut self) {}
}

/// Whether a guard is alive after a tick and a hit.
pub fn survives(damage: i32) -> bool {
    let mut guard = Guard::new(::core::default::Default::default(), &mut Blind);
    guard.tick(&mut Blind);
    guard.send(guard::event::Hit { damage }, &mut Blind);
    guard.is_in::<guard::state::Alive>()
}

#[cfg(feature = "bare")]
#[panic_handler]
fn halt(_: &::core::panic::PanicInfo) -> ! {
    loop {}
}
