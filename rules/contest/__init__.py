"""The contest of seamanship that follows the approach. Its rolls are in `rounds`."""
