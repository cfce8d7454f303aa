"""What a result holds, how it is read back, and what its numbers say."""
