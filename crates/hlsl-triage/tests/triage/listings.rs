use hlsl_triage::ListingKind::{self, Ast, Ir, Spirv};

fn changed(kind: ListingKind, a: &str, b: &str) -> Vec<String> {
    let diff = kind.diff(("a", a), ("b", b));
    let lines = diff.lines().skip(2).filter(|it| it.starts_with(['+', '-']));
    lines.map(Into::into).collect()
}

const MODULE: &str = "OpDecorate %_struct_1 Block\n%_struct_1 = OpTypeStruct %int\n\
    %2 = OpLoad %int %a\n%3 = OpLoad %int %b\n%4 = OpISub %int %2 %3\nOpStore %c %4\n";

const RENUMBERED: &str = "OpDecorate %_struct_9 Block\n%_struct_9 = OpTypeStruct %int\n\
    %3 = OpLoad %int %a\n %10 = OpLoad %int %b\n%2 = OpISub %int %3 %10\nOpStore %c %2\n";

#[test]
fn renumbering_is_no_difference_and_hides_none() {
    assert_eq!(Spirv.diff(("a", MODULE), ("b", RENUMBERED)), "");
    let with = |from, to| changed(Spirv, MODULE, &RENUMBERED.replace(from, to));
    assert_eq!(
        with("%3 %10", "%10 %3"),
        ["-%4 = OpISub %int %2 %3", "+%4 = OpISub %int %3 %2"]
    );
    assert_eq!(
        with("OpISub", "OpIAdd"),
        ["-%4 = OpISub %int %2 %3", "+%4 = OpIAdd %int %2 %3"]
    );
    assert_eq!(
        with("OpStore %c %2", "%4 = OpNot %int %2\nOpStore %c %4"),
        ["-OpStore %c %4", "+%4' = OpNot %int %4", "+OpStore %c %4'"]
    );
}

#[test]
fn ir_is_numbered_by_function_and_its_metadata_by_module() {
    let function = |name: &str, first: usize, note: usize| {
        let (label, sum) = (first + 1, first + 2);
        format!(
            "define i32 @{name}(i32 %{first}) #{note} {{\n  br label %{label}\n{label}:\n  \
             %{sum} = add i32 %{first}, 7, !dbg !{note}\n  ret i32 %{sum}\n}}\n"
        )
    };
    let module = |firsts: [usize; 2], note| {
        let functions = function("f", firsts[0], note) + &function("g", firsts[1], note);
        format!("{functions}attributes #{note} = {{ nounwind }}\n!{note} = !{{i32 1}}\n")
    };
    let (a, b) = (module([0, 0], 0), module([1, 10], 5));
    assert_eq!(changed(Ir, &a, &b), [""; 0]);
    assert_eq!(
        changed(Ir, &a, &b.replace("%10, 7", "%10, 8")),
        [
            "-  %2 = add i32 %0, 7, !dbg !0",
            "+  %2 = add i32 %0, 8, !dbg !0"
        ]
    );
}

#[test]
fn a_trees_addresses_are_ids_and_a_constants_bits_are_not() {
    let tree = |[x, y]: [&str; 2], used: &str| format!("Var {x} v\nVar {y} v\nRef {used}\n");
    let (a, b) = (["0x55aa001", "0x55aa002"], ["0x77bb008", "0x77bb009"]);
    assert_eq!(changed(Ast, &tree(a, a[0]), &tree(b, b[0])), [""; 0]);
    assert_eq!(
        changed(Ast, &tree(a, a[0]), &tree(b, b[1])),
        ["-Ref 0x55aa001", "+Ref 0x55aa002"]
    );
    assert_eq!(
        changed(
            Ir,
            "ret float 0x4010000000000000",
            "ret float 0x4020000000000000"
        )
        .len(),
        2
    );
}
