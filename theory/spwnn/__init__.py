"""Derivations for Li et al.'s self-paced weighted nuclear norm."""
