fsm_core::machine! {
    machine Villager {
        state Hang {
            after 10 -> Hungery;
            on tick if in(Thirsty) -> Hungry;
        }
        state Hungry { after 10 -> Hang; }
    }
}

fn main() {}
