"""The options, and the site config file that holds them."""
