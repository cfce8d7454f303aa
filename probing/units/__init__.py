"""What the units of a model respond to: the analysis of "What Does a TextCNN Learn?".

An `ActivationSource` yields activations, batch by batch. One pass feeds a `Correlation` and a
`Strongest` for each set of units, and everything else is derived from those two.
"""
