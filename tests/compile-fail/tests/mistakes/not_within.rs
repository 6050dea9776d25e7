use fsm_core::{At, Within};

fsm_core::machine! {
    machine Guard {
        event die;

        state Alive { on die -> Dead; state Patrol; }
        final Dead;
    }
}

fn heal(_: At<impl Within<guard::state::Alive>, Guard>) {}

fn main() {
    heal(Guard::start(Default::default(), &mut ()).send(guard::event::Die, &mut ()));
}
