"""View models for the GM's forms, built from an action's fields and the availability query."""
