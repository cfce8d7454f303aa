"""What a model comes in: files, compressed streams, archives and folders."""
