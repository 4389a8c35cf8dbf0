"""Lenses: new axes for a code, chosen on purpose. They take arrays and know nothing of models."""
