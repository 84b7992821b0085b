//! Having a test here also makes `cargo test` build the binary that the `tests` crate runs.

use std::process::Command;

#[test]
fn every_command_has_help() {
    for (command, mention) in [("help", "bench"), ("sim", "--out"), ("bench", "--rounds")] {
        let arguments = if command == "help" { vec!["--help"] } else { vec![command, "--help"] };
        let output = Command::new(env!("CARGO_BIN_EXE_firn")).args(arguments).output().unwrap();
        assert!(output.status.success(), "{command}");
        assert!(String::from_utf8_lossy(&output.stdout).contains(mention), "{command}");
    }
}
