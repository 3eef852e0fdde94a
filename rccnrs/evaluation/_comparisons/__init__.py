"""Tests of a difference between models."""
