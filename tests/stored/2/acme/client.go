package acme

const timeoutSeconds = 30

const maxItems = 1000
