"""The approach phase: the ships close range by range, and shoot at each."""
