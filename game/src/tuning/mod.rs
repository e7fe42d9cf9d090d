//! The tuning panel.
