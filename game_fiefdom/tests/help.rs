//! Having a test here also makes `cargo test` build the binary that the `tests` crate runs.

use std::process::Command;

#[test]
fn help_lists_the_flags_and_the_keys() {
    let help = Command::new(env!("CARGO_BIN_EXE_fiefdom")).arg("--help").output().unwrap();
    let help = String::from_utf8(help.stdout).unwrap();
    let words =
        "city --headless --frames --size --screenshot --seed --data --record --replay --props --map --load WASD";
    for word in words.split(' ') {
        assert!(help.contains(word), "{word} is not in:\n{help}");
    }
}
