"""What can be scored on a task without knowing what its words mean."""
