fsm_core::machine! {
    machine Door {
        event open;
        event close;
        event lock;
        event unlock;

        state Shut { on open -> Ajar; on lock -> Locked; }
        state Ajar { on close -> Shut; }
        state Locked { on unlock -> Shut; }
    }
}
use door::event::{Lock, Open};

fn main() {
    let locked = Door::start(Default::default(), &mut ()).send(Lock, &mut ());
    locked.send(Open, &mut ());
}
