"""A study as sentences, tables and figures."""
