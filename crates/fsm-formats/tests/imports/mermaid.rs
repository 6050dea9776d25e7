//! What a state diagram becomes, and what it then does.

use fsm_formats::Imported;

use crate::{import, play, show};

#[track_caller]
fn diagram(body: &str) -> Imported {
    import(&format!("stateDiagram-v2\n{body}"), "Test.mmd")
}

fn paths(body: &str) -> String {
    let chart = fsm_chart::analyze(&diagram(body).chart).chart;
    chart.state_ids().skip(1).map(|state| chart.path(state)).collect::<Vec<_>>().join(" ")
}

#[test]
fn all_that_is_not_an_arrow_is_kept() {
    let text = r#"---
title: "Night watch"
config:
  theme: dark
---
%%{ init: {
  "look": "handDrawn" } }%%
stateDiagram
    accTitle: The watch
    accDescr { Walks the wall,
        and sleeps. }
    direction LR
    classDef calm fill:#0f0,stroke-width:2px;
    [*] --> Wall:::calm : spawned
    state "On the<br/>wall" as Wall
    Wall : carries a <b>torch</b>
    %% It never lasts.
    Wall --> 休息 : tired #amp; cold#59; 5 &lt; 6 %% at dusk
    休息-->Wall:done
    休息 --> 2nd-shift;
    2nd-shift : Relief
    note right of 休息 : By the fire
    note left of Wall
        North side --> first
        state Nothing {
    end note
    Class Wall calm
    state Unused
    Note --> State : if
"#;
    insta::assert_snapshot!(show(&import(text, "watch.MMD")));
}

#[test]
fn a_state_lives_in_the_innermost_block_that_mentions_it() {
    for (body, expected) in [
        ("a --> b\nstate P {\nb\n}", "a P P.b"),
        ("state Q {\nx\n}\nstate P {\nx --> Q\n}", "P P.Q P.Q.x"),
        ("state P {\n[*] --> x\n}\nstate Q {\ny --> x\n}", "P P.x Q Q.y"),
        ("state P {\nx --> y\n}\nstate Q {\ny\n}", "P P.x Q Q.y"),
        ("state P {\nstate Q {\nx --> P\n}\n}", "P P.Q P.Q.x"),
        ("state P {\nQ\n}\nstate Q {\nP\n}", "P P.Q"),
        ("state P\n{\nx\n}\nstate P { y }", "P P.x P.y"),
        ("state P {\nstate x\n}\nx --> y", "P P.x y"),
    ] {
        assert_eq!(paths(body), expected, "{body}");
    }
}

#[test]
fn only_ends_regions_and_a_choice_of_starts_are_added() {
    for (body, expected) in [
        ("a --> [*]\nb --> [*]", "a b End"),
        ("End --> [*]", "End Final"),
        (
            "state P {\na --> [*]\n--\nb\n--\n}",
            "P P.Region1 P.Region1.a P.Region1.End P.Region2 P.Region2.b",
        ),
        ("a\n--\nb", "Regions Regions.Region1 Regions.Region1.a Regions.Region2 Regions.Region2.b"),
        ("[*] --> a\n[*] --> a", "a"),
        ("[*] --> a : left\n[*] --> b", "a b Start"),
    ] {
        assert_eq!(paths(body), expected, "{body}");
    }
}

#[test]
fn a_name_has_several_words_only_after_state() {
    assert_eq!(
        paths("state Two words {\nstate \"x\" as and more\n}"),
        "Two_words Two_words.and_more"
    );
    assert_eq!(paths("Title Screen --> Menu"), "Title Screen Menu");
    let warnings = diagram("Title Screen --> Menu").warning_lines();
    assert_eq!(warnings, ["2:7: a space ends a name, so another state starts here"]);
}

#[test]
fn a_bare_arrow_waits_for_an_event_or_for_the_end_of_its_block() {
    let chart = diagram(
        "Rest\n[*] --> Job\nstate Job {\n[*] --> Dig\nDig --> [*] : struck gold\n}\nJob --> Rest\nRest --> Job",
    );
    assert_eq!(play(&chart, "wait 5, to_Rest"), "Job.Dig");
    assert_eq!(play(&chart, "struck gold"), "Rest");
    assert_eq!(play(&chart, "struck gold, to_Job"), "Job.Dig");
}

#[test]
fn a_choice_asks_its_conditions_and_takes_the_bare_arrow_last() {
    let chart = diagram(
        "state c <<choice>>\n[*] --> Play\nPlay --> c : end\nc --> Next\nc --> Over : no rounds left\nc --> Low : n < 0\nc --> High : n >= 0",
    );
    assert_eq!(play(&chart, "end"), "Next");
    assert_eq!(play(&chart, "+no_rounds_left, end"), "Over");
    assert_eq!(play(&chart, "+n_ge_0, end"), "High");
}

#[test]
fn two_choices_do_not_share_an_answer() {
    let chart = diagram(
        "A --> hungry : go\nstate hungry <<choice>>\nstate rich [[choice]]\nhungry --> rich : yes\nrich --> Poor : [else]\nrich --> Inn : yes",
    );
    assert_eq!(play(&chart, "+hungry_yes, go"), "Poor");
    assert_eq!(play(&chart, "+hungry_yes, +rich_yes, go"), "Inn");
}

#[test]
fn a_fork_enters_all_its_targets_and_a_join_waits_for_all_its_sources() {
    let chart = diagram(
        "[*] --> Idle\nstate f <<fork>>\nstate j <<join>>\nIdle --> f : go\nf --> Aim\nf --> Run
         state Both {\n[*] --> Hold\nAim --> Hit : shoot\n--\n[*] --> Stand\nRun --> There : arrive\n}
         Hit --> j : leave\nThere --> j : leave\nj --> Won",
    );
    assert_eq!(chart.warnings, []);
    assert!(chart.chart.contains("when true -> Aim, Run;"), "{}", chart.chart);
    assert_eq!(play(&chart, "go, shoot, leave"), "Both.Region1.Hit Both.Region2.Run");
    assert_eq!(play(&chart, "go, shoot, arrive, leave"), "Won");
}

#[test]
fn a_fork_and_join_with_no_regions_keep_their_arrows_and_are_told() {
    let chart = diagram(
        "state f <<fork>>\nstate j <<join>>\n[*] --> f\nf --> A\nf --> B\nA --> j\nB --> j\nj --> C",
    );
    insta::assert_snapshot!(show(&chart));
    assert_eq!(play(&chart, "to_j"), "C");
}

#[test]
fn names_keep_the_signs_that_tell_them_apart() {
    let text =
        "stateDiagram\nA --> B : hp < 20%\nA --> C : hp >= 20%\nA --> D : !seen\nA --> E : (hit!)";
    let chart = fsm_chart::analyze(&import(text, "signs.mmd").chart).chart;
    let names: Vec<_> = chart.events.iter().map(|event| event.decl.name.as_str()).collect();
    assert_eq!(names, ["hp_lt_20", "hp_ge_20", "not_seen", "hit"]);
}
