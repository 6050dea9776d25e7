//! What a PlantUML diagram becomes, and how UML's labels are read there and in Mermaid.

use fsm_formats::Imported;

use crate::{import, play, show};

#[track_caller]
fn diagram(lines: &str) -> Imported {
    import(&format!("@startuml\n{lines}\n@enduml\n"), "Test.puml")
}

#[test]
fn a_diagram_with_all_that_people_draw() {
    insta::assert_snapshot!(show(&import(
        include_str!("../../../../tests/tests/mutation/seeds/kiln.puml"),
        "kiln.puml"
    )));
}

#[test]
fn an_arrow_is_the_same_in_any_direction_and_style() {
    let arrows = "A->B A-->B A--->B A-up->B A-d->B A-left>B A-[#red]->B A-[bold]right->B A-le[dashed,#F00]->B A..>B B<--A B<-down-A";
    for arrow in arrows.split(' ').chain(["A -> B #pink", "A <<big>> --> B", "\"A\" x--> \"B\""]) {
        assert_eq!(play(&diagram(&format!("[*] --> A\n{arrow} : go")), "go"), "B", "{arrow}");
    }
}

#[test]
fn labels_are_read_as_uml_means_them() {
    let lines = "[*] --> Ready
        Ready --> Clicking : pull
        Ready --> Firing : pull [loaded] / bang(); smoke
        Ready --> Jammed : [!clean]
        Firing --> Ready : after(0.5 seconds)
        Clicking --> Ready : after 100ms
        Jammed --> Ready : after lunch
        Jammed --> Ready : hit [it] twice
        Firing : entry / flash
        Firing : exit / cool
        Clicking : do / tick_tock
        Clicking : shake / rattle
        Clicking : Out of shot, and/or wet";
    for chart in [diagram(lines), import(&format!("stateDiagram-v2\n{lines}"), "a.mmd")] {
        assert_eq!(chart.warnings, []);
        assert_eq!(play(&chart, ""), "Jammed");
        for (steps, expected) in [
            ("+clean, after lunch", "Ready"),
            ("+clean, hit [it] twice, pull, shake, wait 1", "rattle() tick_tock() Clicking"),
            ("+clean, +loaded, after lunch, pull, wait 29", "bang() smoke() flash() Firing"),
            ("+clean, +loaded, after lunch, pull, wait 30", "bang() smoke() flash() cool() Ready"),
        ] {
            assert_eq!(play(&chart, steps), expected, "{steps}");
        }
    }
}

#[test]
fn histories_forks_and_ends_have_several_spellings() {
    for (history, resume) in
        [("", "Work[H]"), ("state Last <<history>>", "Last"), ("state \"$H\" as Last", "Last")]
    {
        let chart = diagram(&format!(
            "[*] --> Work\nstate Work {{\n[*] --> Dig\nDig --> Haul : full\n{history}\n}}\nWork --> Rest : bell\nRest --> {resume} : bell"
        ));
        assert_eq!(play(&chart, "full, bell, bell"), "Work.Haul", "{resume}");
    }
    let chart = diagram(
        "state Both {\nstate A\nstate A2\n||\nstate B\nstate B2\n}\nstate Split <<fork>>\nstate Over <<end>>
        [*] --> Idle\nIdle --> Split : go\nSplit --> A2\nSplit --> B2\nBoth --> Over : stop",
    );
    assert_eq!(play(&chart, "go"), "Both.Region1.A2 Both.Region2.B2");
    assert!(chart.chart.contains("final Over;"));
}

#[test]
fn the_dialect_of_statesmith() {
    let chart = diagram(
        "state OFF\nstate LIT {\nstate DIM\nstate BRIGHT\n[*] -> [H]\n[H] -> DIM\n}\n[*] -> OFF
        OFF -> lit : (PRESS, CLAP) / count++;
        DIM -> OFF : 2. press
        DIM -> BRIGHT : 1. PRESS [has_power()]
        BRIGHT -> OFF : do [is_hot]
        BRIGHT : / warm();
        LIT : enter / \\\n  click();
        /'! $CONFIG : toml\nSmRunnerSettings.transpilerId = \"C99\"\n'/",
    );
    assert_eq!(play(&chart, "CLAP, PRESS"), "count() click() OFF");
    assert_eq!(
        play(&chart, "+has_power, +is_hot, PRESS, PRESS, wait 1, CLAP"),
        "count() click() warm() count() click() LIT.BRIGHT"
    );
}

#[test]
fn the_dialect_of_logicblocks() {
    let chart = diagram(
        "state \"Crab State\" as Crab_State {\n  state \"Still\" as Crab_State_Still\n  state \"Left\" as Crab_State_Left\n  state \"Right\" as Crab_State_Right\n}
        Crab_State --> Crab_State : Tide
        Crab_State_Still --> Crab_State_Left : Poke
        Crab_State_Still --> Crab_State_Right : Poke
        Crab_State : OnTide → Bubble, Drift
        Crab_State_Left : OnEnter → Turned
        [*] --> Crab_State_Still",
    );
    assert_eq!(play(&chart, "Poke, Tide"), "Bubble() Drift() Crab_State.Crab_State_Right");
    assert_eq!(play(&chart, "+Poke_leads_to_Left, Poke"), "Turned() Crab_State.Crab_State_Left");
}

#[test]
fn the_first_state_diagram_of_a_page_is_taken() {
    let page = "# Notes\n```plantuml\n@startuml\nAl -> Bo : hi\n@enduml\n```\n@startuml Door\n[*] --> Shut\n@enduml\n@startuml\nstate X\n@enduml";
    let chart = import(page, "notes.md");
    assert!(
        chart.chart.starts_with("machine Door")
            && chart.warning_lines()[0].starts_with("10:1: only the first")
    );
}
