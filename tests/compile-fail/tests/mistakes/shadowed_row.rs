fsm_core::machine! {
    machine Villager {
        var hunger: i32 = 100;

        state Hang {
            on tick { hunger -= 1; }
            on tick if hunger < 20 -> Hungry;
        }
        final Hungry;
    }
}

fn main() {}
