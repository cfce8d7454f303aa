"""Minimal pairs: read from tables and suites, or built from a treebank."""
