fsm_core::machine! {
    machine Boat {
        event hail;
        event sink;
        on hail;

        state Moored { after 1 -> Sailing; on sink -> Sunk; }
        state Sailing { after 1 -> Moored; }
        final Sunk;
    }
}
use boat::event::{Hail, Sink};

fn main() {
    let sunk = Boat::start(Default::default(), &mut ()).send(Sink, &mut ());
    sunk.send(Hail, &mut ());
}
