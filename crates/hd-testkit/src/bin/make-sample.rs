//! `make-sample [--light] DIR` makes the sample, with its workspace in `DIR/workspace`.

use hd_testkit::Sample;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let builder = match arguments.as_slice() {
        [dir] if !dir.starts_with('-') => Sample::builder().full().at(dir),
        [form, dir] if form == "--light" => Sample::builder().at(dir),
        _ => panic!("usage: make-sample [--light] DIR"),
    };
    builder.build();
}
