//! The soft contacts against exact geometry.
