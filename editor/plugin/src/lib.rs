//! Builds, previews and checks Surefoot characters in the Fyrox editor.
