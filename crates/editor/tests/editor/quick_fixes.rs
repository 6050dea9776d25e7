//! Each problem's button, and what "Declare" makes of a use.

use fsm_editor::model::Session;

/// Takes the last fix of the first error until there is none, and gives the lines that this has added.
fn declared(body: &str) -> Vec<String> {
    let text = format!(
        "machine M {{\n    var speed = 1.5;\n    state A {{\n        {body}\n    }}\n    state B;\n}}\n"
    );
    let mut session = Session::new(&text);
    for _ in 0..4 {
        let document = session.document().clone();
        let Some(error) = document.first_error() else { break };
        let fix = document
            .quick_fixes(error)
            .pop()
            .unwrap_or_else(|| panic!("{body}: {}", error.message));
        session.edit(&fix.edit, None).unwrap();
    }
    assert_eq!(session.document().first_error(), None, "{}", session.text());
    let added = session.text().lines().filter(|line| !line.is_empty() && !text.contains(line));
    added.map(|line| line.trim().to_owned()).collect()
}

#[test]
fn a_declaration_is_inferred_from_its_use() {
    let cases: [(&str, &[&str]); 14] = [
        ("when sees -> B;", &["var sees: bool = false;"]),
        ("when sees() -> B;", &["fn sees() -> bool;"]),
        ("when distance() < 10.5 -> B;", &["fn distance() -> f32;"]),
        ("when speed > LIMIT * 2.0 -> B;", &["const LIMIT = 0.0;"]),
        ("after PAUSE -> B;", &["const PAUSE = 1s;"]),
        ("on hit(damage) -> B;", &["event hit(damage: i32);"]),
        ("on push(force) { speed += force; }", &["event push(force: f32);"]),
        ("update { shoot(heat); }", &["var heat: i32 = 0;", "fn shoot(heat: i32);"]),
        ("update { walk(speed, true, 2); }", &["fn walk(speed: f32, value: bool, value2: i32);"]),
        ("update { fuel -= 0.5; }", &["var fuel: f32 = 0.0;"]),
        ("update { speed = min(cap(), speed); }", &["fn cap() -> f32;"]),
        ("enter { send wake(speed) after 1s; }", &["event wake(speed: f32);"]),
        ("run aim(speed);", &["task aim(speed: f32);"]),
        ("after 1 -> Flee;", &["state Flee;"]),
    ];
    for (body, expected) in cases {
        assert_eq!(declared(body), expected, "{body}");
    }
}

#[test]
fn a_slip_is_corrected_and_a_lint_allowed() {
    let mut session =
        Session::new("machine M {\n    var spare = 0;\n    state Sleep { after 1 -> Slep; }\n}\n");
    for title in ["Change it to Sleep", "Allow it here"] {
        let document = session.document().clone();
        let fix = document
            .problems
            .iter()
            .flat_map(|it| document.quick_fixes(it))
            .find(|it| it.title == title);
        session.edit(&fix.unwrap().edit, None).unwrap();
    }
    assert_eq!(
        session.text(),
        "machine M {\n    #[allow(unused)]\n    var spare = 0;\n    state Sleep { after 1 -> Sleep; }\n}\n"
    );
}

#[test]
fn a_hint_names_the_control_and_no_code() {
    let mut app = crate::driver::App::on("machine M { state A { after 1 -> A; } state Island; }");
    app.click(app.title("Island"));
    assert!(app.shows("drag a transition to it, or tick Initial") && !app.shows("#[allow"));
}
