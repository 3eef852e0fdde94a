"""The bottom layer: the types, limits and checks that every other layer shares."""
