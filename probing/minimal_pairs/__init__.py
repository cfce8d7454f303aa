"""Does a language model prefer the good sentence of each minimal pair?"""
