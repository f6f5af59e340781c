"""A made-up uptime monitor."""
