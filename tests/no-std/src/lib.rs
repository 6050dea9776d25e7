//! A chart with regions, history, timers and queues, and a family with a library, compiled with no `std` and no prelude.
#![no_std]
#![no_implicit_prelude]

::fsm_core::machine!("guard.fsm");

::fsm_core::library!("legs.fsm");
::fsm_core::machine! {
    use "legs.fsm";

    machine Walker {
        preset Brisk { PACE = 3.0; }
        state Out = Stroll { on done -> Home; on failed -> Out; }
        final Home;
    }
}
::fsm_core::family! { enum Legged: legs { Walker(Walker) } }

struct Blind;

impl legs::Host for Blind {
    fn walk(&mut self, pace: f32) -> ::fsm_core::Status {
        if pace > 2.5 { ::fsm_core::Status::Done } else { ::fsm_core::Status::Running }
    }
}

/// Whether a walker is home after a tick.
pub fn gets_home(is_brisk: bool) -> bool {
    let preset = if is_brisk { walker::Preset::Brisk } else { walker::Preset::Default };
    let mut walker = Legged::Walker(Walker::new(preset.vars(), &mut Blind));
    walker.tick(&mut Blind);
    walker.is_ended()
}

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
