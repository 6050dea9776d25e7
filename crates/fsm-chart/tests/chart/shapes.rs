//! Charts that grow in one direction, for the tests and for the `growth` example.

/// A name, and the chart of that shape with about so many states, or other parts.
pub type Shape = (&'static str, fn(usize) -> String);

/// Each has no errors.
pub const SHAPES: &[Shape] = &[
    ("ring", |n| {
        machine(&each(n, |i| format!("state S{i} {{ on go if v < {i} -> S{}; }}", (i + 1) % n)))
    }),
    ("when chain", |n| {
        let links = each(n - 1, |i| format!("state S{i} {{ when true -> S{}; }}", i + 1));
        machine(&format!("{links} final S{};", n - 1))
    }),
    ("wide parallel", |n| {
        let region = |i| {
            format!("state R{i} {{ on go {{ v += 1; }} state A {{ on tick -> B; }} state B; }}")
        };
        let targets = each(n / 3 - 1, |i| format!("R{i}.B,"));
        let regions = each(n / 3, region);
        machine(&format!("on go -> {targets} R{}; parallel P {{ {regions} }}", n / 3 - 1))
    }),
    ("deep towers", |n| {
        let floors = "state F { on go -> F;".repeat(49) + &"}".repeat(49);
        machine(&each(n / 50, |i| format!("state T{i} {{ after 1 -> T0.F.F; {floors} }}")))
    }),
    ("any-state transitions", |n| {
        machine(&each(n, |i| format!("on tick if v == {i} -> S{i}; state S{i};")))
    }),
    ("many histories", |n| {
        let block = "v += 1;".repeat(n);
        let histories = each(n - 1, |i| format!("history H{i};"));
        machine(&format!("initial A {{ {block} }} {histories} state A;"))
    }),
    ("operator chains", |n| {
        let sum = " + v * 2".repeat(n);
        let all = " && v > 0".repeat(n);
        let casts = " as f32 as i32".repeat(n);
        machine(&format!("state A {{ on go if true{all} {{ v = v{casts}{sum}; }} }}"))
    }),
    ("else-if chain", |n| {
        let branches = each(n, |i| format!("if v == {i} {{ v = 0; }} else"));
        machine(&format!("state A {{ enter {{ {branches} {{}} }} }}"))
    }),
    ("const chain", |n| {
        let links = each(n, |i| format!("const C{i} = C{} + 1;", i + 1));
        machine(&format!("{links} const C{n} = 0; state A;"))
    }),
];

fn machine(items: &str) -> String {
    format!("machine M {{ event go; var v = 0;\n{items}}}")
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}
