"""The configurable values of the rules: built-in defaults and a campaign's overrides."""
