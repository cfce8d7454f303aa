"""What the settings are made from, and the processes that `linspector serve` runs."""
