use camino::Utf8Path;

/// The version, such as `3.31.0`, that the `cmake_minimum_required` of the
/// project in `source_dir` asks for.
pub fn required_cmake(source_dir: &Utf8Path) -> Option<String> {
    let text = hlsl_fs::read_text(&source_dir.join("CMakeLists.txt")).ok()??;
    let code = text.lines().filter_map(|line| line.split('#').next());
    let mut words = code
        .flat_map(|line| line.split([' ', '\t', '(', ')', '"']))
        .filter(|word| !word.is_empty());
    words.find(|word| word.eq_ignore_ascii_case("cmake_minimum_required"))?;
    // After `VERSION` comes the minimum, or a range that starts with it.
    Some(words.nth(1)?.split("...").next()?.into())
}
