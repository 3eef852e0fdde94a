"""Checking a reader's answers, and the claims of a chapter's text."""
