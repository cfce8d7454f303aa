"""A TextCNN in NumPy: three towers with windows 3, 4 and 5, each two convolutions deep.

Sentences lie end to end in a batch, so no time goes into padding. Nothing here imports torch.
"""
