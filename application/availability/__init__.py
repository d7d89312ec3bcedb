"""The query that tells an interface what to offer. Start with `query.ActionAvailability`."""
