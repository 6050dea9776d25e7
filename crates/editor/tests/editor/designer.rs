//! A turret, built and tuned with no use of the text pane.

use egui::{Key, PointerButton};
use fsm_editor::Start;

use crate::driver::App;

const LIBRARY: &str = include_str!("../../../demos/charts/skirmish/fighter.fsm");

fn add(app: &mut App, what: &str, name: &str) {
    app.reach(&format!("Add {what}"));
    app.enter(name);
}

fn build(app: &mut App) {
    app.command(Key::T);
    assert!(app.shows("No problems") && !app.shows("Chart text"));
    app.press("Declarations");
    app.reach("Add a library");
    app.press("fighter.fsm");
    add(app, "a constant", "RELOAD");
    app.reach("Type of RELOAD");
    app.press("duration");
    add(app, "a task", "aim");
    app.reach("Add a preset");
    app.scroll_to("Add a library");
    app.press("Change RELOAD of Elite");
    app.press("RELOAD of Elite");
    app.enter("0.25");

    app.click(app.title("Idle"));
    app.press("More");
    app.reach("Task");
    app.enter("aim()");
    app.clicks(app.canvas(0.5, 0.8), PointerButton::Secondary, 1);
    app.press_containing("Use a behaviour here");
    app.press("Attack");
    app.drag(app.edge("Idle"), app.title("Attack"));
    app.enter("done");
    app.drag(app.edge("Attack"), app.title("Idle"));
    app.enter("after RELOAD");

    app.command(Key::A);
    app.press("Group into a parent");
    app.enter("Armed");
    app.key(Key::R);
    app.enter("on repair(amount)");
    app.reach("Do");
    app.type_text("health += amount");
    app.reach("Declare the event repair");
}

#[test]
fn a_designer_builds_a_turret_and_tunes_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("fighter.fsm"), LIBRARY).unwrap();
    let mut app = App::small(Start::at(&folder.path().join("turret.fsm")).unwrap());
    build(&mut app);
    assert_eq!(app.session().document().first_error(), None, "{}", app.text());
    for line in [
        "preset Elite { RELOAD = 250ms; }",
        "event repair(amount: i32);",
        "task aim();",
        "state Attack = Attack(",
    ] {
        assert!(app.text().contains(line), "{line}: {}", app.text());
    }

    app.key(Key::F5);
    app.reach("Finish aim");
    assert!(app.shows("Tick 1 (0.02 s), in WindUp") && app.shows("1.00 s left (60 ticks)"));
    app.press("Tick");
    app.press("Back");
    app.reach("Value of RELOAD");
    app.enter("2");
    assert!(app.text().contains("const RELOAD = 2s;") && app.shows("Tick 1 (0.02 s), in WindUp"));
    app.reach("amount of repair");
    app.enter("5");
    app.reach("Send repair");
    assert!(app.shows("health 30 → 35"));

    app.press("States");
    app.press("Go to Armed.Idle");
    app.press("Selection");
    app.press("Tick");
    assert!(app.shows("Tick 2 (0.03 s), in Recover") && app.shows("Transitions, first wins"));
}
