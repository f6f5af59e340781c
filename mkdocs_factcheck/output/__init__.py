"""A report as text, data or a page. Whatever pages and sources said stays text in each."""
