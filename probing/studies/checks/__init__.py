"""What a study's input comes to, and what is wrong with it."""
