"""Made-up inputs, seeded."""
