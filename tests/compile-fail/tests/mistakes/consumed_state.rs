fsm_core::machine! {
    machine Lamp {
        state Off { after 2 -> On; }
        state On { after 2 -> Off; }
    }
}

fn main() {
    let off = Lamp::start(Default::default(), &mut ());
    off.tick(&mut ());
    off.vars();
}
