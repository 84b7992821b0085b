//! Having a test here also makes `cargo test` build the binary that the `tests` crate runs.

use std::process::Command;

#[test]
fn help_lists_the_flags_and_the_controls() {
    let help = Command::new(env!("CARGO_BIN_EXE_hohohunt")).arg("--help").output().unwrap();
    let help = String::from_utf8(help.stdout).unwrap();
    for word in "gifts --desktop --bot --mode --headless --data --record --replay mouse".split(' ') {
        assert!(help.contains(word), "{word} is not in:\n{help}");
    }
}
