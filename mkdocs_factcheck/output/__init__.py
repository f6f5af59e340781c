"""Turns a report into text, data, a page or inline marks. Text from pages and sources stays text in all."""
