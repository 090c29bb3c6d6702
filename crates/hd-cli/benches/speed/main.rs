//! `hd`'s speed on the sample workspace, each figure beside its baseline. An
//! argument picks a group: `listing`, `overhead`, `against`, `budget`, `launcher`, `sharing`
//! or `freshness`.
//! `HD_RELEASE` names the released `hd`, which is timed in the same rounds.

#![allow(clippy::print_stdout, reason = "a benchmark prints its figures")]

mod against;
mod budget;
#[path = "../../tests/cache/cached.rs"]
mod cached;
mod freshness;
mod launcher;
mod listing;
mod overhead;
mod sharing;
mod timing;

fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let groups: [(&str, fn()); 7] = [
        ("listing", listing::measure),
        ("overhead", overhead::measure),
        ("against", against::measure),
        ("budget", budget::measure),
        ("launcher", launcher::measure),
        ("sharing", sharing::measure),
        ("freshness", freshness::measure),
    ];
    for (name, measure) in groups {
        if wanted.as_ref().is_none_or(|wanted| wanted == name) {
            measure();
        }
    }
}
