//! What kind of shader a plain file is, for someone who gave no `-T`.

pub(super) const LIBRARY: &str = "lib_6_6";

/// Each profile, with the word that gives it away. The first that fits is taken.
const SIGNS: [(&str, &str); 3] = [
    ("cs_6_6", "numthreads"),
    ("ps_6_6", "sv_target"),
    ("vs_6_6", "sv_position"),
];

pub(super) fn profile_and_entry(source: &str) -> (&'static str, Option<&str>) {
    let lower = source.to_ascii_lowercase();
    let found = SIGNS
        .iter()
        .find_map(|&(profile, sign)| Some((profile, lower.find(sign)?)));
    let Some((profile, at)) = found else {
        return (LIBRARY, None);
    };
    let mut functions = source
        .match_indices('(')
        .map(|(at, _)| last_word(&source[..at]));
    let entry = match functions.any(|it| it == "main") {
        true => Some("main"),
        false if profile == "cs_6_6" => function_after_attributes(&source[at..]),
        false => function_before_semantic(&source[..at]),
    };
    entry.map_or((LIBRARY, None), |it| (profile, Some(it)))
}

fn function_after_attributes(text: &str) -> Option<&str> {
    let mut rest = text.split_once(']')?.1;
    while rest.trim_start().starts_with('[') {
        rest = rest.split_once(']')?.1;
    }
    Some(last_word(rest.split_once('(')?.0))
}

/// `text` ends where the semantic of a function's result begins.
fn function_before_semantic(text: &str) -> Option<&str> {
    let parameters = text
        .trim_end()
        .strip_suffix(':')?
        .trim_end()
        .strip_suffix(')')?;
    Some(last_word(parameters.rsplit_once('(')?.0))
}

fn last_word(text: &str) -> &str {
    let mut words = text
        .trim_end()
        .rsplit(|c: char| !c.is_alphanumeric() && c != '_');
    words.next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stage_and_the_entry_point_are_read_from_the_source() {
        for (source, profile, entry) in [
            ("[numthreads(1,1,1)] void main() {}", "cs_6_6", Some("main")),
            (
                "[NumThreads(1,1,1)]\n[WaveSize(4)] void CSMain (uint i) {}",
                "cs_6_6",
                Some("CSMain"),
            ),
            (
                "float4 main(float4 p: SV_Position): SV_Target {}",
                "ps_6_6",
                Some("main"),
            ),
            (
                "float4 VS(float4 p : P) : SV_POSITION {}",
                "vs_6_6",
                Some("VS"),
            ),
            (
                "struct O { float4 c : SV_Target; }; O shade() {}",
                LIBRARY,
                None,
            ),
            ("export float remain(float x) {}", LIBRARY, None),
        ] {
            assert_eq!(profile_and_entry(source), (profile, entry), "{source}");
        }
    }
}
