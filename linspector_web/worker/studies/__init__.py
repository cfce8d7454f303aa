"""Carrying out a study as runs of its own; runs/study/ lists them.

The study's row only holds its status and its result. Each step here locks that row, looks at how
the parts stand, and does what is due. So a step that a kill cuts off is made up for by a sweep.
"""
