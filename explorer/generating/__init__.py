"""Makes instances from a seed, one domain a file. A seed must give the same instance in every release."""
