"""Colour, edge and texture measurements that need no model."""
