"""Plotting for the lessons, one module a lesson. The maths stays on the lesson's page."""
