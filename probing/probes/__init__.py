"""Linear probes: one module a protocol."""
