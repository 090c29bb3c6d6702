/// The few candidates that `typed` may be a slip for, likeliest first.
pub fn near_misses<S: AsRef<str>>(
    typed: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Vec<String> {
    let typed = typed.to_lowercase();
    let tolerance = (typed.len() / 3).clamp(1, 4);
    let mut scored: Vec<(usize, String)> = candidates
        .into_iter()
        // Measuring the distance from a very long word is slow, and needless.
        .filter(|candidate| typed.len() <= 4 * (candidate.as_ref().len() + tolerance))
        .filter_map(|candidate| {
            let folded = candidate.as_ref().to_lowercase();
            let distance = strsim::osa_distance(&typed, &folded);
            let close = distance <= tolerance || (typed.len() > 2 && folded.contains(&typed));
            close.then(|| (distance, candidate.as_ref().into()))
        })
        .collect();
    scored.sort();
    scored.dedup();
    scored.into_iter().take(3).map(|(_, name)| name).collect()
}
