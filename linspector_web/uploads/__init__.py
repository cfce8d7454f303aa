"""Receiving files, and looking inside them before they are whole."""
