"""The site: its pages, its HTTP API, and the worker that does its runs."""
