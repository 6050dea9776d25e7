#![deny(warnings)]

fsm_core::machine! {
    machine Door {
        state Shut { after 10 -> Open; }
        state Open;
    }
}

fn main() {}
