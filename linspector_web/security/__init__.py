"""Who is asking, what they may ask, and what they may see."""
