"""From the runs' scores to shares, ranks and ties."""
