"""Derivations for Mianjy and Arora's dropout paper."""
