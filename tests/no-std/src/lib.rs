//! A chart with regions, history, timers and queues, compiled with no `std` and no prelude.
#![no_std]
#![no_implicit_prelude]

::fsm_core::machine!("guard.fsm");

struct Blind;

impl guard::Host for Blind {
    fn sees(&mut self) -> bool {
        false
    }
}

/// Whether a guard is alive after a hit and a tick.
pub fn survives(damage: i32) -> bool {
    let mut guard = Guard::new(::core::default::Default::default(), &mut Blind);
    guard.send(guard::event::Hit { damage }, &mut Blind);
    guard.tick(&mut Blind);
    guard.is_in::<guard::state::Alive>()
}

#[cfg(feature = "bare")]
#[panic_handler]
fn halt(_: &::core::panic::PanicInfo) -> ! {
    loop {}
}
