"""The protocol as bytes and numbers: registries, messages and snapshot frames. It does no I/O."""
