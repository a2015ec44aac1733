//! What stages provide for later ones, and what they need of earlier ones.

/// Something that a stage adds to a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Product {
    /// Packs and their levels. Every other stage needs them, so the stages that provide them come
    /// first.
    Levels,
    /// Outcomes for some levels, which may be only proofs that they are dead.
    Outcomes,
    /// Found solutions and advice.
    Solutions,
    /// How each level plays.
    Analyses,
    /// Fewer levels than were read.
    Selection,
    /// Files to write.
    Files,
    /// Diagnostics whose codes are in no registry.
    ForeignCodes,
}

/// What a stage requires of the stages before it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Need {
    /// An earlier stage must provide a product.
    After {
        /// The key that the error points at.
        key: &'static str,
        /// The product that is required.
        product: Product,
    },
    /// The stages that read must keep [`Pack::as_read`](crate::Pack::as_read).
    PacksAsRead,
    /// A `solve` stage is inserted before this stage, with this value for its key `only`.
    Solved(&'static str),
    /// The earlier stages must not provide all of these products.
    NotAfter {
        /// The key that the error points at.
        key: &'static str,
        /// The products that conflict.
        products: &'static [Product],
        /// The reason, for the user.
        reason: &'static str,
    },
}
