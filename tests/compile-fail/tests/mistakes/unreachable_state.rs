fsm_core::machine! {
    machine Villager {
        state Hang { after 10 -> Hang; }
        state Sleep { after 10 -> Hang; }
    }
}

fn main() {}
