"""What TypeScript and JavaScript code declares."""
