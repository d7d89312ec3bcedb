"""One campaign's event stream and its caches: appending entries, and replaying to any entry."""
