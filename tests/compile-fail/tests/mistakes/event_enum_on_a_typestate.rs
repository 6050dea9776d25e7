fsm_core::machine! {
    machine Door {
        event open;

        state Shut { on open -> Ajar; }
        state Ajar { after 1s -> Shut; }
    }
}

fn main() {
    Door::start(Default::default(), &mut ()).send(door::Event::Open, &mut ());
}
