//! Firn as its users meet it: through the public API, the commands and a real window.
//!
//! Every device here runs with validation on, so any message from it fails the test.

mod absurd;
mod air;
mod board;
mod brand;
mod browser;
mod budgets;
mod caps;
mod city;
mod desktop;
mod disks;
mod drawing;
mod drifts;
mod edits;
mod formats;
mod fuzz;
mod game;
mod grain;
mod graph;
mod headset;
mod hohohunt;
mod layers;
mod limits;
mod maps;
mod models;
mod pictures;
mod play;
mod profiling;
mod queries;
mod rig;
mod run;
mod saves;
mod shovel;
mod sim;
mod snowfall;
mod soak;
mod steps;
mod thaw;
mod throwing;
mod tracks;
mod weather_files;
mod window;
mod world;
