"""Finding plugins, loading them when first needed, and keeping their failures to themselves."""

from phototagger.registry.manifests import KINDS, Provided
from phototagger.registry.parameters import Parameter
from phototagger.registry.registry import Registry

__all__ = ["KINDS", "Parameter", "Provided", "Registry"]
