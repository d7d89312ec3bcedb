"""The stored form of entries: encoding, schema validation and upcasting of older versions."""
