"""`linspector probe --server URL`: the same run, done by a lab's server."""
