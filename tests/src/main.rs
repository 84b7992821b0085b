//! Firn as its users meet it: through the public API, the commands and a real window.
//!
//! Every device here runs with validation on, so any message from it fails the test.

mod absurd;
mod air;
mod board;
mod brand;
mod brand_media;
mod browser;
mod budgets;
mod caps;
mod city;
mod close_up;
mod desktop;
mod disks;
mod drawing;
mod drifts;
mod edits;
mod exporting;
mod formats;
mod fuzz;
mod game;
#[cfg(feature = "gamepad")]
mod gamepad;
mod gltf;
mod grain;
mod graph;
mod headset;
mod hohohunt;
mod installing;
mod keyboards;
mod layers;
mod limits;
mod map_tags;
mod maps;
mod models;
mod outputs;
mod paging;
mod pictures;
mod piles;
mod places;
mod play;
mod profiling;
mod queries;
mod relief;
mod rig;
mod roofs;
mod run;
mod saves;
mod shovel;
mod sim;
mod snowfall;
mod soak;
#[cfg(feature = "sound")]
mod sound;
mod steps;
mod stored_worlds;
mod thaw;
mod throwing;
mod tracks;
mod wayland;
mod weather_files;
mod weather_tables;
mod wind;
mod window;
mod world;
mod world_saves;
