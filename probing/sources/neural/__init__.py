"""What every neural source shares. Only `hardware` and `weights` import torch."""
