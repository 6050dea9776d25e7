fsm_core::machine! {
    machine Villager {
        var hunger: i32 = 100;

        state Hang {
            on tick if hunger - 20 -> Hungry;
            on tick if hunger < 0.5 -> Hungry;
        }
        final Hungry;
    }
}

fn main() {}
