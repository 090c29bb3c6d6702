//! `make-sample DIR` makes the full sample, with its workspace in `DIR/workspace`.

fn main() {
    let dir = std::env::args().nth(1).expect("usage: make-sample DIR");
    hd_testkit::Sample::builder().full().at(dir).build();
}
