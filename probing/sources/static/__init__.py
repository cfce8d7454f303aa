"""Tables of static word vectors, one module a format."""
