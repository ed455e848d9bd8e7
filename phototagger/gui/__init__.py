"""The window. Importing this package imports no Qt."""
