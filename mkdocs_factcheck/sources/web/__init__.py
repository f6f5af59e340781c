"""Web pages: fetched within limits, and cached."""
