//! Lifecycle settings and provisioners.
