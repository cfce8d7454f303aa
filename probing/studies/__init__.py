"""Many models in many languages: what will run, running it, and the ranking."""
