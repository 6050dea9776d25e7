//! Hot reload: saving a chart changes the running game.
//!
//! A game that holds a [`Reloader`] and [`Hot`] machines has the same code in every build. With the
//! feature `hot-reload`, which needs `std`, they follow the chart's file. Without it a `Hot<M>` is
//! just the compiled `M`, and a reloader does nothing.
//!
//! ```
//! use fsm_core::hot::{Hot, Reloader};
//!
//! fsm_core::machine! { machine Lamp { state Off { after 1 -> On; } final On; } }
//!
//! let reloader = Reloader::<Lamp>::new();
//! let mut lamp = Hot::new(&reloader, reloader.default_vars(), &mut ());
//! while !lamp.is_ended() {
//!     for notice in reloader.poll() {
//!         eprintln!("{notice}");
//!     }
//!     lamp.tick(&mut ());
//! }
//! ```

mod machine;
mod notice;
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
mod refusal;
#[cfg(feature = "hot-reload")]
mod reload_handle;
mod reloader;
#[cfg(feature = "hot-reload")]
mod shared;
#[cfg(feature = "hot-reload")]
mod watch;

pub use machine::Hot;
pub use notice::{Notice, NoticeKind};
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
pub use refusal::{Refusal, refusals};
pub use reloader::Reloader;
#[cfg(feature = "hot-reload")]
pub use watch::FileWatch;
