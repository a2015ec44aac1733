//! Finds the tubes and colours in a screenshot of Ball Sort or Water Sort.
//!
//! The crate has no knowledge of any particular app. Start with [`read`]. `tubes` finds rows of
//! similar shapes, `layers` divides them into places, and `reading` determines what each place
//! holds. The rules of the puzzle check all three steps: a reading is trusted only if its colours
//! fill whole tubes, and each place is clearly nearer to its own colour than to any other.

mod colour;
mod decode;
mod doubt;
mod frame;
mod groups;
mod layers;
mod marks;
mod outlines;
mod places;
mod reading;
mod strays;
mod tubes;

pub use decode::{DecodeError, decode, is_picture};
pub use doubt::Doubt;
pub use outlines::Area;
pub use reading::{Content, Recognition, Seen, Tube, read};
