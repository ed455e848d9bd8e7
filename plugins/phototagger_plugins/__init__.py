"""The extractors and back ends that ship with phototagger, on the same route as any other plugin."""
