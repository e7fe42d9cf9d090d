//! Set-up checks.
