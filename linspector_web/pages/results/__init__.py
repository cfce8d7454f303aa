"""One module a lasting kind of run: `context(report)` feeds templates/result/KIND.html."""
