"""Settings that a JSON Schema, an OpenAPI description or a CustomResourceDefinition declares."""
