"""Render a report as text, data, a page or inline marks. Text from pages and sources is always escaped."""
