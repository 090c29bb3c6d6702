//! One compiler cache for all worktrees.
