//! Finds the tubes and colours in a screenshot of Ball Sort or Water Sort.
//!
//! It knows no app. `tubes` finds like shapes that stand in rows, `layers` divides them into
//! places, and `reading` tells what each place holds. The puzzle is the check on all three: a
//! reading is given only if its colours fill whole tubes, and each place is clearly nearer to its
//! own colour than to any other.

mod colour;
mod decode;
mod frame;
mod groups;
mod layers;
mod marks;
mod outlines;
mod places;
mod reading;
mod tubes;

pub use decode::{DecodeError, decode, is_picture};
pub use outlines::Area;
pub use reading::{Content, Doubt, Recognition, Seen, Tube, read};
