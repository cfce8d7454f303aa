"""The one way from a spec to a report: plan, extract, fit, evaluate."""
