"""One page about a spec, for a design review or a pull request."""
