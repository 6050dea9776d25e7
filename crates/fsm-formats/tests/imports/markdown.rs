//! Finding the diagram in a file.

use crate::{import, play};

#[test]
fn a_diagram_is_found_in_any_fence() {
    for text in [
        "# Door\n```mermaid\nstateDiagram-v2\nShut --> Open : push\n```\nA --> B",
        "~~~~ Mermaid {title=x}\r\nstateDiagram\r\nShut --> Open : push\r\n~~~~\r\n",
        "<h1>Door</h1>\n\n1. ```mermaid\n   stateDiagram\n   Shut --> Open : push\n   ```",
        "!!! note\n\n        ```{mermaid}\n        stateDiagram\n        Shut --> Open : push\n        ```",
        "> ```mermaid\n> stateDiagram\n>\n> Shut --> Open : push\n> ```",
        "---\ntitle: Page\n---\n::: mermaid\nstateDiagram\nShut --> Open : push\n:::",
        "```mermaid\nflowchart LR\na --> b\n```\n```\nstateDiagram\nShut --> Open : push",
        "````md\n```mermaid\nstateDiagram\nNo\n```\n````\n```mermaid\nstateDiagram\nShut --> Open : push\n```",
        "<div>\n</div>\n<pre class=\"mermaid\">\nstateDiagram\nShut --> Open : push\n</pre>\nText.",
        "# Door\n{{< mermaid >}}\nstateDiagram\nShut --> Open : push\n{{< /mermaid >}}\nText.",
        "# Door\n{% mermaid %}\nstateDiagram\nShut --> Open : push\n{% endmermaid %}\nText.",
        "\u{feff}%% No fence.\nstateDiagram-v2\n\tShut --> Open : push",
    ] {
        for name in ["README.MD", "door.mermaid", "door.txt", "door"] {
            let imported = import(text, name);
            assert_eq!(
                (play(&imported, "push"), imported.warnings),
                ("Open".to_owned(), vec![]),
                "{text}"
            );
        }
    }
}

#[test]
fn the_state_diagrams_after_the_first_are_listed() {
    let fence = |diagram: &str| format!("```mermaid\n{diagram}\n```\n");
    let text =
        ["pie", "stateDiagram\nFirst", "graph TD", "stateDiagram\nSecond"].map(fence).concat();
    let imported = import(&text, "notes.md");
    assert_eq!(play(&imported, ""), "First");
    assert_eq!(
        imported.warning_lines(),
        ["12:1: only the first state diagram is imported, so this one is left out"]
    );
}
