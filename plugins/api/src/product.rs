//! What stages provide for later ones, and what they need of earlier ones.

/// Something that a stage adds to a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Product {
    /// Packs and their levels. Every other stage needs them, so the stages that provide them come
    /// first.
    Levels,
    /// Outcomes for some levels, if only proofs that they are dead.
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

/// What one option of a stage asks of the stages before it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Need {
    /// One of them must provide this.
    After {
        /// The key to point at if none does.
        key: &'static str,
        /// What they must provide.
        product: Product,
    },
    /// The stages that read must keep [`Pack::as_read`](crate::Pack::as_read).
    PacksAsRead,
    /// The stage `solve` is put before it, with this value for its key `only`.
    Solved(&'static str),
    /// They must not provide all of these.
    NotAfter {
        /// The key to point at if they do.
        key: &'static str,
        /// What they must not provide.
        products: &'static [Product],
        /// The reason, for the user.
        reason: &'static str,
    },
}
