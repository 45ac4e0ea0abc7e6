//! Full disks, read-only folders and closed pipes.
