//! Provisioners and their connections.

pub(super) mod connection_hosts;
pub(super) mod connection_scope;
pub(super) mod destroy_provisioners;
pub(super) mod empty_ports;
pub(super) mod lone_commands;
pub(super) mod self_attributes;
pub(super) mod sleep_hack;
pub(super) mod time_sleep;
