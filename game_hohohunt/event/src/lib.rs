//! What a game at an event shares with `firn board` and `firn apk`. It knows nothing of how a round is played.
//!
//! A game reads a [`brand::Brand`], adds each finished round to its [`records::Records`], and sends
//! them to the board at an [`Address`] through a [`BoardLink`]. [`messages`] is what the two say. A [`Queue`] gives each
//! visitor one round, and a [`ScoreKeeper`] ties all these together.
//!
//! ```
//! use hohohunt_event::brand::Brand;
//! use hohohunt_event::records::Records;
//! use hohohunt_event::score::{Effort, PlayDevice, Rules};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let data_folder = folder.path();
//! let brand = Brand::default();
//! let mut records = Records::open(data_folder, true)?;
//! records.rules = Some(Rules::new(brand.round, PlayDevice::Desktop));
//! let names = ["Holly".to_owned()];
//! records.add_round(4, 90.0, Effort::default(), &names);
//! let best = records.add_round(10, 71.5, Effort::default(), &names).unwrap();
//! assert_eq!(records.standings(None).leaders[0], best.round);
//! # Ok::<(), firn_engine::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod address;
pub mod brand;
mod link;
pub mod messages;
pub mod pictures;
mod queue;
pub mod records;
pub mod score;
mod score_keeper;
mod station;
mod toml_file;
mod yards;

pub use address::{ADDRESS_FILE, Address};
pub use link::BoardLink;
pub use queue::Queue;
pub use score_keeper::ScoreKeeper;
pub use yards::WaitingYards;
