"""Marking by people: pages to mark on, and taking their marks into the gradebook."""
