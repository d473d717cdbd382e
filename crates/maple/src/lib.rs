//! Maple compiler profiles.
