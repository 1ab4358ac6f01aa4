"""A search, ours or someone else's, becomes a stored run. Runs are also imported and exported here."""
