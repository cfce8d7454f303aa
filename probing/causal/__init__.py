"""Whether a model uses what it encodes: moving a subject along a feature, to change its verb."""
