"""Training a TextCNN on a corpus. Start with `train.py`; the network is in `probing.textcnn`."""
